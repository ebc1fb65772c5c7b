"""Fits the small networks that judge whether two asks are the same, and writes them beside the bundled model.

Run it after any change to the encoders. It prints figures that are cross-validated by project.
"""

import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression
from torch.nn import functional
from wordfreq import top_n_list

from benchmarks.analyzed import analyzed, parser_for
from recipes.datasets.labelled import Record
from recipes.examples import LANGUAGES
from recipes.pair_samples import in_many_languages, samples, twins
from recipes.pair_variations import Sample
from threadsift import Analyzer
from threadsift.digest.grouping.same import sure_links
from threadsift.digest.similarity.pairs import DIRECTIONS, TRACKER_SIGNALS, Wordings
from threadsift.digest.similarity.vectors import Encode, aligned
from threadsift.digest.similarity.weights import Network, Weights
from threadsift.digest.similarity.words import words_of
from threadsift.model.inputs import Floats
from threadsift.model.meaning import meanings_of

LEAST_SAME, LEAST_LIKELY = 0.69, 0.1
FOLDS = 3
WEIGHTS: dict[str, float] = {
    "real": 2,
    "judged": 2,
    "swapped": 2,
    "forms": 2,
    "reviews": 5,
    "everyday": 3,
    "boards": 5,
    "stories": 3,
}
WEIGHTS |= {"plain": 0.6, "languages": 0.35}  # the largest sets by far
_BATCH = 256
_COMMONEST_WORDS, _RARER_WORDS = 200, range(800, 8000, 7)  # by rank


class Case(NamedTuple):
    sample: Sample
    wordings: Wordings
    fold: int  # by project


class Table(NamedTuple):
    """A row for each labelled pair that the digest would try."""

    signals: Floats
    truths: NDArray[np.bool]
    kinds: NDArray[np.str_]
    folds: NDArray[np.intp]

    def without(self, fold: int) -> "Table":
        return Table(*(np.asarray(column)[self.folds != fold] for column in self))


def remembering(accent: Floats) -> Encode:
    known: dict[tuple[str, str | None], Floats] = {}

    def remembered(texts: Sequence[str], languages: Sequence[str | None]) -> Floats:
        keys = list(zip(texts, languages, strict=True))
        if new := [key for key in dict.fromkeys(keys) if key not in known]:
            own_texts, own_languages = zip(*new, strict=True)
            vectors = aligned(meanings_of(own_texts, None, own_languages), own_texts, own_languages, accent)
            known.update(zip(new, vectors, strict=True))
        return np.stack([known[key] for key in keys])

    return remembered


def fit_accent() -> Floats:
    texts, languages = zip(*((r["body"], r.get("language", "en")) for r in in_many_languages()), strict=True)
    vectors, is_english = meanings_of(texts, None, languages), np.array(languages) == "en"
    accent: Floats = vectors[~is_english].mean(axis=0) - vectors[is_english].mean(axis=0)
    return accent


def fit_words(data: Path, encode: Encode) -> Network:
    """A word tells much if a post's twin has it far more often than the product's other posts do."""

    def words(record: Record, length: int) -> set[tuple[str, str]]:
        text = f"{record.get('title') or ''} {(record.get('body') or '')[:length]}"
        return {(word, record.get("language") or "en") for word in words_of(text.lower())}

    seen, again, everywhere = (Counter[tuple[str, str]]() for _ in range(3))
    by_chance, posts = defaultdict[tuple[str, str], float](float), Counter[str]()
    for records, pairs in twins(data):
        spread = Counter(word for record in records for word in words(record, 400))
        everywhere.update(spread)
        posts[records[0].get("language") or "en"] += len(records)
        for one, other in [*pairs, *(pair[::-1] for pair in pairs)]:
            own = words(one, 60 if one.get("title") else 200)
            seen.update(own)
            again.update(own & words(other, 400))
            for word in own:
                by_chance[word] += max(0, spread[word] - 1) / len(records)
    for word, count in seen.items():
        if again[word] > 0.3 * count:  # a name that fills one product's posts, such as "iOS", is still a name
            by_chance[word] = min(by_chance[word], 1.5 * count * everywhere[word] / posts[word[1]])
    known = sorted(word for word in seen if seen[word] > 1 or zlib.crc32(word[0].encode()) % 4 == 0)
    lifts = np.log10([(again[word] + 2) / (by_chance[word] + 0.2) for word in known])  # a rare word counts as telling
    weights = np.array([seen[word] for word in known]) ** 0.7
    vectors = encode(*zip(*known, strict=True))
    return _fit(vectors, (1.5 * lifts - 0.5).clip(0, 1), weights, np.zeros(vectors.shape[1]), 96, 1, 20, 0.1)


def fit_uncommon(encode: Encode) -> Network:
    """Other languages have too few twins to show which words are only grammar, so their frequencies stand in."""
    ranks = [*range(_COMMONEST_WORDS), *_RARER_WORDS]
    ranked = {code: top_n_list(code, _RARER_WORDS.stop) for code in LANGUAGES if code != "en"}
    vectors = encode(*zip(*((own[rank], code) for code, own in ranked.items() for rank in ranks), strict=True))
    is_rare = np.tile(np.array(ranks) >= _COMMONEST_WORDS, len(ranked))
    return _fit(vectors, is_rare, np.where(is_rare, 1.0, 4.0), np.zeros(vectors.shape[1]), 64, 1, 30, 0.1)


def table_of(given: Iterable[Case]) -> Table:
    columns = []
    for sample, wordings, fold in given:
        pairs = [pair for pair in zip(*wordings.candidates(), strict=True) if sample.truth(*pair) is not None]
        if pairs:
            signals, truths = wordings.signals(*np.array(pairs).T), [sample.truth(*pair) for pair in pairs]
            columns.append((signals, truths, [sample.kind] * len(pairs), [fold] * len(pairs)))
    return Table(*map(np.concatenate, zip(*columns, strict=True)))


def fit_pairs(table: Table, weights: Weights) -> Weights:
    worth = np.array([WEIGHTS.get(kind.partition(",")[0], 1.0) for kind in table.kinds])
    general = _fit(table.signals, table.truths, worth, np.array(DIRECTIONS), 40, 8, 25, 0.25)
    # Trackers give under 200 true pairs, and anything richer than a regression ranks them worse.
    rows = np.isin(table.kinds, ["real", "judged"])
    fitted = LogisticRegression(C=30).fit(table.signals[rows][:, TRACKER_SIGNALS], table.truths[rows])
    layers = fitted.coef_.T * [1, -1], fitted.intercept_ * [1, -1], [1, -1], 0
    return replace(weights, pair=general, tracker=Network(*(np.array(layer, np.float32) for layer in layers)))


def counts_of(sample: Sample, wordings: Wordings) -> Counter[str]:
    """What a digest would join, and what its queue would hold: as many pairs as there are asks."""
    pairs = wordings.judged(*wordings.candidates())
    groups = {row: [row] for row in range(len(sample.asks))}
    joined = []
    for first, second in sure_links(wordings, pairs):
        joined += [sample.truth(*pair) for pair in product(groups[first], groups[second])]
        both = groups[first] + groups[second]
        groups |= dict.fromkeys(both, both)
    queue = [pair for pair in zip(pairs.first, pairs.second, strict=True) if groups[pair[0]] is not groups[pair[1]]]
    offered = sum(bool(sample.truth(*pair)) for pair in queue[: len(sample.asks)])
    return Counter(true=sample.true_pairs, right=joined.count(True), wrong=joined.count(False), offered=offered)


def report(cases: Sequence[Case], by_fold: Sequence[Weights]) -> None:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for sample, wordings, fold in cases:
        wordings.weights = by_fold[fold]
        counts[sample.kind] += counts_of(sample, wordings)
    for kind, own in sorted(counts.items()):
        true, right, joined = own["true"], own["right"], own["right"] + own["wrong"]
        print(
            f"{kind:20} {true:5} true pairs; {right:4} of {joined:4} joined are right:"
            f" precision {right / max(1, joined):.2f}, recall {right / true:.2f};"
            f" joined or in the queue: {(right + own['offered']) / true:.2f}"
        )


def cases_of(given: Iterable[Sample], encode: Encode, weights: Weights) -> Iterator[Case]:
    folds: dict[str, int] = {}
    for sample in given:
        wordings = Wordings([ask.document for ask in sample.asks], encode, weights)
        yield Case(sample, wordings, folds.setdefault(sample.project, len(folds) % FOLDS))


def _fit(
    inputs: Floats,
    targets: NDArray[np.generic],
    worth: NDArray[np.floating],
    directions: NDArray[np.number],
    width: int,
    copies: int,
    epochs: int,
    decay: float,
) -> Network:
    """The mean of several networks, as one. Every second one never moves against an input's direction.

    Those are the more precise on trackers' requests, and the free ones on short texts.
    """
    torch.manual_seed(0)
    mean, spread = inputs.mean(axis=0), inputs.std(axis=0) + 1e-6
    given, wanted, weights = (
        torch.tensor(a).float() for a in ((inputs - mean) / spread, targets, worth / worth.mean())
    )
    sides = torch.tensor([1.0, -1.0]).repeat(width // 2)
    signs = torch.tensor(directions).float()[:, None] * sides * (torch.arange(copies) % 2)[:, None, None]
    hidden = torch.randn(copies, len(mean), width) / len(mean) ** 0.5 / 2
    output = (sides / width).repeat(copies, 1)[..., None]
    biases = torch.zeros(copies, 1, width), torch.zeros(copies, 1, 1)
    for tensor in (hidden, output, *biases):
        tensor.requires_grad_()
    optimizer = torch.optim.AdamW([hidden, output], 1e-2, weight_decay=decay)
    optimizer.add_param_group({"params": biases, "weight_decay": 0})
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, epochs * -(-len(given) // _BATCH))
    for _ in range(epochs):
        for rows in torch.randperm(len(given)).split(_BATCH):
            logits = (torch.relu(given[rows] @ hidden + biases[0]) @ output + biases[1])[..., 0]
            optimizer.zero_grad()
            functional.binary_cross_entropy_with_logits(
                logits, wanted[rows].expand(copies, -1), weights[rows]
            ).backward()
            optimizer.step()
            schedule.step()
            with torch.no_grad():
                hidden *= hidden * signs >= 0
                output *= output * sides[:, None] >= 0
    first = torch.cat(list(hidden.detach()), dim=1).numpy() / spread[:, None]
    first_bias, last_bias = biases[0].detach().ravel().numpy() - mean @ first, biases[1].detach().mean().numpy()
    return Network(first, first_bias, output.detach().ravel().numpy() / copies, last_bias)


def main() -> None:
    options = parser_for(__doc__).parse_args()
    analyzer, encode = Analyzer(), remembering(accent := fit_accent())
    given = samples(options.data, lambda name, threads: analyzed(name, threads, analyzer, options.cache))
    words = fit_words(options.data, encode)
    weights = Weights(words, fit_uncommon(encode), words, words, accent, LEAST_SAME, LEAST_LIKELY)  # judges follow
    cases = list(cases_of(given, encode, weights))
    table = table_of(cases)
    fit_pairs(table, weights).save()
    report(cases, [fit_pairs(table.without(fold), weights) for fold in range(FOLDS)])


if __name__ == "__main__":
    main()

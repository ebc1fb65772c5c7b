"""Fits the two small networks that judge whether two asks are the same, and writes them beside the bundled model.

Run it after any change to the encoders. It prints figures that are cross-validated by project.
"""

import zlib
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn import functional

from benchmarks.analyzed import analyzed, parser_for
from recipes.datasets.labelled import Record
from recipes.pair_samples import Sample, samples, twins
from threadsift import Analyzer
from threadsift.digest.similarity.pairs import DIRECTIONS, Wordings
from threadsift.digest.similarity.vectors import Encode, encoder
from threadsift.digest.similarity.weights import Network, Weights
from threadsift.digest.similarity.words import words_of
from threadsift.model.inputs import Floats

LEAST_SAME, LEAST_LIKELY = 0.65, 0.1
FOLDS = 3
WEIGHTS = {"real": 3.0, "judged": 3.0, "reviews": 2.0, "plain": 0.5, "languages": 0.3}
_BATCH = 256


class Table(NamedTuple):
    """A row for each labelled pair that the digest would try."""

    signals: Floats
    truths: NDArray[np.bool]
    kinds: NDArray[np.str_]
    folds: NDArray[np.intp]


def remembering(encode: Encode) -> Encode:
    known: dict[tuple[str, str | None], Floats] = {}

    def remembered(texts: Sequence[str], languages: Sequence[str | None]) -> Floats:
        keys = list(zip(texts, languages, strict=True))
        if new := [key for key in dict.fromkeys(keys) if key not in known]:
            known.update(zip(new, encode(*zip(*new, strict=True)), strict=True))
        return np.stack([known[key] for key in keys])

    return remembered


def fit_words(data: Path, encode: Encode) -> Network:
    """A word tells much if a post's twin has it far more often than the product's other posts do."""

    def words(record: Record, length: int) -> set[tuple[str, str]]:
        text = f"{record.get('title') or ''} {(record.get('body') or '')[:length]}"
        return {(word, record.get("language") or "en") for word in words_of(text.lower())}

    seen, again, by_chance, everywhere, posts = Counter(), Counter(), Counter(), Counter(), Counter()
    for records, pairs in twins(data):
        spread = Counter(word for record in records for word in words(record, 400))
        everywhere.update(spread)
        posts[records[0].get("language") or "en"] += len(records)
        for one, other in [*pairs, *(pair[::-1] for pair in pairs)]:
            own = words(one, 60 if one.get("title") else 200)
            seen.update(own)
            again.update(own & words(other, 400))
            by_chance.update({word: max(0, spread[word] - 1) / len(records) for word in own})
    for word, count in seen.items():
        if again[word] > 0.3 * count:  # a name that fills one product's posts, such as "iOS", is still a name
            by_chance[word] = min(by_chance[word], 1.5 * count * everywhere[word] / posts[word[1]])
    known = sorted(word for word in seen if seen[word] > 1 or zlib.crc32(word[0].encode()) % 4 == 0)
    lifts = np.log10([(again[word] + 2) / (by_chance[word] + 0.2) for word in known])  # a rare word counts as telling
    weights = np.array([seen[word] for word in known]) ** 0.7
    vectors = encode(*zip(*known, strict=True))
    return _fit(vectors, (1.5 * lifts - 0.5).clip(0, 1), weights, np.zeros(vectors.shape[1]), 96, 1, 20, 0.1)


def table_of(given: Iterable[Sample], encode: Encode, weigh: Network) -> Table:
    columns, projects = [], {}
    for sample in given:
        wordings = Wordings([ask.document for ask in sample.asks], encode, weigh)
        fold = projects.setdefault(sample.project, len(projects) % FOLDS)
        pairs = [pair for pair in zip(*wordings.candidates(), strict=True) if sample.truth(*pair) is not None]
        if pairs:
            signals, truths = wordings.signals(*np.array(pairs).T), [sample.truth(*pair) for pair in pairs]
            columns.append((signals, truths, [sample.kind] * len(pairs), [fold] * len(pairs)))
    return Table(*map(np.concatenate, zip(*columns, strict=True)))


def fit_pairs(table: Table) -> Network:
    weights = np.array([WEIGHTS.get(kind, 1.0) for kind in table.kinds])
    return _fit(table.signals, table.truths, weights, np.array(DIRECTIONS), 32, 6, 15, 0.5)


def cross_validated(table: Table) -> Floats:
    chances = np.empty(len(table.truths), np.float32)
    for fold in range(FOLDS):
        others = Table(*(column[table.folds != fold] for column in table))
        chances[table.folds == fold] = fit_pairs(others)(table.signals[table.folds == fold])
    return chances


def _fit(
    inputs: Floats,
    targets: NDArray,
    weights: NDArray,
    directions: NDArray,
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
        torch.tensor(a).float() for a in ((inputs - mean) / spread, targets, weights / weights.mean())
    )
    sides = torch.tensor([1.0, -1.0]).repeat(width // 2)
    signs = torch.tensor(directions).float()[:, None] * sides * (torch.arange(copies) % 2)[:, None, None]
    hidden = torch.randn(copies, len(mean), width) / len(mean) ** 0.5 / 2
    output = (sides / width).repeat(copies, 1)[..., None]
    biases = torch.zeros(copies, 1, width), torch.zeros(copies, 1, 1)
    for tensor in (hidden, output, *biases):
        tensor.requires_grad_()
    optimizer = torch.optim.AdamW(
        [{"params": [hidden, output], "weight_decay": decay}, {"params": biases}], 1e-2, weight_decay=0
    )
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
    analyzer, encode = Analyzer(), remembering(encoder(None))
    given = list(samples(options.data, lambda name, threads: analyzed(name, threads, analyzer, options.cache)))
    weigh = fit_words(options.data, encode)
    table = table_of(given, encode, weigh)
    Weights(weigh, fit_pairs(table), LEAST_SAME, LEAST_LIKELY).save()

    chances = cross_validated(table)
    for kind in np.unique(table.kinds):
        true_pairs = sum(sample.true_pairs for sample in given if sample.kind == kind)
        print(f"{kind:20} {true_pairs:5} true pairs", end="")
        for name, least in (("joined", LEAST_SAME), ("likely", LEAST_LIKELY)):
            found = table.truths[(table.kinds == kind) & (chances >= least)]
            print(f"   {name}: {found.sum():4} of {len(found):4} right, recall {found.sum() / true_pairs:.2f}", end="")
        print()


if __name__ == "__main__":
    main()

"""Sets of asks with known pairs, from the products that the meaning encoder never learned from."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, pairwise
from pathlib import Path

from recipes.datasets import labelled
from recipes.datasets.labelled import Record
from recipes.products import is_held_back
from threadsift import Analysis, Kind, Thread
from threadsift.core.records import from_record
from threadsift.digest import Entry, Member, with_templates_marked
from threadsift.digest.similarity.documents import Document, documents_of
from threadsift.digest.similarity.words import words_of

Analyze = Callable[[str, Iterable[Thread]], list[Analysis]]
"""Analyses for a named set of threads."""

_READ = ("id", "project", "markup", "title", "body", "author", "created_at")
_MOST_POSTS = 600
_WRAPPINGS = [
    *["{}, please", "Please add: {}", "Feature request - {}", "Any plans for this? {}", "{}?", "Idea: {}"],
    *["I would love this: {}.", "{} would be great", "Can we have {}?", "It would be nice to have {}."],
]
_REASONS = [
    *["We would use it every day.", "This is the only thing that keeps us from switching.", "Other apps have it."],
    *["It would save me a lot of time at work.", "Several of my colleagues have asked for it too. Thank you!"],
]
_BROAD_TITLES = ["One more option", "Missing functionality", "New integration", "Extend the settings", "More choices"]


@dataclass(frozen=True)
class Ask:
    document: Document
    group: str | None  # None for a post that asks for nothing
    near: tuple[str, ...] = ()
    theme: str | None = None


@dataclass(frozen=True)
class Sample:
    project: str
    kind: str
    asks: Sequence[Ask]
    verdicts: Mapping[frozenset[str | None], str] | None = None  # by pairs of groups, where only some are labelled

    def truth(self, first: int, second: int) -> bool | None:
        """None where joining the two is neither right nor wrong, or nobody has said."""
        one, other = self.asks[first], self.asks[second]
        if self.verdicts is not None:
            return {"same": True, "apart": False}.get(self.verdicts.get(frozenset([one.group, other.group]), ""))
        if one.group == other.group:
            return True if one.group else None
        return None if one.group in other.near or other.group in one.near else False

    @property
    def true_pairs(self) -> int:
        if self.verdicts is not None:
            return sum(verdict == "same" for verdict in self.verdicts.values())
        return sum(n * (n - 1) // 2 for group, n in Counter(ask.group for ask in self.asks).items() if group)


def samples(data: Path, analyze: Analyze) -> Iterator[Sample]:
    rng = random.Random(0)
    for name in labelled.names_in(data, "groups/train"):
        records = list(labelled.read_records(data, name))
        if is_held_back(project := records[0]["project"]):
            yield (whole := Sample(project, "real", _asks(name, records, analyze)))
            yield from _small_samples(whole, rng)
    yield from _labelled_pairs(data, analyze, rng)
    written = defaultdict(list)
    for record in labelled.read_labels("written"):
        if record.get("group") and is_held_back(record["project"]):
            written[record["project"]].append(record)
    for project, records in written.items():
        kind = "languages" if any(record.get("language", "en") != "en" for record in records) else "plain"
        yield from _thinned(Sample(project, kind, _asks(project, records, analyze)), rng)
    for product, lines in _written_lines("feedback"):
        records = [_record(product, line, text) for line in lines for text in line.split(" | ")]
        yield from _thinned(Sample(product, "everyday", _asks(f"everyday-{product}", records, analyze)), rng)
    for sample in _titles():
        yield from _thinned(sample, rng)
        yield from _thinned(_dressed(sample, rng), rng)
        yield from _look_alikes(sample, rng)


def _asks(name: str, records: Sequence[Record], analyze: Analyze) -> list[Ask]:
    threads = (from_record({key: record[key] for key in _READ if key in record}) for record in records)
    entries = with_templates_marked([Entry.of(analysis) for analysis in analyze(name.replace("/", "-"), threads)])
    return [
        Ask(document, record.get("group"), tuple(record.get("near") or ()), record.get("theme"))
        for document, record in zip(documents_of(list(map(Member.of, entries))), records, strict=True)
    ]


def _small_samples(whole: Sample, rng: random.Random) -> Iterator[Sample]:
    """A few real asks, with a copy of one in which a name is another."""
    real = [ask for ask in whole.asks if ask.group]
    for swapped in _swapped(rng.sample(real, 150), real, rng):
        yield replace(whole, kind="swapped", asks=[*swapped, *rng.sample(real, rng.choice([0, 2, 8, 30]))])


def _swapped(asks: Sequence[Ask], among: Sequence[Ask], rng: random.Random) -> Iterator[tuple[Ask, Ask]]:
    spread = Counter(word for ask in among for word in set(words_of(ask.document.opening)))
    rare = [word for word, count in spread.items() if count == 1 and word.istitle()]
    for ask in asks:
        stated = words_of(rng.choice(ask.document[:2]))
        if names := [word for word in stated[1:] if spread[word] <= 3 and not word.islower()]:
            old, new = rng.choice(names), rng.choice(rare)
            subject, asked, opening = (text.replace(old, new) for text in ask.document[:3])
            yield ask, Ask(Document(subject, asked, opening, ask.document.language), f"swapped {ask.group}")


def _labelled_pairs(data: Path, analyze: Analyze, rng: random.Random) -> Iterator[Sample]:
    """Near pairs that a model judged one by one, among other posts of their product."""
    verdicts: dict[tuple[str, str], dict[frozenset[str | None], str]] = defaultdict(dict)
    for pair in labelled.read_labels("pairs"):
        if is_held_back(pair["project"]):
            verdicts[pair["file"], pair["project"]][frozenset([pair["first"], pair["second"]])] = pair["verdict"]
    posts = defaultdict(list)
    for name in sorted({name for name, _ in verdicts}):
        for record in labelled.with_labels(data, name):
            if (name, record["project"]) in verdicts:
                posts[name, record["project"]].append(record | {"group": record["id"]})
    for (name, project), records in posts.items():
        paired = frozenset().union(*verdicts[name, project])
        chosen = [record for record in records if record["id"] in paired]
        others = [r for r in records if r["id"] not in paired and r.get("kind", r["given_kind"]) == Kind.FEATURE]
        chosen += rng.sample(others, min(len(others), max(0, _MOST_POSTS - len(chosen))))
        kind = "reviews" if name.startswith("feedback") else "judged"
        yield Sample(project, kind, _asks(f"pairs-{project}", chosen, analyze), verdicts[name, project])


def _written_lines(name: str) -> Iterator[tuple[str, list[str]]]:
    """Model-written: under each product, a line for each request, with its wordings. Most have a sibling nearby."""
    for block in (labelled.LABELS_FOLDER / f"{name}.txt").read_text(encoding="utf-8").split("# ")[1:]:
        product, *lines = block.splitlines()
        yield product, lines


def _record(product: str, group: str, text: str) -> Record:
    title, _, body = text.rpartition(" :: ")
    return {"id": text, "project": product, "title": title or None, "body": body, "group": group}


def _titles() -> Iterator[Sample]:
    for product, lines in _written_lines("titles"):
        asks = [Ask(Document(title, title, title, "en"), line) for line in lines for title in line.split(" | ")]
        yield Sample(product, "titles", asks)


def _dressed(bare: Sample, rng: random.Random) -> Sample:
    """The titles as posts: wrapped in a wish, or over a reason or another wording."""
    asks = []
    for ask in bare.asks:
        title, wish = ask.document.subject, _wish(rng.choice((ask.group or "").split(" | ")), rng)
        subject, asked = rng.choice([(title, ""), (title, ""), (wish, ""), (title, wish)])
        asks.append(replace(ask, document=_post(subject, asked, rng.choice(["", rng.choice(_REASONS)]))))
    return replace(bare, kind="posts", asks=asks)


def _look_alikes(bare: Sample, rng: random.Random) -> Iterator[Sample]:
    """Two neighbours, or one request twice, under one title or over one reason."""
    for first, second in pairwise(bare.asks):
        second = rng.choice([first, second, second, second])
        title, reason = rng.choice(_BROAD_TITLES), rng.choice(_REASONS)
        shapes = [
            lambda own, title=title: _post(title, _wish(own, rng), rng.choice(["", *_REASONS])),
            lambda own, reason=reason: _post(rng.choice([own, _wish(own, rng)]), "", reason),
            lambda own: _post(rng.choice([own, _wish(own, rng)]), "", ""),
        ]
        shape = rng.choice(shapes)
        asks = [replace(ask, document=shape(ask.document.subject)) for ask in (first, second)]
        others = rng.sample([ask for ask in bare.asks if ask not in (first, second)], rng.choice([0, 0, 3]))
        yield replace(bare, kind="look-alikes", asks=asks + others)
        if found := re.fullmatch(r"(.*?)(\S+) (to|with|by|from|in) (\S+)", first.document.subject):
            turned = Ask(_post(found.expand(r"\1\4 \3 \2"), "", reason), "turned")
            own = replace(first, document=_post(found[0], "", reason))
            yield replace(bare, kind="look-alikes", asks=[own, turned])


def _wish(title: str, rng: random.Random) -> str:
    return rng.choice(_WRAPPINGS).format(title)


def _post(subject: str, ask: str, reason: str) -> Document:
    return Document(subject, ask or subject, ". ".join(filter(None, [subject, f"{ask} {reason}".strip()])), "en")


def _thinned(whole: Sample, rng: random.Random) -> Iterator[Sample]:
    """In real feedback most asks have no twin, and some files are tiny."""
    yield whole
    groups = defaultdict(list)
    for ask in whole.asks:
        groups[ask.group].append(ask)
    for _ in range(2):
        kept = [ask for own in groups.values() for ask in rng.sample(own, min(len(own), rng.choice([1, 1, 1, 2, 3])))]
        yield replace(whole, kind=f"{whole.kind}, thinned", asks=kept)
    for _ in range(10 if whole.kind in ("titles", "posts") else 3):
        start = rng.randrange(len(whole.asks) - 8)
        yield replace(whole, kind="few", asks=rng.sample(whole.asks[start : start + 8], rng.choice([2, 2, 3, 5, 8])))


def twins(data: Path) -> Iterator[tuple[list[Record], list[tuple[Record, Record]]]]:
    """For every training project, and each language of it: its posts, and pairs of them that ask for the same."""
    rng, projects = random.Random(0), defaultdict(dict)
    for name in [*labelled.names_in(data, "marked-duplicates"), *labelled.names_in(data, "groups/train")]:
        for record in labelled.read_records(data, name):
            projects[name][record["id"]] = record
    for record in labelled.read_labels("written"):
        projects[record["project"] + record.get("language", "en")][record["id"]] = record
    for by_id in projects.values():
        records, groups, pairs = list(by_id.values()), defaultdict(list), []
        for record in records:
            groups[record.get("group") or record["id"]].append(record)
            pairs += [(record, by_id[key]) for key in record.get("duplicates") or () if record["id"] < key in by_id]
            pairs += [(record, record["reworded"])] if "reworded" in record else []
        pairs += [pair for own in groups.values() for pair in combinations(own, 2)]
        yield rng.sample(records, min(len(records), 1000)), rng.sample(pairs, min(len(pairs), 400))

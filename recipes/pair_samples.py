"""Sets of asks with known pairs, from the products that the meaning encoder never learned from."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import combinations
from pathlib import Path

from recipes.datasets import labelled
from recipes.datasets.labelled import Record
from recipes.pair_variations import (
    Ask,
    Sample,
    crowded,
    dressed,
    look_alikes,
    small_samples,
    thinned,
    titles_alone,
    told_as_stories,
)
from recipes.products import is_held_back
from threadsift import Analysis, Kind, Thread
from threadsift.core.records import from_record
from threadsift.digest import Entry, Member, with_templates_marked
from threadsift.digest.similarity.documents import Document, documents_of

Analyze = Callable[[str, Iterable[Thread]], list[Analysis]]
"""Analyses for a named set of threads."""

_READ = ("id", "project", "markup", "title", "body", "author", "created_at")
_MOST_POSTS = 600


def samples(data: Path, analyze: Analyze) -> Iterator[Sample]:
    rng = random.Random(0)
    for name in labelled.names_in(data, "groups/train"):
        records = list(labelled.read_records(data, name))
        if is_held_back(project := records[0]["project"]):
            yield (whole := Sample(project, "real", _asks(name, records, analyze)))
            yield titles_alone(whole)
            yield from small_samples(whole, rng)
    yield from _labelled_pairs(data, analyze, rng)
    written = defaultdict(list)
    for record in labelled.read_labels("written"):
        if record.get("group") and is_held_back(record["project"]):
            written[record["project"]].append(record)
    for project, records in written.items():
        kind = "languages" if any(record.get("language", "en") != "en" for record in records) else "plain"
        yield from thinned(Sample(project, kind, _asks(project, records, analyze)), rng)
    for name, kind in ("feedback", "everyday"), ("posts", "boards"):
        for product, lines in _written_lines(name):
            records = [_record(product, line, text) for line in lines for text in line.split(" | ")]
            yield from thinned(sample := Sample(product, kind, _asks(f"{kind}-{product}", records, analyze)), rng)
            if kind == "boards":
                yield from thinned(told_as_stories(sample, rng), rng)
    for sample in _titles():
        yield from thinned(sample, rng)
        yield from thinned(dressed(sample, rng), rng)
        yield from look_alikes(sample, rng)
        yield crowded(sample, rng)


def _asks(name: str, records: Sequence[Record], analyze: Analyze) -> list[Ask]:
    threads = (from_record({key: record[key] for key in _READ if key in record}) for record in records)
    entries = with_templates_marked([Entry.of(analysis) for analysis in analyze(name.replace("/", "-"), threads)])
    return [
        Ask(document, record.get("group"), tuple(record.get("near") or ()), record.get("theme"))
        for document, record in zip(documents_of(list(map(Member.of, entries))), records, strict=True)
    ]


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


def in_many_languages() -> Iterator[Record]:
    """Written requests of the products that have them in every language, and that are not held back."""
    records = [r for r in labelled.read_labels("written") if r.get("group") and not is_held_back(r["project"])]
    projects = {record["project"] for record in records if record.get("language", "en") != "en"}
    return (record for record in records if record["project"] in projects)


def twins(data: Path) -> Iterator[tuple[list[Record], list[tuple[Record, Record]]]]:
    """For every training project, and each language of it: its posts, and pairs of them that ask for the same."""
    rng = random.Random(0)
    projects: dict[str, dict[str, Record]] = defaultdict(dict)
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

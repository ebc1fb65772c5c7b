"""Draws cards, grouped pairs and buried requests at random for reading, and scores the verdicts on them.

Each source gives an equal share, and those with more to give make up for those with less. With `--read`, the items are
printed. Without it, the draw is checked against the verdicts in results/digest-sample.csv, which are model-labelled.
"""

import csv
import random
from collections.abc import Callable, Iterator
from itertools import combinations, zip_longest
from pathlib import Path
from typing import NamedTuple

from benchmarks.analyzed import RESULTS, analyzed, parser_for
from benchmarks.duplicates import duplicate_records
from recipes.datasets.corpus import read_records
from threadsift import Analyzer, Thread, read
from threadsift.core.records import from_record
from threadsift.digest import Digest, Member, Request, make_digest
from threadsift.reports import wording

SIZE = 60
LARGE_PROJECTS = ["apache/DERBY", "apache/HTTPCLIENT"]  # the largest of the corpus's test projects
SPARE_PROJECTS = ["HADOOP", "SPARK", "KAFKA", "JCR"]
LEFT_OUT = ["unknown", "bugzilla/fieldtrip"]  # no one project, and the duplicates benchmark's
TARGETS = {"card": 0.85, "pair": 0.85, "buried": 0.70}


class Item(NamedTuple):
    source: str
    id: str
    text: str


def corpus_threads(data: Path, name: str, is_wanted: Callable[[str], bool]) -> Iterator[Thread]:
    """Of the wanted projects, with the tracker's own labels."""
    for record in read_records(data, name):
        if is_wanted(record["project"]):
            labels = record.get("raw_label") or []
            yield from_record(record | {"labels": [labels] if isinstance(labels, str) else labels})


def sources(data: Path) -> dict[str, Iterator[Thread]]:
    return {
        "tracker": iter(read(data / "tracker" / "bitcoin-gui.jsonl.gz")),
        "app-reviews": iter(read(data / "exports" / "app-reviews" / "google-play-notes-apps.csv")),
        **{name.split("/")[1]: corpus_threads(data, "issues-test", name.__eq__) for name in LARGE_PROJECTS},
    }


def spare_sources(data: Path) -> dict[str, Iterator[Thread]]:
    """The four sources hold fewer pairs and buried requests than a sample does. These add to them."""
    others = [*LEFT_OUT, *LARGE_PROJECTS]
    return {
        "other-test-projects": corpus_threads(data, "issues-test", lambda project: project not in others),
        "duplicates-fieldtrip": map(from_record, duplicate_records(data, "fieldtrip")),
        "nlbse24": _competition_threads(data),
        **{name: corpus_threads(data, "issues-train", f"apache/{name}".__eq__) for name in SPARE_PROJECTS},
    }


def _competition_threads(data: Path) -> Iterator[Thread]:
    csv.field_size_limit(1 << 24)
    for split in ("train", "test"):
        with (data / "nlbse24" / f"issues_{split}.csv").open(encoding="utf-8", newline="") as file:
            for place, row in enumerate(csv.DictReader(file)):
                yield Thread(id=f"nlbse24-{split}-{place}", title=row["title"], body=row["body"], project=row["repo"])


def items_of(source: str, digest: Digest) -> dict[str, list[Item]]:
    listed = digest.requests + digest.team
    return {
        "card": [Item(source, _name(request.lead), _card(request)) for request in listed],
        "pair": [
            Item(source, f"{_name(first)} {_name(second)}", f"{_opening(first)}\n{_opening(second)}")
            for request in listed + digest.buried
            for first, second in combinations(request.members, 2)
        ],
        "buried": [
            Item(source, _name(request.lead), f"[{wording.origin_note(request.lead)}]\n{_card(request)}")
            for request in digest.buried
        ],
    }


def draw(pools: list[list[Item]], size: int, seed: int) -> list[Item]:
    shuffled = [random.Random(seed).sample(sorted(pool), len(pool)) for pool in pools]
    return [item for turn in zip_longest(*shuffled) for item in turn if item][:size]


def _name(member: Member) -> str:
    return member.entry.thread.id + (f"@{member.part}:{member.ask.start}" if member.ask else "")


def _card(request: Request) -> str:
    """What the terminal shows without `--details`."""
    lines = [request.title]
    shown = [(name, quote) for name, quote in request.card.quotes() if name not in wording.ON_DEMAND]
    for name, quote in [*([("", request.lead.ask)] if request.lead.ask else []), *shown]:
        lines += [f"  {wording.SECTION_NAMES[name]}: {quote.text}"] if name else []
        lines += [f"    - {item.text}" for item in quote.items] + ([f"    | {quote.code.text!r}"] if quote.code else [])
    return "\n".join(lines)


def _opening(member: Member) -> str:
    text = "" if member.ask else " ".join(line.text for line in member.lines())
    return f"  {'(called a duplicate) ' if member.called_duplicate else ''}{member.title} :: {text[:240]}"


def _report(task: str, sample: list[Item]) -> None:
    with (RESULTS / "digest-sample.csv").open() as file:
        verdicts = {row["id"]: row["passes"] == "yes" for row in csv.DictReader(file) if row["task"] == task}
    judged = [item for item in sample if item.id in verdicts]
    passed = sum(verdicts[item.id] for item in judged)
    print(
        f"{task}: {passed} of {len(judged)} pass (target {TARGETS[task]:.0%}); {len(sample) - len(judged)} not yet read"
    )
    for source in dict.fromkeys(item.source for item in judged):
        own = [verdicts[item.id] for item in judged if item.source == source]
        print(f"  {source}: {sum(own)} of {len(own)}")


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--seed", type=int, default=4)
    parser.add_argument("--read", nargs="+", choices=list(TARGETS), default=[], help="print these items")
    options = parser.parse_args()
    analyzer = Analyzer()

    def items_from(name: str, threads: Iterator[Thread]) -> dict[str, list[Item]]:
        return items_of(name, make_digest(analyzed(name, threads, analyzer, options.cache)))

    pools = [items_from(name, threads) for name, threads in sources(options.data).items()]
    samples = {task: draw([pool[task] for pool in pools], SIZE, options.seed) for task in TARGETS}
    spares = [items_from(name, threads) for name, threads in spare_sources(options.data).items()]
    for task, sample in samples.items():
        sample += draw([spare[task] for spare in spares], SIZE - len(sample), options.seed)
    for task in options.read:
        for place, item in enumerate(samples[task]):
            print(f"{task} {place} {item.source} {item.id}\n{item.text}")
    for task in [] if options.read else TARGETS:
        _report(task, samples[task])


if __name__ == "__main__":
    main()

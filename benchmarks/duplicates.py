"""How often a known duplicate is among the five most similar threads, and how many known pairs are grouped.

The settings were tuned on rust and other projects. fieldtrip is for reporting only. The files hold no comments, so
nothing that called a thread a duplicate can be seen.
"""

import csv
import gzip
import json
import sys
from pathlib import Path
from typing import Any

from benchmarks.analyzed import analyzed, parser_for
from threadsift import Analyzer, Kind
from threadsift.core.records import from_record
from threadsift.digest import Entry, Member, SimilarThreads, with_templates_marked
from threadsift.digest.grouping.same import group

NEAREST = 5


def duplicate_records(data: Path, project: str) -> list[dict[str, Any]]:
    with gzip.open(data / "duplicates" / f"{project}.jsonl.gz") as lines:
        return list(map(json.loads, lines))


def measure(project: str, data: Path, cache: Path | None) -> dict[str, object]:
    records = duplicate_records(data, project)
    known = {record["id"]: set(record["duplicates"]) for record in records if record["duplicates"]}
    analyses = analyzed(f"duplicates-{project}", map(from_record, records), Analyzer(), cache)
    entries = with_templates_marked(list(map(Entry.of, analyses)))

    similar = SimilarThreads(entries)
    # As in `analyze --similar`, a thread that the model abstains on gets no list, which is a miss.
    hits = sum(
        any(match.entry.thread.id in known[entry.thread.id] for match in similar.nearest(entry, NEAREST))
        for entry in entries
        if entry.thread.id in known and not entry.thread.abstained
    )
    pairs = {frozenset([one, other]) for one, others in known.items() for other in others}
    row: dict[str, object] = {"project": project, "queries": len(known), "found in five": round(hits / len(known), 3)}
    for name, kinds in [("requests", {Kind.FEATURE}), ("any kind", set(Kind))]:
        members = [Member.of(entry) for entry in entries if entry.kind in kinds]
        groups = group(members, [entry for entry in entries if entry.kind not in kinds])
        place = {member.entry.thread.id: index for index, found in enumerate(groups) for member in found.members}
        linked = {
            frozenset([index, place[related.member.entry.thread.id]])
            for index, found in enumerate(groups)
            for related in found.related
        }
        placed = [frozenset(place[name] for name in pair) for pair in pairs if pair <= place.keys()]
        row |= {
            f"pairs of {name}": len(placed),
            f"{name} grouped": sum(len(pair) == 1 for pair in placed),
            f"{name} shown as related": sum(pair in linked for pair in placed),
        }
    return row


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("projects", nargs="*", default=["rust", "fieldtrip"])
    options = parser.parse_args()
    rows = [measure(project, options.data, options.cache) for project in options.projects]
    writer = csv.DictWriter(sys.stdout, list(rows[0]), lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)


if __name__ == "__main__":
    main()

"""Scores cards, outcomes, voices, workarounds and buried asks on three test projects. cards.md has the results."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.analyzed import analyzed, parser_for
from recipes.card_measures import Case, report
from recipes.datasets.labelled import read_records
from threadsift import Analyzer
from threadsift.core.records import from_record
from threadsift.digest import make_digest

PROJECTS = ["bitcoin-gui", "neovim", "xamarin-studio"]
_HIDDEN = ("kind", "card", "labels")


def cases_of(project: str, data: Path, cache: Path | None) -> Iterator[tuple[Case, bool]]:
    """Each with whether the digest joined it to another thread, in which case it has no card of its own."""
    records = {record["id"]: record for record in read_records(data, f"cards/{project}")}
    threads = (from_record({key: value for key, value in r.items() if key not in _HIDDEN}) for r in records.values())
    digest = make_digest(analyzed(f"cards-{project}", threads, Analyzer(), cache))
    by_request = ([member.entry for member in request.members if member.is_the_thread] for request in digest.listed)
    joined = {entry for entries in by_request if len(entries) > 1 for entry in entries}
    for entry in digest.entries:
        record = records[entry.thread.id]
        yield Case(entry, record["kind"], record["card"] | {"reason": record["card"]["why"]}), entry in joined


def main() -> None:
    options = parser_for(__doc__).parse_args()
    cases = [pair for project in PROJECTS for pair in cases_of(project, options.data, options.cache)]
    alone = [case for case, is_joined in cases if not is_joined]
    report(alone, ["cards wholly right", "outcomes", "status lines", "voices", "workarounds"])
    report([case for case, _ in cases], ["buried asks", "requests"])


if __name__ == "__main__":
    main()

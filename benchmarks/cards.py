"""Scores cards, outcomes, voices, workarounds and buried asks on three test projects. cards.md has the results."""

from benchmarks.analyzed import analyzed, parser_for
from recipes.card_measures import MEASURES, Case, report
from recipes.datasets.labelled import read_records
from threadsift import Analyzer
from threadsift.core.records import from_record
from threadsift.digest import Entry, with_templates_marked

PROJECTS = ["bitcoin-gui", "neovim", "xamarin-studio"]
_HIDDEN = ("kind", "card", "labels")


def main() -> None:
    options = parser_for(__doc__).parse_args()
    records = [record for project in PROJECTS for record in read_records(options.data, f"cards/{project}")]
    threads = (from_record({key: value for key, value in r.items() if key not in _HIDDEN}) for r in records)
    entries = with_templates_marked(list(map(Entry.of, analyzed("cards", threads, Analyzer(), options.cache))))
    pairs = zip(entries, records, strict=True)
    cases = [Case(entry, record["kind"], record["card"] | {"reason": record["card"]["why"]}) for entry, record in pairs]
    report(cases, [name for name in MEASURES if name != "offers"])  # these labels have none


if __name__ == "__main__":
    main()

"""Redraws the tables and plots of README.md from the predictions. It needs no data and trains nothing."""

import argparse
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from benchmarks.papers import demar_tables, discussion_tables
from benchmarks.papers.folds import Table, read_table
from benchmarks.papers.options import RESULTS
from benchmarks.papers.plots import plots

PAGE = Path(__file__).with_name("README.md")

_TABLE = re.compile(r"^<!-- table: (?P<name>\S+) -->\n(?:\|.*\n)*", re.MULTILINE)


def read_results(folder: Path) -> Mapping[str, Table]:
    """An experiment that has not been run has no rows."""
    return defaultdict(list, {path.stem: read_table(path) for path in folder.glob("*.csv")})


def with_tables(page: str, results: Mapping[str, Table]) -> str:
    tables = dict([*demar_tables.tables(results), *discussion_tables.tables(results)])
    return _TABLE.sub(lambda found: f"<!-- table: {found['name']} -->\n{tables[found['name']]}", page)


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--results", type=Path, default=RESULTS, help="the folder with the predictions")
    parser.add_argument("--page", type=Path, default=PAGE, help="the page to write; plots go into plots/ beside it")
    options = parser.parse_args(arguments)
    results = read_results(options.results)
    (options.page.parent / "plots").mkdir(parents=True, exist_ok=True)
    options.page.write_text(with_tables(PAGE.read_text(encoding="utf-8"), results), encoding="utf-8")
    for name, figure in plots(results):
        figure.savefig(
            options.page.parent / "plots" / f"{name}.png", dpi=90, bbox_inches="tight", metadata={"Software": None}
        )


if __name__ == "__main__":
    main()

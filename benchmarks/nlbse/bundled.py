"""Scores the installed command, with the bundled model as it is, on the test set of NLBSE'24."""

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import cast

from benchmarks.command import analyze
from benchmarks.nlbse import results
from benchmarks.nlbse.issues import KINDS, read_issues
from benchmarks.papers.downloads import data_with
from benchmarks.papers.options import RESULTS, ROOT
from threadsift import Analysis, Kind


def answer(analysis: Analysis) -> Kind:
    """The rules want one of three labels for every issue, so `other` and an abstention are no answers."""
    if analysis.kind is None:
        return Kind.QUESTION  # a post with no English prose is taken for a call for help
    return max(KINDS, key=lambda kind: analysis.scores[kind])


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help="the data folder (default: download what is published)")
    parser.add_argument("--results", type=Path, default=RESULTS, help="where the predictions go")
    parser.set_defaults(runs=ROOT / "runs" / "papers")
    options = parser.parse_args(arguments)
    issues = read_issues(data_with(options, "nlbse24"), "test")
    analyses = cast(list[Analysis], analyze(issues))
    rows = results.rows_of(issues, {"bundled": [answer(analysis) for analysis in analyses]})
    print(results.table(results.keep(rows, options.results)))
    kinds = [analysis.kind for analysis in analyses]
    print(f"Of {len(kinds)} issues, {analyses[0].model} called {kinds.count(Kind.OTHER)} other", end=" ")
    print(f"and abstained on {kinds.count(None)}.")


if __name__ == "__main__":
    main()

"""Figures from a table of predictions. Rows that a model has not predicted are left out."""

from collections import Counter
from collections.abc import Callable, Sequence
from statistics import fmean

from benchmarks.papers.folds import Table
from benchmarks.papers.reports import OTHER, REQUIREMENT
from threadsift import InfoType, Role
from threadsift.evaluation.scores import ClassScores, Confusion

_NEVER_SEEN = ClassScores(0, 0, 0, 0)


def discovery(rows: Table, column: str) -> ClassScores:
    reports = [row for row in rows if not row["place"]]
    return scores_of(_confusion([REQUIREMENT, OTHER], reports, column), REQUIREMENT)


def annotation(rows: Table, column: str, reports: Sequence[str] = (REQUIREMENT,)) -> Confusion:
    """As in the paper, on the sentences of requirements alone unless `reports` says otherwise."""
    return _confusion(list(Role), [row for row in rows if row["place"] and row["report"] in reports], column)


def information_types(rows: Table, column: str) -> Confusion:
    return _confusion(list(InfoType), rows, column)


def scores_of(confusion: Confusion, label: str) -> ClassScores:
    return confusion.by_class.get(label, _NEVER_SEEN)


def columns_of(rows: Table, model: str) -> list[str]:
    """One for each seed that has been run."""
    return [c for c in (rows[0] if rows else ()) if c.partition("@")[0] == model and any(row[c] for row in rows)]


def over_seeds(rows: Table, model: str, figure: Callable[[Table, str], float]) -> float | None:
    figures = [figure(rows, column) for column in columns_of(rows, model)]
    return fmean(figures) if figures else None


def where(rows: Table, key: str, value: str) -> Table:
    return [row for row in rows if row[key] == value]


def _confusion(labels: Sequence[str], rows: Table, column: str) -> Confusion:
    return Confusion(labels, Counter((row["label"], row[column]) for row in rows if row[column]))

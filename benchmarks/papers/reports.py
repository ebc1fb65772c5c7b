"""The issue reports that stand in for DEMAR's unpublished data, and their ten folds."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from benchmarks.papers.folds import Table
from benchmarks.papers.sentences import example_of
from recipes.datasets import corpus, shi
from recipes.datasets.assembly import Row
from threadsift import Kind, Thread
from threadsift.core.records import from_record
from threadsift.model.inputs import read_units
from threadsift.text.templates import without_prefix
from threadsift.training.data.examples import Example

FOLDS = 10
REQUIREMENT, OTHER = "R", "NR"

_FOLD_SEED = 0
_ONE_HELD_BACK_IN = 10


@dataclass(frozen=True)
class Report:
    """An opening post, title first."""

    id: str
    project: str
    kind: Kind | None
    rows: list[Row]

    @property
    def example(self) -> Example:
        return example_of(self.id, self.rows, self.kind)

    @property
    def verdict(self) -> str:
        """Shi et al.'s reports have no kind, since all are requests."""
        return REQUIREMENT if self.kind in (Kind.FEATURE, None) else OTHER

    def scored_rows(self) -> Iterator[tuple[str, int, Row]]:
        """The body's labelled sentences, each with its row id and its place."""
        for place, row in enumerate(self.rows):
            if row.role and row.part == 0:
                yield f"{self.id}:{place}", place, row


def read_shi(data: Path) -> list[Report]:
    return [Report(identifier, project, None, rows) for project, identifier, rows in shi.read_requests(data)]


def read_annotated(data: Path, name: str) -> list[Report]:
    """Spans without a role are code, logs or template text, which DEMAR's first step removes."""
    reports = []
    for thread in map(from_record, corpus.read_records(data, name)):
        title_role = next((s.role for s in thread.sentences if s.part == "title"), None)
        body = [Row(0, thread.text_of_sentence(s), s.role) for s in thread.sentences if s.part == 0 and s.role]
        rows = [row._replace(role=title_role) for row in _title(thread)] + body
        if thread.kind and any(row.role for row in rows):
            reports.append(Report(thread.id, thread.project or "", thread.kind, rows))
    return reports


def read_herzig(data: Path, name: str, project: str) -> list[Report]:
    reports = []
    for record in corpus.read_records(data, name):
        if record["source"] == "herzig" and record["project"] == project and record.get("kind"):
            thread = from_record(record)
            body = [Row(0, u.segment.text) for u in read_units(thread) if u.part == 0 and not u.segment.is_heading]
            reports.append(Report(thread.id, project, thread.kind, _title(thread) + body))
    return reports


def in_folds(reports: Sequence[Report]) -> dict[str, list[Report]]:
    """Dealt like cards, so that each fold gets its share of each project's requirements and non-requirements."""
    shuffled = random.Random(_FOLD_SEED).sample(reports, len(reports))
    shuffled.sort(key=lambda report: (report.verdict, report.project))
    return {str(fold): shuffled[fold::FOLDS] for fold in range(FOLDS)}


def hold_back(reports: Sequence[Report]) -> tuple[list[Report], list[Report]]:
    """A fold's training reports as those to learn from, and those that decide when to stop."""
    shuffled = random.Random(_FOLD_SEED).sample(reports, len(reports))
    count = max(1, len(shuffled) // _ONE_HELD_BACK_IN)
    return shuffled[count:], shuffled[:count]


def cases(fold: str, reports: Sequence[Report]) -> Table:
    """A row for each report, with no place, and one for each scored sentence."""
    table = []
    for report in reports:
        shared = {"project": report.project, "fold": fold, "report": report.verdict}
        table.append({"row": report.id, **shared, "place": "", "label": report.verdict if report.kind else ""})
        for identifier, place, row in report.scored_rows():
            table.append({"row": identifier, **shared, "place": str(place), "label": str(row.role)})
    return table


def _title(thread: Thread) -> list[Row]:
    return [Row("title", without_prefix(thread.title))] if thread.title else []

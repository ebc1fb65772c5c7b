"""Arya, Wang, Guo and Cheng 2019: fifteen long threads with an information type on each sentence."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

from python_calamine import CalamineWorkbook

from threadsift.labels import InfoType
from threadsift.threads import Part, Thread
from threadsift.training.datasets.assembly import Row, assemble

TEST_THREADS = {"spaCy#15", "spaCy#197", "scikit-learn#1585", "tensorflow#8191", "tensorflow#15604"}

# Rows with another code, or with two, stay in the thread without a label.
_CODES = {
    "Expected Behaviour": InfoType.EXPECTED_BEHAVIOR,
    "Motivation": InfoType.MOTIVATION,
    "Observed Bug Behaviour": InfoType.OBSERVED_BUG_BEHAVIOR,
    "Bug Reproduction": InfoType.BUG_REPRODUCTION,
    "Investigation and Exploration": InfoType.INVESTIGATION,
    "Solution Discussion": InfoType.SOLUTION_DISCUSSION,
    "Workarounds": InfoType.WORKAROUND,
    "Solution Usage": InfoType.USAGE,
    "Potential New Issues and Requests": InfoType.NEW_ISSUE_OR_REQUEST,
    "Task Progress": InfoType.TASK_PROGRESS,
    "Contribution and Commitment": InfoType.CONTRIBUTION,
    "Action on Issue": InfoType.ACTION_ON_ISSUE,
    "Social Conversation": InfoType.SOCIAL,
}


def read_arya(data: Path) -> Iterator[Thread]:
    workbook = CalamineWorkbook.from_path(data / "arya" / "Corpus.xlsx")
    header, *cells = workbook.get_sheet_by_index(0, load_merged_cells=False).to_python()
    records = [dict(zip(map(str, header), row, strict=True)) for row in cells]
    for (project, number), group in groupby(records, key=lambda record: (record["Repository"], record["Issue #"])):
        yield assemble(list(_rows(list(group))), id=f"{project!s}#{number!s}", project=project)


def _rows(records: list[dict[str, Any]]) -> Iterator[Row]:
    post = 0
    for index, record in enumerate(records):
        part: Part = post if index else "title"
        author = "opener" if record["BEGAUTH"] else "other"
        yield Row(part, str(record["Original Text Content"]), None, _CODES.get(record["Code"]), author)
        # TLOC is the sentence's place in its post, from above 0 to 1.
        post += record["TLOC"] == 1

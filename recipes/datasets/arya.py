"""Arya, Wang, Guo and Cheng 2019: fifteen long threads with an information type on each sentence."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from python_calamine import CalamineWorkbook

from recipes.datasets.assembly import Row, assemble
from threadsift.core.labels import InfoType
from threadsift.core.threads import Part, Thread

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


class SheetRow(NamedTuple):
    number: int  # 0 for the first row under the header
    project: str
    thread: str
    code: str
    preprocessed: str  # with CODE, URL and SCREEN_NAME for what they replace
    sentence: Row


def read_arya(data: Path) -> Iterator[Thread]:
    for (project, thread), rows in groupby(read_sheet(data), key=lambda row: (row.project, row.thread)):
        yield assemble([row.sentence for row in rows], id=thread, project=project)


def read_sheet(data: Path) -> Iterator[SheetRow]:
    workbook = CalamineWorkbook.from_path(data / "arya" / "Corpus.xlsx")
    header, *cells = workbook.get_sheet_by_index(0, load_merged_cells=False).to_python()
    previous, post = None, 0
    for number, values in enumerate(cells):
        record = dict(zip(map(str, header), values, strict=True))
        project, code = str(record["Repository"]), str(record["Code"])
        thread = f"{project}#{record['Issue #']!s}"
        post = post if thread == previous else 0
        part: Part = post if thread == previous else "title"
        author = "opener" if record["BEGAUTH"] else "other"
        sentence = Row(part, str(record["Original Text Content"]), None, _CODES.get(code), author)
        yield SheetRow(number, project, thread, code, str(record["Preprocessed Text Content"]), sentence)
        # TLOC is the sentence's place in its post, from above 0 to 1.
        previous, post = thread, post + (record["TLOC"] == 1)

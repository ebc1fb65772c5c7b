"""The competition's issues, and the part of its training set on which choices are made."""

import csv
from collections.abc import Sequence
from pathlib import Path

from threadsift import Kind, Thread

KINDS = (Kind.BUG, Kind.FEATURE, Kind.QUESTION)

_LONGEST_FIELD = 10_000_000
_ONE_HELD_OUT_IN = 3


def read_issues(data: Path, split: str) -> list[Thread]:
    """Without the date: the organizers took the newest issues of each label, so it gives the label away."""
    csv.field_size_limit(_LONGEST_FIELD)
    with (data / "nlbse24" / f"issues_{split}.csv").open(encoding="utf-8", newline="") as file:
        return [
            Thread(id=str(place), project=row["repo"], title=row["title"], body=row["body"], kind=Kind(row["label"]))
            for place, row in enumerate(csv.DictReader(file))
        ]


def held_out(issues: Sequence[Thread]) -> tuple[list[Thread], list[Thread]]:
    """Two thirds to train on and a third to score. The file is in blocks by repository and label, so both are even."""
    return [one for place, one in enumerate(issues) if place % _ONE_HELD_OUT_IN], list(issues[::_ONE_HELD_OUT_IN])


def repositories_of(issues: Sequence[Thread]) -> list[str | None]:
    return list(dict.fromkeys(issue.project for issue in issues))

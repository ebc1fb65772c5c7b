"""Each thread's nearest others."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from threadsift.digest.closeness import Closeness, Powers
from threadsift.digest.documents import Document
from threadsift.digest.entries import Entry

_NUMBER = re.compile(r"(?:^|[/#=-])(\d{1,15})$")
_POWER_WHEN_FAR = 1.45
_FAR = 3000  # threads opened in between, or as many as a larger project has


@dataclass(frozen=True, slots=True)
class Match:
    entry: Entry
    score: float


class SimilarThreads:
    """Compares threads of any kind within each project. Build it from `with_templates_marked` entries."""

    def __init__(self, entries: Iterable[Entry], jobs: int | None = None) -> None:
        by_project: dict[str, list[Entry]] = {}
        self._place: dict[Entry, int] = {}
        for entry in entries:
            own = by_project.setdefault(entry.project, [])
            self._place[entry] = len(own)
            own.append(entry)
        self._projects = {name: _Project(own, jobs) for name, own in by_project.items()}

    def nearest(self, entry: Entry, count: int) -> list[Match]:
        """Best first. Fewer than `count` if fewer threads have anything in common with it."""
        project = self._projects[entry.project]
        found = project.closeness.nearest(self._place[entry], count, project.powers)
        return [Match(project.entries[near.place], near.score) for near in found]


class _Project:
    def __init__(self, entries: Sequence[Entry], jobs: int | None) -> None:
        self.entries = entries
        self.closeness = Closeness(list(map(Document.of, entries)), jobs=jobs)
        self.powers = _by_time_apart(entries)


def _by_time_apart(entries: Sequence[Entry]) -> Powers | None:
    """Duplicates are mostly filed close together. A power lowers a middling score, and leaves a copy's at 1."""
    if all(dates := [entry.created for entry in entries]):
        order = [date.timestamp() for date in dates if date]
    elif all(numbers := [_NUMBER.search(entry.thread.id) for entry in entries]):
        order = [float(number[1]) for number in numbers if number]
    else:
        return None
    ranks, far = np.searchsorted(sorted(order), order), math.log(max(_FAR, len(entries)))
    return lambda place, others: 1 + (_POWER_WHEN_FAR - 1) * np.log1p(abs(ranks[others] - ranks[place])) / far

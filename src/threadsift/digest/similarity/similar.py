"""Each thread's nearest others."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from threadsift.digest.asks.members import Member
from threadsift.digest.entries import Entry
from threadsift.digest.similarity.index import Index, batches_of
from threadsift.digest.similarity.vectors import Places, encoder, greatest

_NUMBER = re.compile(r"(?:^|[/#=-])(\d{1,15})$")
_POWER_WHEN_FAR = 1.45
_FAR = 3000  # threads opened in between, or as many as a larger project has
_FEWEST_RESCORED = 100


@dataclass(frozen=True, slots=True)
class Match:
    entry: Entry
    score: float


def similar_threads(
    entries: Sequence[Entry], count: int, jobs: int | None = None, *, one_product: bool = False
) -> Iterator[list[Match]]:
    """For each entry, best first: threads of any kind from its project, and from sources that name none."""
    if not entries:
        return
    batches = list(batches_of(list(map(Member.of, entries)), encoder(jobs)))
    index, numbers = Index.of(batches), {"": 0}
    projects = np.array([0 if one_product else numbers.setdefault(entry.project, len(numbers)) for entry in entries])
    ranks, far = _ranks(entries, projects), math.log(max(_FAR, len(entries)))
    for place, scores in enumerate(scores.total for batch in batches for scores in index.scores(batch)):
        if projects[place]:
            scores[(projects != projects[place]) & (projects != 0)] = 0
        scores[place] = 0
        best = greatest(scores, max(_FEWEST_RESCORED, 3 * count))
        # Duplicates are mostly filed close together. A power lowers a middling score, and leaves a copy's at 1.
        between = abs(ranks[best] - ranks[place]) * (projects[best] == projects[place])
        lowered = (scores[best].round(3) ** (1 + (_POWER_WHEN_FAR - 1) * np.log1p(between) / far)).round(4)
        yield [Match(entries[best[n]], float(lowered[n])) for n in greatest(lowered, count) if lowered[n]]


def _ranks(entries: Sequence[Entry], projects: Places) -> Places:
    """In each project, by date or else by number. All are 0 where neither is known."""
    ranks = np.zeros(len(entries), np.intp)
    for project in np.unique(projects):
        own = [entries[place] for place in np.flatnonzero(projects == project).tolist()]
        if all(dates := [entry.created for entry in own]):
            order = [date.timestamp() for date in dates if date]
        elif all(numbers := [_NUMBER.search(entry.thread.id) for entry in own]):
            order = [float(number[1]) for number in numbers if number]
        else:
            continue
        ranks[projects == project] = np.searchsorted(sorted(order), order)
    return ranks

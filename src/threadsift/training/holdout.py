"""Holds some of a person's threads back from training, to stop by and to score on."""

import random
from collections import defaultdict
from collections.abc import Sequence

from threadsift.threads import Thread

_SHARE = 0.15
_FEWEST_PROJECTS = 7


def hold_back(threads: Sequence[Thread], seed: int) -> tuple[list[Thread], list[Thread]]:
    """The threads to learn from, and the others: whole projects where there are enough, else a random draw."""
    wanted = max(1, round(len(threads) * _SHARE))
    projects: defaultdict[str | None, list[int]] = defaultdict(list)
    for index, thread in enumerate(threads):
        projects[thread.project].append(index)
    small = [group for group in projects.values() if len(group) <= wanted]
    by_project = len(projects) >= _FEWEST_PROJECTS and sum(map(len, small)) >= wanted
    groups = small if by_project else [[index] for index in range(len(threads))]
    random.Random(seed).shuffle(groups)
    held: set[int] = set()
    while len(held) < wanted:
        held.update(groups.pop())
    return [t for i, t in enumerate(threads) if i not in held], [t for i, t in enumerate(threads) if i in held]

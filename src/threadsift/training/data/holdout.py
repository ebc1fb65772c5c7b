"""Holds some of a person's threads back from training, to stop by and to score on."""

import random
import re
from collections import defaultdict
from collections.abc import Sequence

from threadsift.core.dates import moment
from threadsift.core.threads import Thread

_SHARE = 0.15
_FEWEST_PROJECTS = 7
_NUMBER = re.compile(r"\d{1,18}$")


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
    return _parted(threads, held)


def hold_back_newest(threads: Sequence[Thread]) -> tuple[list[Thread], list[Thread]]:
    """A model is used on what comes next. Threads with sentence labels give their own share, however old they are."""
    ages = _ages(threads)
    groups: defaultdict[bool, list[int]] = defaultdict(list)
    for index in sorted(ages, key=ages.__getitem__):
        groups[any(span.role or span.info_type for span in threads[index].sentences)].append(index)
    held = {index for group in groups.values() for index in group[: round(len(group) * _SHARE)]}
    return _parted(threads, held or {min(ages, key=ages.__getitem__)})


def _ages(threads: Sequence[Thread]) -> dict[int, float]:
    """From 0 for the newest of a project toward 1: by date if all have one, else by number, else as they were read."""
    projects: defaultdict[str | None, list[int]] = defaultdict(list)
    for index, thread in enumerate(threads):
        projects[thread.project].append(index)
    ages: dict[int, float] = {}
    for indices in projects.values():
        dates = {index: date for index in indices if (date := moment(threads[index].created_at))}
        numbers = {index: int(number[0]) for index in indices if (number := _NUMBER.search(threads[index].id))}
        if len(numbers) == len(indices):
            indices.sort(key=numbers.__getitem__)
        if len(dates) == len(indices):
            indices.sort(key=dates.__getitem__)
        ages |= {index: (place + 0.5) / len(indices) for place, index in enumerate(reversed(indices))}
    return ages


def _parted(threads: Sequence[Thread], held: set[int]) -> tuple[list[Thread], list[Thread]]:
    return [t for i, t in enumerate(threads) if i not in held], [t for i, t in enumerate(threads) if i in held]

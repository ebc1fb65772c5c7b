"""Shows long work on standard error, with the time left, if that is a terminal."""

import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING, TypeVar

from threadsift.cli.streams import warn
from threadsift.core.progress import Total
from threadsift.reports.untrusted import inert
from threadsift.sources import Watcher

if TYPE_CHECKING:
    from rich.progress import Progress

_Item = TypeVar("_Item")
_SECONDS_UNSHOWN = 0.3


class _Bar(Watcher):
    """One task at a time."""

    def __init__(self) -> None:
        self._progress: Progress | None = None
        self._task, self._is_on_a_terminal = "", sys.stderr.isatty()

    def say(self, message: str) -> None:
        warn(message)

    note = say

    def progress(self, task: str, done: int, total: int | None) -> None:
        self.show(task, done, total, f"{done:,} of {total:,}" if total and done <= total else f"{done:,}")

    def show(self, task: str, done: int, total: int | None, count: str) -> None:
        if not self._is_on_a_terminal:
            return
        if not self._progress or task != self._task:
            self.close()
            self._progress, self._task = _progress(), task
            self._progress.add_task(inert(task), total=total, completed=done, count=count)
            self._progress.start()
        self._progress.update(self._progress.task_ids[0], completed=done, total=total, count=count)

    def close(self) -> None:
        if self._progress:
            self._progress.stop()
        self._progress = None


@contextmanager
def sync_progress() -> Iterator[Watcher]:
    with closing(_Bar()) as bar:
        yield bar


class Counter:
    """Shows a task once it has taken a moment, unless it is part of one that is shown."""

    def __init__(self) -> None:
        self._shown: _Bar | None = None

    def __call__(self, items: Iterable[_Item], task: str, total: Total) -> Iterator[_Item]:
        bar, shown_from = _Bar(), time.monotonic() + _SECONDS_UNSHOWN
        try:
            for done, item in enumerate(items):
                if self._shown in (None, bar) and time.monotonic() >= shown_from:
                    self._shown, expected = bar, total()
                    bar.show(task, done, expected, f"{min(done / expected, 1):.0%}" if expected else f"{done:,}")
                yield item
        finally:
            if self._shown is bar:
                self._shown = None
                bar.close()


def _progress() -> "Progress":
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn

    name, left = TextColumn("{task.description}", markup=False), TimeRemainingColumn(compact=True)
    columns = name, BarColumn(), "{task.fields[count]}", left, "left"
    return Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)

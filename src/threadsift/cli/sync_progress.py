"""Shows a sync on standard error: its messages always, and a bar if that is a terminal."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskID, TextColumn, TimeElapsedColumn

from threadsift.cli.streams import warn
from threadsift.reports.untrusted import inert
from threadsift.sources import Watcher


class _Bar(Watcher):
    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self._shown: tuple[str, TaskID] | None = None

    def say(self, message: str) -> None:
        warn(message)

    note = say

    def progress(self, task: str, done: int, total: int | None) -> None:
        if not self._shown or self._shown[0] != task:
            if self._shown:
                self._progress.remove_task(self._shown[1])
            self._shown = task, self._progress.add_task(inert(task), total=total, count="")
            self._progress.start()
        count = f"{done:,} of {total:,}" if total and done <= total else f"{done:,}"
        self._progress.update(self._shown[1], completed=done, total=total, count=count)


@contextmanager
def sync_progress() -> Iterator[Watcher]:
    columns = TextColumn("{task.description}", markup=False), BarColumn(), "{task.fields[count]}", TimeElapsedColumn()
    progress = Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=False, disable=not sys.stderr.isatty()
    )
    try:
        yield _Bar(progress)
    finally:
        if progress.live.is_started:
            progress.stop()

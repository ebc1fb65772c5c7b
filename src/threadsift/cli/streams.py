"""Results to standard output; progress and errors to standard error."""

import io
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, TypeVar

from threadsift.core.errors import ThreadsiftError
from threadsift.reports.untrusted import inert

if TYPE_CHECKING:
    from rich.console import Console  # imported on use: it is a tenth of the time that one issue takes

_Item = TypeVar("_Item")


@contextmanager
def output() -> Iterator["Console"]:
    """As `plain_output`, with a console for the results."""
    from rich.console import Console

    class Output(Console):
        def on_broken_pipe(self) -> None:
            raise BrokenPipeError

    with plain_output():
        yield Output(highlight=False)


@contextmanager
def plain_output() -> Iterator[None]:
    """Around a command's work. An error ends the command with one sentence, a closed pipe with none."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        try:
            yield
        finally:
            sys.stdout.flush()
    except ThreadsiftError as error:
        warn(str(error))
        sys.exit(1)
    except OSError as error:
        # Python flushes once more as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(0 if isinstance(error, BrokenPipeError) else f"threadsift: cannot write the output: {error.strerror}.")


def warn(message: str) -> None:
    print(f"threadsift: {inert(message)}", file=sys.stderr)


def with_progress(items: Iterable[_Item], *, shown: bool = True) -> Iterator[_Item]:
    """Count the threads on standard error, if that is a terminal."""
    if not (shown and sys.stderr.isatty()):
        yield from items
        return
    from rich.console import Console
    from rich.progress import Progress, SpinnerColumn, TimeElapsedColumn

    columns = SpinnerColumn(), "{task.completed:,.0f} threads", TimeElapsedColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as progress:
        task = progress.add_task("", total=None)
        for item in items:
            progress.advance(task)
            yield item

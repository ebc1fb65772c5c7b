"""Results to standard output; errors to standard error."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from threadsift.core.errors import ThreadsiftError
from threadsift.reports.untrusted import inert

if TYPE_CHECKING:
    from rich.console import Console  # imported on use: it is a tenth of the time that one issue takes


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

"""Says how to install an optional part of threadsift when a command needs it."""

from collections.abc import Iterator
from contextlib import contextmanager

from threadsift.core.errors import ThreadsiftError


@contextmanager
def needing_extra(extra: str) -> Iterator[None]:
    """Put the imports inside."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise ThreadsiftError(
            f"This command needs threadsift's {extra} extra ({error.name} is not installed). "
            f'In a clone of threadsift, run: pip install ".[{extra}]"'
        ) from None

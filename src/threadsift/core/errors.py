"""Errors whose message is written for the user."""


class ThreadsiftError(Exception):
    """Something the user can mend. The message names the file, the place and the cure."""


class SourceError(ThreadsiftError):
    """A source cannot be read as threads."""


class ModelError(ThreadsiftError):
    """A model folder cannot be loaded."""


class StoreError(ThreadsiftError):
    """The store cannot be opened, read or written."""


# What a mistake in a parser raises on one odd text. It costs that thread alone, unlike a lack of memory or disk.
TEXT_FAULTS = (ArithmeticError, AssertionError, AttributeError, LookupError, RuntimeError, TypeError, ValueError)
INTERNAL_ERROR = "internal error"  # as a reason to abstain


def is_internal_error(reason: str | None) -> bool:
    return (reason or "").startswith(INTERNAL_ERROR)


def fault(error: Exception) -> str:
    """Says where it was raised, but not its message, which may quote the user's text."""
    place = error.__traceback__
    while place and place.tb_next:
        place = place.tb_next
    where = f" in {place.tb_frame.f_globals.get('__name__')}, line {place.tb_lineno}" if place else ""
    return f"threadsift failed on it ({type(error).__name__}{where}). Please report this."

"""What became of a request."""

from threadsift.core.labels import Outcome
from threadsift.digest.entries import Entry


def outcome_of(entry: Entry) -> Outcome | None:
    if entry.thread.duplicate_of:
        return Outcome.DUPLICATE
    return Outcome.PLANNED if entry.thread.milestone and not entry.thread.is_closed else None

"""Narrows any source's threads by state, by date and in number."""

import heapq
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from threadsift.core.dates import seconds_of
from threadsift.core.plurals import counted
from threadsift.core.threads import Thread
from threadsift.sources.reading import Tally

State = Literal["open", "closed", "all"]


@dataclass(frozen=True, kw_only=True)
class Selection:
    """Which threads to read. A thread with no state or no date passes that filter."""

    state: State = "all"
    since: datetime | None = None  # of the last activity; in UTC if it has no zone
    limit: int | None = None  # the threads that were active last

    def __post_init__(self) -> None:
        if self.state not in ("open", "closed", "all") or (self.limit is not None and self.limit < 1):
            raise ValueError('The state must be "open", "closed" or "all", and the limit 1 or more.')

    @property
    def is_closed(self) -> bool | None:
        return None if self.state == "all" else self.state == "closed"

    @property
    def since_seconds(self) -> int | None:
        return seconds_of(self.since.isoformat()) if self.since else None


def selected(threads: Iterable[Thread], selection: Selection, tally: Tally) -> Iterator[Thread]:
    """In the order given."""
    passed = _passing(threads, selection, tally)
    return _latest(passed, selection.limit, tally) if selection.limit else passed


def _last_active(thread: Thread) -> int | None:
    if (updated := seconds_of(thread.updated_at)) is not None:
        return updated
    dates = [thread.created_at, thread.closed_at, *(comment.created_at for comment in thread.comments)]
    return max((seconds for seconds in map(seconds_of, dates) if seconds is not None), default=None)


def _passing(threads: Iterable[Thread], selection: Selection, tally: Tally) -> Iterator[Thread]:
    is_closed, since = selection.is_closed, selection.since_seconds
    stateless = undated = 0
    for thread in threads:
        active = None if since is None else _last_active(thread)
        if is_closed is not None and thread.is_closed not in (None, is_closed):
            tally.left_out["state"] += 1
        elif since is not None and active is not None and active < since:
            tally.left_out["since"] += 1
        else:
            stateless += is_closed is not None and thread.is_closed is None
            undated += since is not None and active is None
            yield thread
    for flag, count, lack in (("--state", stateless, "state"), ("--since", undated, "readable date")):
        if count:
            tally.warnings.insert(0, f"{flag} let through {counted(count, 'thread', 'threads')} with no {lack}.")


def _latest(threads: Iterable[Thread], limit: int, tally: Tally) -> Iterator[Thread]:
    """Threads with no date come last, and among equals the earlier in the source wins."""
    kept: list[tuple[float, int, Thread]] = []
    for place, thread in enumerate(threads):
        active = _last_active(thread)
        heapq.heappush(kept, (float("-inf") if active is None else active, -place, thread))
        if len(kept) > limit:
            tally.left_out["limit"] += 1
            heapq.heappop(kept)
    yield from (thread for _, _, thread in sorted(kept, key=lambda entry: -entry[1]))

"""What the digest issue compares itself with. It is kept hidden in the issue, so it needs no store."""

import json
import re
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from typing import NamedTuple, Self

from threadsift.digest import Entry
from threadsift.digest.changes import Before, Earlier, place_of

_HIDDEN = re.compile(r"^<!-- threadsift since (\[[\d\[\], ]*\]) -->", re.MULTILINE)
_WEEK = 7 * 86_400
_MOST_VOTES_KEPT = 300


class Baseline(NamedTuple):
    taken_at: int
    last_issue: int
    votes: Sequence[tuple[int, int]]  # of the issues with most, by number

    @classmethod
    def of(cls, entries: Sequence[Entry], now: int) -> Self:
        votes = {int(entry.thread.id): entry.thread.reactions or 0 for entry in entries}
        voted = sorted((pair for pair in votes.items() if pair[1]), key=lambda pair: -pair[1])
        return cls(now, max(votes, default=0), voted[:_MOST_VOTES_KEPT])

    def earlier(self, entries: Iterable[Entry]) -> Earlier:
        """For issues that are open, or were closed since."""
        votes, otherwise = dict(self.votes), 0 if len(self.votes) < _MOST_VOTES_KEPT else None
        threads = (entry.thread for entry in entries if int(entry.thread.id) <= self.last_issue)
        asks = {place_of(t.project, t.id, 0): Before(votes.get(int(t.id), otherwise), False) for t in threads}
        taken = datetime.fromtimestamp(self.taken_at, UTC)
        return Earlier(taken, taken, asks)


def baselines(body: str | None, current: Baseline) -> tuple[Baseline, Baseline]:
    """The one to compare with, and the one that succeeds it when it is a week old. So no run erases the news."""
    found = _HIDDEN.search(body or "")
    try:
        older, newer = (
            Baseline(min(at, current.taken_at), int(last), [(int(number), int(count)) for number, count in votes])
            for at, last, votes in json.loads(found[1] if found else "")
        )
    except (ValueError, TypeError):
        return current, current
    return (newer, current) if current.taken_at - newer.taken_at >= _WEEK else (older, newer)


def hidden(kept: Sequence[Baseline]) -> str:
    return f"<!-- threadsift since {json.dumps(kept, separators=(',', ':'))} -->"

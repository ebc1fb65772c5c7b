"""Reads a stand-in, and says what should have come of it."""

from dataclasses import dataclass, field

from threadsift import read
from threadsift.sources import Hints, Selection, Sync, Tally, Watcher


def filled(site):
    """Ten issues. Every third is closed, and they have 1, 2, 3, 4, 0, 1... comments."""
    for n in range(1, 11):
        comments = [f"Comment {place} on {n}" for place in range(n % 5)]
        site.open(f"Wish {n}", f"Please add thing {n}.", *comments, is_closed=n % 3 == 0)
    return site


@dataclass
class Result(Watcher):
    threads: list = field(default_factory=list)
    tally: Tally = field(default_factory=Tally)
    said: list = field(default_factory=list)
    requests: list = field(default_factory=list)

    def say(self, message):
        self.said.append(message)

    @property
    def texts(self):
        return [
            (t.id, t.title, t.body or None, t.is_closed, [c.body for c in t.comments if c.body]) for t in self.threads
        ]


def sync(site, source=None, *, refresh=False, offline=False, thread_id=None, include_private=False, **selection):
    result, before = Result(), len(site.requests)
    how = Sync(refresh=refresh, offline=offline, thread_id=thread_id, watcher=result)
    options = {"hints": Hints(include_private=include_private), "selection": Selection(**selection), "sync": how}
    result.threads = list(read(source or site.source, tally=result.tally, **options))
    result.requests = site.requests[before:]
    return result


def truth(site, state="all", since=None, limit=None):
    """What `Result.texts` should be."""
    issues = site.latest(Selection(state=state).is_closed, since.timestamp() if since else 0)
    return [
        (
            site.id_of(i.number),
            i.title,
            i.body,
            i.is_closed,
            [c.body for c in i.comments if c.body and not (c.is_private or c.is_spam)],
        )
        for i in issues
        if not (i.is_pull_request or i.is_private)
    ][:limit]

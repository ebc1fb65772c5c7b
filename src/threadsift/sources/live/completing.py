"""Fetches what the listing left out of the wanted threads: their comments, and on some trackers their text."""

from collections.abc import Iterator
from itertools import chain

from threadsift.sources.live.tracker import CommentPage, Tracker, TrackerWithFeed
from threadsift.sources.selection import seconds_of
from threadsift.sources.syncing import Watcher
from threadsift.store.mirror import Mirror
from threadsift.store.view import View

_FEW_REQUESTS = 3
_PAGES_WORTH_CATCHING_UP = 10


def complete_threads(tracker: Tracker, mirror: Mirror, view: View, watcher: Watcher, settled: int) -> None:
    is_behind = isinstance(tracker, TrackerWithFeed) and not _read_feed(tracker, mirror, view, watcher, settled)
    wanted = view.pending(or_commented=is_behind)
    for done, (pending, content) in enumerate(zip(wanted, tracker.fetch_all(wanted), strict=False), start=1):
        if content:
            mirror.complete(pending.id, content)
        else:
            mirror.remove(pending.id)
        watcher.progress(f"Threads of {tracker.label}", done, len(wanted))


def _read_feed(tracker: TrackerWithFeed, mirror: Mirror, view: View, watcher: Watcher, settled: int) -> bool:
    """False if it is so far behind that asking for each wanted thread's comments is cheaper."""
    if mirror.comments_to is None:
        mirror.note(comments_from=mirror.mark, comments_to=mirror.mark)
    if mirror.comments_to is None or not (commented := view.commented()):
        return True
    pages = _rewound(tracker, mirror, view) or tracker.feed(mirror.comments_to)
    for done, page in enumerate(pages, start=1):
        with mirror.store.transaction():
            mirror.keep_comments(page.comments)
            mirror.note(comments_to=min(page.reached, settled))
        watcher.progress(f"Pages of comments on {tracker.label}", done, done + page.pages_left)
        if page.pages_left > max(commented, _PAGES_WORTH_CATCHING_UP):
            return False
    mirror.note(comments_to=max(mirror.comments_to, mirror.mark or 0))
    mirror.settle()
    return True


def _rewound(tracker: TrackerWithFeed, mirror: Mirror, view: View) -> Iterator[CommentPage] | None:
    """The feed from the oldest incomplete thread on, if that takes fewer requests than one for each thread."""
    opened = [seconds_of(pending.thread.created_at) or 1 for pending in view.pending() if pending.thread]
    before_the_feed = [time - 1 for time in opened if time <= (mirror.comments_from or 0)]
    if len(before_the_feed) <= _FEW_REQUESTS:
        return None
    pages = tracker.feed(start := min(before_the_feed))
    if (first := next(pages)).pages_left >= len(before_the_feed):
        return None
    mirror.note(comments_from=start, comments_to=start)
    return chain([first], pages)

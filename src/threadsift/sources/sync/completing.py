"""Fetches what the listing left out of the wanted threads: their comments, and on some trackers their text."""

from collections.abc import Iterator
from itertools import chain

from threadsift.core.dates import seconds_of
from threadsift.sources.remote.tracker import CommentPage, Tracker, TrackerWithFeed
from threadsift.sources.syncing import Watcher
from threadsift.store.mirror import Mirror
from threadsift.store.rows import DAY
from threadsift.store.view import View

_FEW_REQUESTS = 3
_MOST_TRIES = 3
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


def add_links_and_team(tracker: Tracker, mirror: Mirror, view: View) -> None:
    now = tracker.http.now()
    if now - (mirror.team_at or 0) > DAY:
        mirror.keep_team(tracker.team())
        mirror.note(team_at=now)
    for links in tracker.links(view.unlinked()):
        mirror.keep_links(links, now)


def _read_feed(tracker: TrackerWithFeed, mirror: Mirror, view: View, watcher: Watcher, settled: int) -> bool:
    """False if it is so far behind that asking for each wanted thread's comments is cheaper."""
    if is_first_run := mirror.comments_to is None:
        mirror.note(comments_from=mirror.mark, comments_to=mirror.mark)
    if mirror.comments_to is None or not (commented := view.commented()):
        return True
    opened = [seconds_of(pending.thread.created_at) or 1 for pending in view.pending() if pending.thread]
    before_the_feed = sorted(time - 1 for time in opened if time <= (mirror.comments_from or 0))
    pages = _rewound(tracker, mirror, before_the_feed)
    if not pages and is_first_run and len(before_the_feed) == commented:
        return True  # each will be fetched by itself, so there is nothing to catch up on
    for done, page in enumerate(pages or tracker.feed(mirror.comments_to), start=1):
        with mirror.store.transaction():
            mirror.keep_comments(page.comments)
            mirror.note(comments_to=min(page.reached, settled))
        watcher.progress(f"Pages of comments on {tracker.label}", done, done + page.pages_left)
        if page.pages_left > max(commented, _PAGES_WORTH_CATCHING_UP):
            return False
    mirror.note(comments_to=max(mirror.comments_to, mirror.mark or 0))
    mirror.settle()
    return True


def _rewound(tracker: TrackerWithFeed, mirror: Mirror, starts: list[int]) -> Iterator[CommentPage] | None:
    """The feed from an incomplete thread's opening on, if that takes fewer requests than one for each later thread."""
    for tries in range(1, _MOST_TRIES + 1):
        if len(starts) <= _FEW_REQUESTS:
            break
        pages = tracker.feed(starts[0])
        first = next(pages)
        place, saving = _best_start(starts, first.pages_left, tracker.http.now())
        saving_here = len(starts) - first.pages_left
        if saving_here > 0 and (saving <= saving_here + _FEW_REQUESTS or tries == _MOST_TRIES):
            mirror.note(comments_from=starts[0], comments_to=starts[0])
            return chain([first], pages)
        starts = starts[place:] if saving > _FEW_REQUESTS else []
    return None


def _best_start(starts: list[int], pages: int, now: int) -> tuple[int, float]:
    """Which start saves the most requests, and how many, if the first takes `pages` and comments come evenly.

    Often a few old threads were revived among many new ones, and are best fetched one by one.
    """
    rate = pages / max(1, now - starts[0])
    savings = [len(starts) - place - rate * max(0, now - start) for place, start in enumerate(starts)]
    return savings.index(max(savings)), max(savings)

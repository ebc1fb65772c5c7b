"""Brings the store's list of a tracker's threads up to date.

A change only ever moves a thread to the top of the listing. So a stretch that was walked once need not be walked
again, provided that each run first walks the new top, in all states: that is where a thread that was closed turns up.
Each page is saved in one transaction with its walk, so a run may stop anywhere.
"""

from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise

from threadsift.sources.remote.faults import AccessError, QuotaError, TrackerError, UnreachableError
from threadsift.sources.remote.tracker import Page, Tracker
from threadsift.sources.syncing import Watcher
from threadsift.store.mirror import Mirror
from threadsift.store.rows import DAY, Walk
from threadsift.store.view import View

_IS_CLOSED = {"open": False, "closed": True}
_SLACK = 0.01  # a search index counts a few threads that were deleted


def falls_short(tracker: Tracker, view: View) -> bool:
    """Whether the listing gave too much less than the tracker's total to be taken for whole."""
    return not tracker.why_unlisted and view.unread() > _SLACK * view.listed(None)


def horizon(view: View, state: str, go_on: Callable[[Walk], Walk] = lambda walk: walk) -> int | None:
    """The time above which the wanted threads lie and are all listed. None if the walks do not get that far."""
    walks = view.walks()
    for walk in walks:
        if walk.since and (reached := go_on(walk).reached) != 0:
            return reached if view.lies_above(reached) else None
    past = {walk.state: walk for walk in walks if not walk.since}
    if "all" in past and view.lies_above(past["all"].reached):
        return past["all"].reached
    reached = go_on(past.get(state, Walk(state))).reached
    return reached if view.lies_above(reached) else None


class Listing:
    def __init__(self, tracker: Tracker, mirror: Mirror, view: View, watcher: Watcher) -> None:
        self._tracker, self._mirror, self._view, self._watcher = tracker, mirror, view, watcher
        self.settled = tracker.http.now() - tracker.lag  # any change before this is visible to this run
        self._has_paged = False
        self._is_in_order = True
        self._seen: set[str] = set()
        self._totals: dict[str, int] = {}  # as the tracker states them, of the states that this run listed to the end
        self._recount_began = 0
        self._recounted_total: int | None = None

    def update(self, state: str) -> None:
        if self._mirror.mark is None:
            self._mirror.start_over()
        elif (self._tracker.closes_quietly and state != "all") or falls_short(self._tracker, self._view):
            self._mirror.forget_walks()
        reached = self._walk_all(state)
        if self._has_paged:  # a thread that changed meanwhile has moved to the pages already read
            reached = self._walk_all(state)
        if reached is not None:
            self._mirror.sweep(self._view.window.is_closed, reached)
        while self._totals:
            listed_state, total = self._totals.popitem()
            self._mirror.note(unread=max(0, total - self._view.listed(_IS_CLOSED.get(listed_state))))

    def recount(self) -> bool:
        """Lists the open threads again once their votes are a day old: no vote or deletion moves a thread up.

        It has a walk of its own, so that one which is cut short leaves the copy whole. False if none was due.
        """
        now, oldest = self._tracker.http.now(), self._view.votes_as_of()
        if oldest is None or now - oldest <= DAY:
            return False
        state = "open" if "open" in self._tracker.listable_states else "all"
        walk = self._view.recount() or Walk(state, since=-now)
        self._recount_began = began = -walk.since
        walk = self._walk(walk)
        if self._mirror.mark is not None:  # what changed meanwhile has moved to the pages already read
            self._walk(Walk("all", since=self._mirror.mark))
        if self._recounted_total is not None and walk.reached == 0:
            unread = self._recounted_total - self._view.listed(_IS_CLOSED.get(state), since=began)
            if unread > _SLACK * self._recounted_total and not self._tracker.why_unlisted:
                self._mirror.forget_recount()  # a listing that broke off shows nothing to be gone
                return False
        self._mirror.sweep_unchecked(began, walk.reached or 0)
        return True

    def _walk_all(self, state: str) -> int | None:
        if self._mirror.mark is not None:
            self._walk(Walk("all", since=self._mirror.mark))
        return horizon(self._view, state if state in self._tracker.listable_states else "all", self._walk)

    def _walk(self, walk: Walk) -> Walk:
        """Goes on until the walk is done, or has passed all that this run wants."""
        if self._view.lies_above(walk.reached):
            return walk
        cursor, page = self._resumed(walk)
        followed = set[str]()
        while True:
            walk = self._save(walk, cursor, page)
            if page.next is None or self._view.lies_above(walk.reached):
                return walk
            self._tracker.http.visit(page.next, followed)
            if page.items:  # a server may ignore the cursor
                self._tracker.http.visit(" ".join(["page of", *(item.id for item in page.items)]), followed)
            following = self._page(walk, page.next)
            if page.total is not None and following.total is not None and following.total < page.total:
                # Pages that count rows: one has left, so another has slipped onto the page before.
                self._save(walk, cursor, replace(self._page(walk, cursor), next=page.next))
            cursor, page = page.next, following

    def _resumed(self, walk: Walk) -> tuple[str | None, Page]:
        """The page that was read last, if it still joins up with what was seen. Or else the first."""
        if walk.cursor and walk.reached:
            try:
                page = self._page(walk, walk.cursor)
                if page.times and max(page.times) >= walk.reached:
                    return walk.cursor, page
            except (AccessError, QuotaError, UnreachableError):
                raise
            except TrackerError:
                pass  # cursors expire
        return None, self._page(walk, None)

    def _page(self, walk: Walk, cursor: str | None) -> Page:
        self._has_paged |= cursor is not None
        return self._tracker.page(walk.state, walk.since if walk.since > 0 else None, cursor)

    def _save(self, walk: Walk, cursor: str | None, page: Page) -> Walk:
        times, mirror = page.times, self._mirror
        # A search index that lags puts the odd row out of place. More than that, and the server ignores the order.
        self._is_in_order &= 4 * sum(above < below for above, below in pairwise(times)) <= len(times)
        if page.next is None or (self._is_in_order and times and times[-1] <= walk.since):
            walk = replace(walk, reached=0, cursor=None)
        elif not self._is_in_order:
            walk = replace(walk, reached=None, cursor=None)
        elif times and times[-1] <= (walk.reached or times[-1]):
            walk = replace(walk, reached=times[-1], cursor=cursor)
        if page.next is None and walk.since < 0:
            self._recounted_total = page.total
        elif page.next is None and not walk.since:
            self._totals[walk.state] = page.total or self._tracker.total(walk.state) or 0
        now = max(self._tracker.http.now(), self._recount_began)  # the clocks of a service's machines may differ
        with mirror.store.transaction():
            for item in page.items:
                mirror.keep(item, now)
            if page.team:
                mirror.keep_team(page.team)
            if times and walk.since >= 0:
                mirror.note(mark=max(mirror.mark or 0, min(max(times), self.settled)))
            mirror.save_walk(walk)
        self._seen.update(item.id for item in page.items)
        self._watcher.progress(f"Listing {self._tracker.label}", len(self._seen), page.total)
        return walk

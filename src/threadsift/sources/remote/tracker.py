"""What a connector offers to the sync."""

import re
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

from threadsift.core.threads import Thread
from threadsift.sources.reading import Tally
from threadsift.sources.remote.faults import MissingError
from threadsift.sources.remote.http import Http
from threadsift.store.rows import Comment, Content, Listed, Pending
from threadsift.store.trackers import Identity, Name


class Fit(IntEnum):
    """How sure it is that an address is this service's."""

    POSSIBLE = 1
    BY_PATH = 2
    BY_HOST = 3


@dataclass(frozen=True)
class Page:
    items: Sequence[Listed]
    next: str | None
    total: int | None = None
    team: Collection[str] = ()  # whom its rows show to be on the team

    @property
    def times(self) -> list[int]:
        return [item.updated for item in self.items if item.updated and not item.is_pinned]


@dataclass(frozen=True)
class CommentPage:
    comments: Sequence[Comment]
    reached: int  # every comment changed before this has been given
    pages_left: int  # may be a guess


class Tracker(ABC):
    """One project on one service. Making it sends no request, and none of its methods writes."""

    id_pattern = r"\d+"
    lag = 120  # the seconds that a change may take to show in a listing
    listable_states: tuple[str, ...] = ("open", "closed")
    closes_quietly = False  # closing a thread does not move it up the listing
    used_parameters: tuple[str, ...] = ()  # of the address's query
    marks_private = True  # some threads or comments, so that a copy with those is kept apart
    why_unlisted: str | None = None  # set where its totals also count threads that no listing shows

    def __init__(self, http: Http, name: Name, label: str, thread_id: str | None, fit: Fit) -> None:
        self.http, self.name, self.label, self.thread_id, self.fit = http, name, label, thread_id, fit
        self.include_private = False
        self.remark: str | None = None  # on what else there is to read
        self._first_root = http.root

    @abstractmethod
    def identify(self) -> Identity:
        """Asks whether the project exists, and takes on its current name. Comes before all else."""

    @abstractmethod
    def page(self, state: str, since: int | None, cursor: str | None) -> Page:
        """A page of the listing, in which the latest change comes first. It may go on beyond `since`."""

    @abstractmethod
    def one(self, thread_id: str) -> Listed: ...

    @abstractmethod
    def fetch(self, pending: Pending) -> Content:
        """The whole thread."""

    def fetch_all(self, wanted: Sequence[Pending]) -> Iterator[Content | None]:
        """None for a thread that has gone since it was listed."""
        for pending in wanted:
            try:
                yield self.fetch(pending)
            except MissingError:
                yield None

    def total(self, state: str) -> int | None:
        """How many rows the listing should have, where its pages do not say."""
        return None

    def links(self, thread_ids: Sequence[str]) -> Iterator[dict[str, dict[str, str]]]:
        """In batches, each thread's fields that neither the listing nor `fetch` gives."""
        return iter(())

    def team(self) -> Collection[str]:
        """People whose posts may not show that they are on the team."""
        return ()

    def tally(self) -> Tally:
        return Tally(include_private=self.include_private)

    def id_in(self, text: str) -> str | None:
        found = re.fullmatch(rf"(?:.*#)?({self.id_pattern})", text.strip(), re.IGNORECASE | re.ASCII)
        return found[1].upper() if found else None

    def missing(self, what: str) -> MissingError:
        login = self.http.login
        hidden = f"{login.name} may not see it." if login.token else f"it is private. {login.advice}"
        return MissingError(f"{self.http.host} has no {what}. Either the name is wrong, or {hidden}")

    def key_for(self, *parts: Any) -> str:
        """A token may show threads that an anonymous listing passed over, so the two are kept apart."""
        return " ".join(map(str, [self._first_root, *parts, "signed in" if self.http.login.token else "anonymous"]))


class TrackerWithFeed(Tracker):
    """One that can also list the comments of all its threads at once."""

    @abstractmethod
    def feed(self, since: int) -> Iterator[CommentPage]:
        """The comments written or edited since then, oldest first. There is at least one page."""


def content_of(thread: Thread | None, tally: Tally) -> Content:
    return Content(thread, {reason.name: count for reason, count in tally.skipped.items() if count})

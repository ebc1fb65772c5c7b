"""What is new, up, delivered or declined since an earlier digest.

Dates decide wherever there are any, so that what a newer model finds in old threads does not pass for news.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import TYPE_CHECKING, Any, NamedTuple

from threadsift.core.dates import moment
from threadsift.core.labels import Outcome
from threadsift.core.threads import Part, Post
from threadsift.digest.asks.members import Member
from threadsift.digest.entries import Entry

if TYPE_CHECKING:
    from threadsift.digest.results import Request

LISTS = "new", "delivered", "declined", "closed"

Place = tuple[str, str, int]
"""A post: its project, its thread's id, and its part."""


class Before(NamedTuple):
    """What the earlier digest said of an ask. None is unknown."""

    votes: int | None = None
    is_closed: bool | None = None
    outcome: str | None = None  # empty if it had none


@dataclass(frozen=True, slots=True)
class Earlier:
    newest_post: datetime | None
    newest_thread: datetime | None
    asks: Mapping[Place, Before] = field(default_factory=dict)
    voices: frozenset[Place] = frozenset()
    is_whole: bool = True  # no filter hid any of its requests


class Gain(NamedTuple):
    request: "Request"
    people: int
    votes: int


@dataclass(frozen=True, slots=True)
class Changes:
    since: datetime | None
    new: "tuple[Request, ...]" = ()
    up: tuple[Gain, ...] = ()  # the greatest first
    delivered: "tuple[Request, ...]" = ()
    declined: "tuple[Request, ...]" = ()
    closed: "tuple[Request, ...]" = ()  # in any other way
    older: int = 0  # requests that the earlier digest did not list, though they are not known to be new
    gone: int = 0  # its open threads that are not in the sources any more

    def narrowed(self, is_wanted: "Callable[[Request], bool]") -> "Changes":
        lists: dict[str, Any] = {name: tuple(filter(is_wanted, getattr(self, name))) for name in LISTS}
        return replace(self, **lists, up=tuple(gain for gain in self.up if is_wanted(gain.request)))


def place_of(project: str | None, thread_id: str, part: Part) -> Place:
    return (project or "").casefold(), thread_id, 0 if part == "title" else part


def changes_since(earlier: Earlier, requests: "Iterable[Request]", entries: Iterable[Entry]) -> Changes:
    found: dict[str, list[Request]] = {name: [] for name in LISTS}
    gains, older = [], 0
    for request in requests:
        befores = [earlier.asks.get(_place(member.entry, member.part)) for member in request.members]
        fresh = [
            member
            for member, before in zip(request.members, befores, strict=True)
            if not before and _is_after(member.post, earlier.newest_thread, earlier)
        ]
        ending = _ending(request, befores[0] or Before(), earlier, is_new=request.lead in fresh)
        if len(fresh) == len(request.members):
            found["new"].append(request)
        else:
            older += not any(befores)
            gain = Gain(request, _people_gained(request, fresh, earlier), sum(_votes_gained(request, fresh, earlier)))
            gains += [gain] if not ending and (gain.people or gain.votes > 0) else []
        if ending:
            found[ending].append(request)
    here = {_place(entry, 0) for entry in entries}
    gone = {(*place[:2], 0) for place, before in earlier.asks.items() if before.is_closed is False} - here
    gains.sort(key=lambda gain: -gain.people - gain.votes)
    lists = {name: tuple(own) for name, own in found.items()}
    return Changes(earlier.newest_post, **lists, up=tuple(gains), older=older, gone=len(gone))


def _place(entry: Entry, part: Part) -> Place:
    return place_of(entry.thread.project, entry.thread.id, part)


def _is_after(post: Post, newest: datetime | None, earlier: Earlier) -> bool:
    """For a post that the earlier digest does not hold."""
    written = moment(post.created_at)
    return written > newest if written and newest and written != newest else earlier.is_whole


def _people_gained(request: "Request", fresh: list[Member], earlier: Earlier) -> int:
    voices = (voice for voice in request.demand.voices if _place(voice.entry, voice.part) not in earlier.voices)
    posts = [member.post for member in fresh]
    posts += [voice.post for voice in voices if _is_after(voice.post, earlier.newest_post, earlier)]
    return min(len({post.author or id(post) for post in posts}), request.demand.people - 1)


def _votes_gained(request: "Request", fresh: list[Member], earlier: Earlier) -> Iterator[int]:
    for place, member in {_place(member.entry, member.part): member for member in request.members}.items():
        had = 0 if member in fresh else earlier.asks.get(place, Before()).votes
        if had is not None and member.post.reactions is not None:
            yield member.post.reactions - had


def _ending(request: "Request", before: Before, earlier: Earlier, *, is_new: bool) -> str | None:
    def is_since(written: str | None) -> bool:
        return bool((date := moment(written)) and earlier.newest_post and date > earlier.newest_post)

    lead, status = request.lead, request.card.status
    closed_since = before.is_closed is None and is_since(lead.entry.thread.closed_at)
    has_closed = request.is_closed and (is_new or before.is_closed is False or closed_since)
    if request.outcome in (Outcome.DELIVERED, Outcome.DECLINED):
        is_undated = not (earlier.newest_post and status and moment(status.created_at))
        was_other = before.outcome not in (None, request.outcome)
        is_said_since = status is not None and is_since(status.created_at) and before.outcome != request.outcome
        if has_closed or is_said_since or (was_other and is_undated):
            return str(request.outcome)
    return "closed" if has_closed else None

"""What goes into the store and comes out of it."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any

from threadsift.core.labels import Markup
from threadsift.core.threads import Post, Thread

DAY = 86_400  # how old votes may get

_POST_KEYS = [field.name for field in fields(Post) if field.name != "url"]
_NOT_PACKED = "url", "project", "source", "comments", "sentences"
_THREAD_KEYS = [field.name for field in fields(Thread) if field.name not in _NOT_PACKED]


@dataclass(frozen=True)
class Comment:
    thread_id: str
    id: int
    post: Post | None  # None for spam, which the tracker counts all the same


@dataclass(frozen=True)
class Content:
    thread: Thread | None  # None for a pull request or a private thread, or where the listing has no text
    skipped: Mapping[str, int] = field(default_factory=dict)
    comments: Sequence[Comment] | None = None  # in place of the thread's own, where they also arrive one by one


@dataclass(frozen=True, kw_only=True)
class Listed:
    """A thread as its tracker's listing has it."""

    id: str
    updated: int | None
    is_closed: bool | None
    stamp: str  # differs whenever the rest must be fetched again
    content: Content
    pending: Mapping[str, Any] | None = None  # what the rest is fetched by; None if the content is whole
    comment_count: int | None = None
    votes: int | None = None  # where the listing has these, and no text
    is_pinned: bool = False  # and so stands outside the order by time


@dataclass(frozen=True)
class Pending:
    """A thread that is listed, but not whole."""

    id: str
    thread: Thread | None
    details: Mapping[str, Any]


@dataclass(frozen=True)
class Walk:
    """A way down a listing from the latest change, and how far it got."""

    state: str
    since: int = 0  # where it ends. A recount goes to the bottom, and keeps here when it began, as a negative
    reached: int | None = None  # it has seen every thread changed after this; 0 once it is done
    cursor: str | None = None  # of the page that it read last


@dataclass(frozen=True)
class Window:
    """Which of a tracker's threads a run wants."""

    is_closed: bool | None = None
    since: int | None = None
    limit: int | None = None


# The store's own records need none of the checks in `records`, which would take most of a second run's reading.
def packed(post: Post) -> str:
    keys = _THREAD_KEYS if isinstance(post, Thread) else _POST_KEYS
    return json.dumps({key: value for key in keys if (value := getattr(post, key)) is not None}, separators=(",", ":"))


def unpacked_post(record: str, url: str | None) -> Post:
    return Post(**json.loads(record), url=url)


def unpacked_thread(
    record: str, project: str | None, url: str | None, comments: tuple[Post, ...] = (), links: str = "{}"
) -> Thread:
    values = json.loads(record) | json.loads(links)
    values["markup"] = Markup(values["markup"])
    for key in values.keys() & {"labels", "components"}:
        values[key] = tuple(values[key])
    return Thread(**values, project=project, url=url, comments=comments)

"""What a caller says about live sources. Light, since every run imports it."""

import logging
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from typing import TypeVar

from threadsift.core.progress import Total

_Item = TypeVar("_Item")
_URL = re.compile(r"https?://|(?:www\.)?(?:github|gitlab)\.com/|git@[\w.-]+:", re.IGNORECASE)
REPOSITORY = re.compile(
    r"[A-Za-z0-9][\w-]*/(?!\.\.?(?:/|$))[\w.-]+(?:/(?:issues|discussions)(?:/\d+)?|#\d+)?/?", re.ASCII
)
# A mistyped path is not sent to GitHub. A repository with such a name can be given by its URL.
_FILE_NAME = re.compile(r".*\.(?:jsonl?|ndjson|[ct]sv|xlsx?|ods|xml|html?|mbox|eml|md|txt|gz|zip)", re.IGNORECASE)


class Watcher:
    """Hears how a run is going. This one logs what it is told, and shows no progress."""

    def say(self, message: str) -> None:
        logging.getLogger("threadsift").warning(message)

    def note(self, message: str) -> None:
        """Of what went as it should."""
        logging.getLogger("threadsift").info(message)

    def fell_short(self) -> None:
        """A live source was read only in part. It has been told how."""

    def syncing(self) -> AbstractContextManager["Watcher"]:
        """Around the sync of live sources. Gives the watcher of that part."""
        return nullcontext(self)

    def counting(self, items: Iterable[_Item], task: str, total: Total) -> Iterator[_Item]:
        """Passes on the steps of a task that may be long."""
        return iter(items)

    def progress(self, task: str, done: int, total: int | None) -> None:
        pass


@dataclass(frozen=True, kw_only=True)
class Sync:
    """How to read live sources."""

    refresh: bool = False  # fetch everything again, and drop what is gone
    offline: bool = False  # read what is stored
    one_thread: bool = False  # fetch only the thread that the source, or else `thread_id`, names
    thread_id: str | None = None
    watcher: Watcher = field(default_factory=Watcher)


def is_live(source: str | os.PathLike[str]) -> bool:
    """A tracker's URL, or `owner/repo`. A path that exists wins."""
    if not isinstance(source, str) or os.path.lexists(source):
        return False
    return bool(_URL.match(source) or (REPOSITORY.fullmatch(source) and not _FILE_NAME.fullmatch(source)))

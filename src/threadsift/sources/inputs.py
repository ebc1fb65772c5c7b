"""The sources of a job with the options that every job takes, read with an account of what was found."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import KW_ONLY, dataclass, field
from datetime import UTC, date, datetime, timedelta
from functools import cached_property
from typing import TypedDict

from threadsift.core.dates import moment
from threadsift.core.errors import ThreadsiftError
from threadsift.core.threads import Thread
from threadsift.sources.reading import DateOrder, Hints, Tally, source_name
from threadsift.sources.selection import Selection, State
from threadsift.sources.syncing import Sync, Watcher, is_live

Source = str | os.PathLike[str]

_MOST_WARNINGS = 10
_SPAN = re.compile(r"(\d{1,6}) ?([a-z]+?)s?(?: ago)?")
_HOURS = {
    "h": 1,
    "hour": 1,
    "d": 24,
    "day": 24,
    "w": 168,
    "week": 168,
    "mo": 720,
    "month": 720,
    "y": 8760,
    "year": 8760,
}


class SourceOptions(TypedDict, total=False):
    """The keywords of `Inputs`, for the calls that pass them on."""

    state: State
    since: date | str | None
    limit: int | None
    refresh: bool
    offline: bool
    title_column: str | None
    body_column: str | None
    columns: Mapping[str, str | Sequence[str]] | None
    date_order: DateOrder | None
    encoding: str | None
    include_private: bool
    cache: bool
    watcher: Watcher


@dataclass(frozen=True)
class Inputs:
    sources: Sequence[Source]
    _: KW_ONLY
    state: State = "all"
    since: date | str | None = None
    limit: int | None = None
    refresh: bool = False
    offline: bool = False
    title_column: str | None = None
    body_column: str | None = None
    columns: Mapping[str, str | Sequence[str]] | None = None
    date_order: DateOrder | None = None
    encoding: str | None = None
    include_private: bool = False
    cache: bool = True
    watcher: Watcher = field(default_factory=Watcher)

    def __post_init__(self) -> None:
        if not self.sources or not all(isinstance(source, str | os.PathLike) for source in self.sources):
            raise TypeError("Give one or more sources, each a path, a tracker's URL or owner/repo.")
        if self.refresh and self.offline:
            raise ValueError("refresh fetches everything, and offline nothing. Give one of the two.")

    @property
    def names(self) -> str:
        return ", ".join(map(source_name, self.sources))

    @property
    def has_live(self) -> bool:
        return any(map(is_live, self.sources))

    @cached_property  # so that "7d" is one moment all through a job
    def selection(self) -> Selection:
        since = self.since if self.since is None or isinstance(self.since, datetime) else moment_meant(str(self.since))
        return Selection(state=self.state, since=since, limit=self.limit)

    def hints(self, *, labels_first: bool = False) -> Hints:
        return Hints(
            title_column=self.title_column,
            body_column=self.body_column,
            columns=dict(self.columns or {}),
            date_order=self.date_order,
            encoding=self.encoding,
            include_private=self.include_private,
            labels_first=labels_first,
        )

    def threads(
        self,
        tally: Tally | None = None,
        *,
        labels_first: bool = False,
        one_thread: bool = False,
        thread_id: str | None = None,
    ) -> Iterator[Thread]:
        """Live sources are synced before this returns, so that the sync's bar is gone when the caller shows its own.

        Ends by telling the watcher what was read and skipped. To find no thread at all is an error.
        """
        # On first use, so that `--help` does not wait for the parsers.
        from threadsift.sources.gathering import read_sources

        tally = tally or Tally()
        with self.watcher.syncing() if self.has_live else nullcontext(self.watcher) as watcher:
            sync = Sync(
                refresh=self.refresh, offline=self.offline, one_thread=one_thread, thread_id=thread_id, watcher=watcher
            )
            threads = read_sources(self.sources, self.hints(labels_first=labels_first), tally, self.selection, sync)
        return self._with_account(threads, tally)

    def named(self, wanted: str | None) -> list[Thread]:
        """The threads with that id or URL (projects can share an id), or the only thread."""
        matches: list[Thread] = []
        first_ids: list[str] = []
        for thread in self.threads(one_thread=True, thread_id=wanted):
            if len(first_ids) < 3:
                first_ids.append(thread.id)
            if wanted in (None, thread.id, thread.url, f"#{thread.id}", f"{thread.project}#{thread.id}"):
                matches.append(thread)
            if wanted is None and len(matches) > 1:
                raise ThreadsiftError(f"{self.names} has several threads. Add the id of one, such as {first_ids[0]}.")
        if not matches:
            raise ThreadsiftError(f"{self.names} has no thread {wanted}. Its ids begin: {', '.join(first_ids)}.")
        return matches

    def _with_account(self, threads: Iterator[Thread], tally: Tally) -> Iterator[Thread]:
        try:
            yield from threads
        except ThreadsiftError:
            if tally.threads:  # the warnings are about what has been written
                self._say_warnings(tally)
            raise
        self._say_warnings(tally)
        empty = [f"{name} is empty: it holds no threads." for name in tally.empty_sources]
        if not tally.threads:
            if empty and not tally.skips() and not tally.remarks():
                raise ThreadsiftError(" ".join(empty))
            found = f"found no threads in {self.names}; skipped {tally.skips() or 'nothing'}."
            raise ThreadsiftError(" ".join([found, *tally.remarks()]))
        for message in empty:
            self.watcher.say(message)
        (self.watcher.say if tally.gaps else self.watcher.note)(tally.summary())
        if tally.gaps:
            self.watcher.fell_short()

    def _say_warnings(self, tally: Tally) -> None:
        for message in tally.warnings[:_MOST_WARNINGS]:
            self.watcher.say(message)
        if (more := len(tally.warnings) - _MOST_WARNINGS) > 0:
            self.watcher.say(f"and {more:,} more warnings. Name a file alone to see its own.")


def period_meant(period: str | timedelta) -> timedelta:
    span = period if isinstance(period, timedelta) else _span(period.strip().lower())
    if not (span and timedelta(hours=1) <= span <= timedelta(days=3650)):
        raise ValueError(f"{str(period)!r} is not a period from an hour to ten years, such as 7d, 2w, 6mo or 1y")
    return span


def _span(spelled: str) -> timedelta | None:
    span = _SPAN.fullmatch(spelled)
    return timedelta(hours=int(span[1]) * _HOURS[span[2]]) if span and span[2] in _HOURS else None


def moment_meant(text: str) -> datetime:
    """A date, or a span such as "7d" that ends now."""
    from threadsift.sources.parsing.dates import USUAL_ORDERS, readings

    now, spelled = datetime.now(UTC), text.strip().lower()
    if (span := _span(spelled)) is not None:
        return now - min(span, timedelta(seconds=now.timestamp()))
    if re.fullmatch(r"\d{4}(?:-\d\d)?", spelled):  # a year or a month, from its start
        spelled = f"{spelled}-01-01"[:10]
    dates = {date for order, date in readings(spelled.upper()).items() if order in (None, *USUAL_ORDERS)}
    if len(dates) > 1:
        raise ValueError(f"{text!r} can mean {' or '.join(sorted(dates))}. Write it in that form")
    if not dates:
        raise ValueError(f"{text!r} is neither a date such as 2025-03-31 nor a span: 12h, 7d, 2w, 6mo or 1y")
    return moment(dates.pop()) or now

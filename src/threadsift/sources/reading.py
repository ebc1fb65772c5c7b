"""What the readers of one run share: the user's hints, the counts, and the threads that are still in pieces."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from enum import Enum, IntEnum
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, Protocol, TypeVar

from threadsift.core.errors import TEXT_FAULTS, SourceError, fault
from threadsift.core.plurals import counted
from threadsift.core.records import RecordError
from threadsift.core.threads import Analysis, Thread
from threadsift.sources.spelling import folded

DateOrder = Literal["dmy", "mdy", "ymd"]

COLUMN_FIELDS = (
    "title", "body", "id", "project", "author", "url", "status", "resolution", "type", "labels", "components",
    "milestone", "duplicate_of", "pull_request", "votes", "rating", "created", "updated", "closed", "comment", "reply",
    "comment_author", "comment_date", "comment_votes", "private", "private_note", "unused",
)  # fmt: skip
_MOST_LAYOUTS = 3


class NotAnExportError(SourceError):
    """A file holds nothing that we know as threads. In a folder, it is passed over with a warning."""


@dataclass(frozen=True, kw_only=True)
class Hints:
    """What the user says about files that do not say it themselves."""

    title_column: str | None = None
    body_column: str | None = None
    columns: Mapping[str, str | Sequence[str]] = field(default_factory=dict, hash=False)  # by field; "" for none
    date_order: DateOrder | None = None
    encoding: str | None = None
    include_private: bool = False  # read what the source marks hidden, confidential or restricted
    labels_first: bool = False  # of a thread's copies, a corrected or labelled one beats a newer one

    def __post_init__(self) -> None:
        if unknown := [word for word in self.columns if word not in COLUMN_FIELDS]:
            raise ValueError(f"{unknown[0]!r} is no field. The fields are: {', '.join(COLUMN_FIELDS)}")

    @cached_property
    def named_columns(self) -> dict[str, Sequence[str]]:
        texts = {word: name for word, name in (("title", self.title_column), ("body", self.body_column)) if name}
        return {word: [name] if isinstance(name, str) else name for word, name in {**texts, **self.columns}.items()}

    @cached_property
    def folded_names(self) -> set[str]:
        return {folded(name) for names in self.named_columns.values() for name in names if name}


class Standing(IntEnum):
    """How sure it is that a file or a sheet holds threads."""

    GUESSED = 0  # any text, or a table with no known name
    THIN = 1  # descriptions, and nothing that posts have
    SURE = 2


class Skip(Enum):
    """Why something was left out, in the singular and the plural."""

    PULL_REQUEST = "pull request", "pull requests"
    SYSTEM_NOTE = "system note", "system notes"
    PRIVATE_THREAD = "private thread", "private threads"
    PRIVATE = "private comment", "private comments"
    HIDDEN = "hidden sheet, row or column", "hidden sheets, rows or columns"
    RESTRICTED = "restricted comment's text", "restricted comments' texts"
    SPAM = "comment hidden as spam", "comments hidden as spam"
    DELETED = "deleted post", "deleted posts"
    OTHER_EVENT = "event about no thread", "events about no thread"
    STRAY_COMMENT = "comment without its thread", "comments without their thread"
    STORE_REPLY = "reply to a review", "replies to reviews"
    NO_TEXT = "row with no text", "rows with no text"
    EMPTY = "post with no text", "posts with no text"
    FOOTER = "footer", "footers"
    OTHER_RECORD = "record that is no thread", "records that are no threads"
    BAD_RECORD = "bad record", "bad records"
    REPEAT = "repeat", "repeats"
    SHEET = "sheet", "sheets"
    FILE = "file", "files"


@dataclass
class Tally:
    """What a run read, and what it did not."""

    threads: int = 0
    comments: int = 0
    files: int = 0
    share_read: float = 0  # of all there is to read, where that can be told
    skipped: Counter[Skip] = field(default_factory=Counter)
    absent_comments: int = 0  # the source counts them, but does not hold them
    left_out: Counter[str] = field(default_factory=Counter)  # by filter: state, since, limit
    has_unlisted: bool = False  # the filters spared a tracker from listing all its threads
    gaps: list[str] = field(default_factory=list)  # a sentence for each sync that did not finish
    votes_as_of: datetime | None = None  # when the oldest votes of live sources' open threads were read
    empty_sources: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    layouts: dict[str, str] = field(default_factory=dict)  # by table, which column became what
    outdated: dict[tuple[str | None, str], Analysis] = field(default_factory=dict)  # corrected, but a newer copy came
    vector_files: list[Path] = field(default_factory=list)  # those that lie beside the shards that were read
    include_private: bool = False
    private_threads: set[tuple[str | None, str | None]] = field(default_factory=set, repr=False)  # by id and title

    def expected_threads(self) -> int | None:
        return round(self.threads / self.share_read) if self.share_read else None

    def skip(self, reason: Skip) -> None:
        self.skipped[reason] += 1

    def withholds(self, reason: Skip, count: int = 1) -> bool:
        """Whether to leave out something that its source marks private. If so, it is counted."""
        if not self.include_private:
            self.skipped[reason] += count
        return not self.include_private

    def withholds_thread(self, identifier: str | None, title: str | None) -> bool:
        """It is remembered, since another export may have a copy from before it was made private."""
        if not self.include_private:
            self.private_threads.add((identifier, title))
        return self.withholds(Skip.PRIVATE_THREAD)

    def expect_comments(self, stated: int | None, present: int) -> None:
        self.absent_comments += max(0, (stated or 0) - present)

    def skips(self) -> str:
        return ", ".join(counted(self.skipped[why], *why.value) for why in Skip if self.skipped[why])

    def remarks(self) -> list[str]:
        """Sentences on what the filters left out, and on what is not synced."""
        counts = [f"{count:,} by --{name}" for name in ("state", "since", "limit") if (count := self.left_out[name])]
        filtered = [f"Left out {', '.join(counts)}."] if counts else []
        unlisted = ["The tracker may have more outside the filters."] if self.has_unlisted else []
        has_private = any(self.skipped[why] for why in (Skip.PRIVATE_THREAD, Skip.PRIVATE, Skip.HIDDEN))
        private = ["--include-private reads what is private or hidden."] * (has_private and not self.include_private)
        return private + filtered + unlisted + self.gaps

    def summary(self) -> str:
        threads, comments = counted(self.threads, "thread"), counted(self.comments, "comment")
        files = f" from {self.files:,} files" if self.files > 1 else ""
        line = f"read {threads} and {comments}{files}; skipped {self.skips() or 'nothing'}."
        if self.absent_comments > 0:
            line += f" The export lacks {counted(self.absent_comments, 'comment', 'comments')} that the tracker has."
        tables = {account: name for name, account in reversed(self.layouts.items())}
        columns = [f"Columns{f' of {name}' * (len(tables) > 1)}: {said}." for said, name in reversed(tables.items())]
        return " ".join([line, *self.remarks(), *columns[:_MOST_LAYOUTS]])


class Collector(Protocol):
    """Gathers the pieces of threads, which may lie in several files, such as the mails of a list."""

    def threads(self, tally: Tally) -> Iterator[Thread]: ...


_Collector = TypeVar("_Collector", bound=Collector)


@dataclass
class Run:
    hints: Hints
    tally: Tally
    is_one_file: bool = True
    streams: bool = True  # until a reader finds that a thread's parts or copies may lie further on
    pieces: int = 0  # how often a collector was asked for
    collectors: dict[type, Any] = field(default_factory=dict)
    reading: "Origin | None" = None  # the file or folder that the user named
    collected_from: dict[type, "Origin | None"] = field(default_factory=dict)  # the source of its first piece

    def __post_init__(self) -> None:
        self.tally.include_private = self.hints.include_private

    def collector(self, kind: type[_Collector]) -> _Collector:
        self.pieces += 1
        if kind not in self.collectors:
            self.collected_from[kind] = self.reading
            self.collectors[kind] = kind()
        found: _Collector = self.collectors[kind]
        return found


@dataclass(frozen=True)
class Origin:
    """The file being read."""

    name: str  # as messages give it
    path: Path | None  # None for standard input
    short_name: str  # its path within the folder that the user named, or else its own name
    run: Run
    sheet: str | None = None
    standing: list[Standing] = field(default_factory=list, compare=False)  # a reader with doubts adds them
    occurrences: Counter[str] = field(default_factory=Counter, compare=False)  # of the ids made for nameless rows

    @property
    def file_name(self) -> str | None:
        """None for a live tracker."""
        return self.short_name if self.path or self.short_name != self.name else None

    @property
    def suffix(self) -> str:
        return Path(self.short_name.lower().removesuffix(".gz")).suffix

    def error(self, line: int, problem: str) -> SourceError:
        return SourceError(f"{self.name}, line {line}: {problem}")

    @contextmanager
    def translating(self, number: int, unit: str = "line") -> Iterator[None]:
        """Around the work on one record, so that a mistake of ours skips that record alone."""
        try:
            yield
        except RecordError:
            raise
        except TEXT_FAULTS as error:
            self.run.tally.skip(Skip.BAD_RECORD)
            self.warn(f"skipped the record on {unit} {number}: {fault(error)}")

    def warn(self, problem: str) -> None:
        if (warning := f"{self.name}: {problem}") not in self.run.tally.warnings[-2:]:
            self.run.tally.warnings.append(warning)


def source_name(source: str | os.PathLike[str]) -> str:
    """As messages give it. A URL goes without the parts that may hold a password or a key."""
    if url := re.match(r"([a-z][\w+.-]+://)(?:[^/]*@|[^/:]*:(?!\d+/).*@)?([^?#]*)", os.fspath(source), re.IGNORECASE):
        return url[1] + url[2]
    return "standard input" if source == "-" else os.fspath(source)

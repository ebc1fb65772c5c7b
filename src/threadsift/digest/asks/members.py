"""One place where something was asked for: a whole thread, or a few sentences in one."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from enum import StrEnum

from threadsift.core.dates import moment
from threadsift.core.labels import InfoType, Kind
from threadsift.core.threads import Part, Post
from threadsift.digest.entries import Entry, Line
from threadsift.digest.quotes import Quote

_LONGEST_OPENING = 120


class Origin(StrEnum):
    """All but the first are buried: no filter on the tracker's labels finds them."""

    THREAD = "thread"
    MISLABELLED = "mislabelled"  # a request that the tracker calls a bug or a question
    COMMENT = "comment"
    FEEDBACK = "feedback"  # a sentence of an opening post or a review that is about something else


@dataclass(frozen=True, slots=True, eq=False)
class Member:
    entry: Entry = field(repr=False)
    origin: Origin
    score: float  # how surely it is a request
    ask: Quote | None = None  # the sentences that stand in for a title, in a comment or in untitled feedback
    label: str | None = None  # the tracker's, if `MISLABELLED`
    similarity: float = 1.0  # to the first member of its request
    called_duplicate: Quote | None = None  # the comment that put it in its request, if its words did not

    @classmethod
    def of(cls, entry: Entry) -> "Member":
        """The thread as a whole."""
        return cls(entry, Origin.THREAD, entry.score(Kind.FEATURE))

    @property
    def is_the_thread(self) -> bool:
        """Whether the thread's comments and outcome are about it."""
        return self.origin in (Origin.THREAD, Origin.MISLABELLED)

    @property
    def content(self) -> Hashable:
        """Stands for what it says, as part of a key in the cache."""
        ask = self.ask and (self.ask.part, self.ask.start, self.ask.text, *(item.text for item in self.ask.items))
        return self.entry.content, self.is_the_thread, ask

    @property
    def part(self) -> Part:
        return self.ask.part if self.ask else 0

    @property
    def post(self) -> Post:
        """Who asked, and when."""
        return self.entry.post(self.part)

    @property
    def url(self) -> str | None:
        return self.post.url or self.entry.thread.url

    @property
    def title(self) -> str:
        if self.ask:
            return self.ask.text
        return self.entry.title or _stand_in_title(self.entry) or "(no title)"

    @property
    def is_closed(self) -> bool | None:
        """None where the source does not say. Closing a thread settles nothing about a side request in it."""
        is_aside = self.origin is Origin.COMMENT or (self.origin is Origin.FEEDBACK and self.entry.title)
        return None if is_aside else self.entry.thread.is_closed

    @property
    def votes(self) -> int | None:
        """Those on a titled thread are for its title."""
        return None if self.origin is Origin.FEEDBACK and self.entry.title else self.post.reactions

    def lines(self) -> list[Line]:
        """The sentences of its post."""
        return self.entry.own_lines(self.part)


def _stand_in_title(entry: Entry) -> str:
    """Of a bug, the sentence that says what goes wrong. A thread that was not judged has no sentences, only text."""
    if entry.thread.abstained:
        return _opening_words(entry.thread.body or "")
    if entry.kind == Kind.BUG:
        faults = (line for line in entry.own_lines() if line.info_type == InfoType.OBSERVED_BUG_BEHAVIOR)
        if fault := max(faults, key=lambda line: line.type_score, default=None):
            return fault.text
    return next((line.text for line in entry.lines if not line.is_template), "")


def _opening_words(body: str) -> str:
    words = " ".join(body[:_LONGEST_OPENING].split())
    return words + "…" * (len(body) > _LONGEST_OPENING)


def precedence(member: Member) -> tuple[object, ...]:
    """Who leads a request: a whole thread, an open one, no duplicate, the most supported, the oldest."""
    created = moment(member.post.created_at)
    return (
        not member.is_the_thread,
        bool(member.is_closed),
        bool(member.entry.thread.duplicate_of),
        -(member.post.reactions or 0),
        -len(member.entry.thread.comments),
        created.timestamp() if created else float("inf"),
    )

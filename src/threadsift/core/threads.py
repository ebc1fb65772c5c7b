"""The frozen data types that every layer passes around."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Self

from threadsift.core.labels import InfoType, Kind, Markup, Role

Part = Literal["title"] | int
"""Where a text stands in its thread: "title", 0 for the body, 1 and up for the comments."""

OPENING_PARTS: tuple[Part, ...] = ("title", 0)

CLOSED_STATES = {"closed", "resolved", "done", "merged"}


@dataclass(frozen=True, kw_only=True, slots=True)
class Post:
    """A comment, or what an opening post has in common with one."""

    body: str | None = None
    author: str | None = None
    author_association: str | None = None
    is_bot: bool | None = None
    created_at: str | None = None
    url: str | None = None
    reactions: int | None = None


@dataclass(frozen=True, kw_only=True, slots=True)
class Sentence:
    """A labelled span. `start` and `end` count code points in its part's text."""

    part: Part
    start: int
    end: int
    text: str | None = None
    role: Role | None = None
    info_type: InfoType | None = None
    scores: Mapping[str, Mapping[str, float]] = field(default_factory=dict, hash=False)


@dataclass(frozen=True, kw_only=True, slots=True)
class Thread(Post):
    """An issue or discussion: the opening post and its comments, with any labels it came with."""

    id: str
    title: str | None = None
    markup: Markup = Markup.MARKDOWN
    project: str | None = None
    state: str | None = None
    state_reason: str | None = None
    updated_at: str | None = None
    closed_at: str | None = None
    labels: tuple[str, ...] | None = None
    components: tuple[str, ...] | None = None
    issue_type: str | None = None  # or a discussion's category
    milestone: str | None = None  # or fix version
    duplicate_of: str | None = None  # the id of the original, in the same project
    pull_request: str | None = None  # the address or reference of a linked one
    source: str | None = field(default=None, compare=False)  # the name of the file it came from; never written
    comments: tuple[Post, ...] = ()
    kind: Kind | None = None
    sentences: Sequence[Sentence] = ()

    @classmethod
    def from_dict(cls, record: Mapping[str, Any]) -> Self:
        """From the thread format. What `Analysis.to_dict` gave comes back as an `Analysis`."""
        from threadsift.core.records import RecordError, from_record  # which imports this module

        if not isinstance(thread := from_record(record), cls):
            raise RecordError('an analysis needs a "model", and a "kind" or "abstained"')
        return thread

    def to_dict(self) -> dict[str, Any]:
        """In the thread format, as plain JSON values that share nothing with the thread."""
        from threadsift.core.records import to_record

        record: dict[str, Any] = json.loads(json.dumps(to_record(self)))
        return record

    def text_of(self, part: Part) -> str:
        """The text that a sentence's offsets count in."""
        if part == "title":
            return self.title or ""
        posts = (self,) if part == 0 else self.comments[part - 1 : part]
        return "".join(post.body or "" for post in posts)

    def text_of_sentence(self, sentence: Sentence) -> str:
        """As a person reads it. A sentence that a person added may have only its offsets."""
        return sentence.text or " ".join(self.text_of(sentence.part)[sentence.start : sentence.end].split())

    @property
    def is_closed(self) -> bool | None:
        """None where the source does not say."""
        if self.state:
            return self.state in CLOSED_STATES
        return True if self.closed_at else None


@dataclass(frozen=True, kw_only=True, slots=True)
class Analysis(Thread):
    """A thread as a model judged it, or with the reason why it would not."""

    model: str
    scores: Mapping[str, float] = field(default_factory=dict, hash=False)
    abstained: str | None = None
    language: str | None = None  # of the opening post, as an ISO 639 code
    outcome_scores: Mapping[str, float] = field(default_factory=dict, hash=False)  # of each `Outcome`, and of "none"

    @property
    def is_requirement(self) -> bool | None:
        return None if self.kind is None else self.kind == Kind.FEATURE

"""A thread as the digest holds it: whole, but with four numbers for each sentence in place of its twenty scores."""

import sys
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from threadsift.core.dates import moment
from threadsift.core.labels import InfoType, Kind, Role
from threadsift.core.threads import Analysis, Part, Post, Sentence
from threadsift.text.templates import without_prefix


@dataclass(frozen=True, slots=True)
class Line:
    """A labelled sentence. `start` and `end` count code points in its part's text, and scores run from 0 to 1."""

    part: Part
    start: int
    end: int
    text: str
    role: Role | None
    info_type: InfoType | None
    role_score: float
    type_score: float
    ask_score: float  # the mean of `intent` and `expected_behavior`, so that the two heads check each other
    reason_score: float  # likewise, of `benefit` or `drawback`, and `motivation`
    is_template: bool = False


@dataclass(frozen=True, slots=True, eq=False)
class Entry:
    """An entry equals only itself, so it can be a key. Its thread's id cannot: projects and sources share ids."""

    thread: Analysis  # with no `sentences`
    lines: tuple[Line, ...]  # in reading order

    @classmethod
    def of(cls, analysis: Analysis) -> "Entry":
        # A corrected file can hold sentences in any order, and some of a comment that was deleted.
        sentences = [s for s in analysis.sentences if s.part == "title" or s.part <= len(analysis.comments)]
        sentences.sort(key=lambda s: _order(s.part, s.start))
        return cls(replace(analysis, sentences=()), tuple(_line(analysis, sentence) for sentence in sentences))

    @property
    def kind(self) -> Kind | None:
        return self.thread.kind

    @property
    def project(self) -> str:
        """Threads are compared only where this is equal."""
        return (self.thread.project or "").casefold()

    @property
    def title(self) -> str:
        """Less a tag such as "[Feature]". Empty for untitled feedback."""
        title = " ".join((self.thread.title or "").split())
        return without_prefix(title) or title

    @property
    def created(self) -> datetime | None:
        return moment(self.thread.created_at)

    def score(self, kind: Kind | None) -> float:
        return _as_corrected(self.thread.scores, self.kind).get(kind or "", 0.0)

    def post(self, part: Part) -> Post:
        return self.thread if part == "title" or part == 0 else self.thread.comments[part - 1]

    def place(self, part: Part, offset: int) -> int:
        """In `lines`, that of the first sentence to start at or after the offset."""
        return bisect_left(self.lines, _order(part, offset), key=lambda line: _order(line.part, line.start))

    def own_lines(self, part: Part = 0) -> list[Line]:
        """The sentences of one part, less template text."""
        lines = self.lines[self.place(part, 0) : self.place(part, sys.maxsize)]
        return [line for line in lines if not line.is_template]

    def comment_lines(self) -> dict[int, list[Line]]:
        by_part: dict[int, list[Line]] = {}
        for line in self.lines:
            if line.part != "title" and line.part > 0:
                by_part.setdefault(line.part, []).append(line)
        return by_part


def _order(part: Part, offset: int) -> tuple[int, int]:
    return -1 if part == "title" else part, offset


def _line(analysis: Analysis, sentence: Sentence) -> Line:
    roles = _as_corrected(sentence.scores.get("role", {}), sentence.role)
    types = _as_corrected(sentence.scores.get("info_type", {}), sentence.info_type)
    role_is_corrected, type_is_corrected = len(roles) == 1 < len(types), len(types) == 1 < len(roles)

    def agreed(wanted_roles: Sequence[Role], wanted_type: InfoType) -> float:
        by_role, by_type = sum(roles.get(role, 0.0) for role in wanted_roles), types.get(wanted_type, 0.0)
        if role_is_corrected or not types:
            return by_role
        return by_type if type_is_corrected or not roles else (by_role + by_type) / 2

    return Line(
        part=sentence.part,
        start=sentence.start,
        end=sentence.end,
        text=analysis.text_of_sentence(sentence),
        role=sentence.role,
        info_type=sentence.info_type,
        role_score=roles.get(sentence.role or "", 0.0),
        type_score=types.get(sentence.info_type or "", 0.0),
        ask_score=agreed([Role.INTENT], InfoType.EXPECTED_BEHAVIOR),
        reason_score=agreed([Role.BENEFIT, Role.DRAWBACK], InfoType.MOTIVATION),
    )


def _as_corrected(scores: Mapping[str, float], label: str | None) -> Mapping[str, float]:
    """A label that the scores do not favour was set by a person, and is certain."""
    if label and label in scores and scores[label] == max(scores.values()):
        return scores
    return {label: 1.0} if label else {}

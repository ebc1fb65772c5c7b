"""A thread as the digest holds it: whole, but with only those scores of each sentence that it uses."""

import sys
import weakref
from bisect import bisect_left
from collections import deque
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from itertools import takewhile
from statistics import fmean
from typing import NamedTuple

from threadsift.core.corrections import is_predicted
from threadsift.core.dates import moment
from threadsift.core.labels import CardLine, InfoType, Kind, Role
from threadsift.core.threads import OPENING_PARTS, Analysis, Part, Post, Sentence
from threadsift.core.tracker_labels import stated_kind
from threadsift.digest.thresholds import Thresholds, bundled_thresholds
from threadsift.model.findings import SentenceTable
from threadsift.model.language import UNDETERMINED
from threadsift.text.templates import without_prefix

_MOST_WITH_LINES = 4000
_with_lines: "deque[weakref.ref[Entry]]" = deque()
_PLACES = {name: place for place, name in enumerate(CardLine)}
# By task, the labels that stand for each line: for a person's edits, and for a sentence with no card scores.
_STANDS_FOR: dict[str, dict[CardLine, tuple[str, ...]]] = {
    "role": {CardLine.ASK: (Role.INTENT,), CardLine.REASON: (Role.BENEFIT, Role.DRAWBACK)},
    "info_type": {
        CardLine.ASK: (InfoType.EXPECTED_BEHAVIOR,),
        CardLine.REASON: (InfoType.MOTIVATION,),
        CardLine.VOICE: (InfoType.MOTIVATION,),
        CardLine.STATUS: (InfoType.TASK_PROGRESS, InfoType.ACTION_ON_ISSUE),
        CardLine.WORKAROUND: (InfoType.WORKAROUND,),
        CardLine.BURIED: (InfoType.NEW_ISSUE_OR_REQUEST,),
        CardLine.OFFER: (InfoType.CONTRIBUTION,),
    },
}


class Line(NamedTuple):
    """A labelled sentence. `start` and `end` count code points in its part's text, and scores run from 0 to 1."""

    part: Part
    start: int
    end: int
    text: str
    role: Role | None
    info_type: InfoType | None
    role_score: float
    type_score: float
    card_scores: tuple[float, ...]  # in the order of `CardLine`
    is_template: bool = False

    def score(self, name: CardLine) -> float:
        return self.card_scores[_PLACES[name]]

    @property
    def ask_score(self) -> float:
        return self.score(CardLine.ASK)

    @property
    def reason_score(self) -> float:
        return self.score(CardLine.REASON)


@dataclass(frozen=True, eq=False)
class Entry:
    """An entry equals only itself, so it can be a key. Its thread's id cannot: projects and sources share ids.

    Lines are made when they are asked for, and only the latest few thousand entries keep theirs.
    """

    thread: Analysis  # with no `sentences`, and the kind that the digest takes it for
    _rows: SentenceTable | tuple[Line, ...] = field(repr=False)
    thresholds: Thresholds = field(default_factory=bundled_thresholds, repr=False)
    template_starts: frozenset[int] = frozenset()  # of the body's sentences that are template text

    @classmethod
    def of(cls, analysis: Analysis, thresholds: Thresholds | None = None) -> "Entry":
        given, thresholds = analysis.sentences, thresholds or bundled_thresholds()
        language = UNDETERMINED if analysis.abstained else analysis.language
        thread = _with_final_kind(replace(analysis, sentences=(), language=language), thresholds)
        if isinstance(given, SentenceTable) and given.findings.best_lines:
            return cls(thread, given, thresholds)
        # A corrected file can hold sentences in any order, and some of a comment that was deleted.
        sentences = [s for s in given if s.part == "title" or s.part <= len(analysis.comments)]
        sentences.sort(key=lambda s: _order(s.part, s.start))
        return cls(thread, tuple(_line(analysis, sentence) for sentence in sentences), thresholds)

    @cached_property
    def opening_lines(self) -> tuple[Line, ...]:
        """Of the title and the body."""
        _keep_lines_of(self)
        if isinstance(rows := self._rows, SentenceTable):
            lines = _lines_in(rows, range(rows.findings.opening_length))
        else:
            lines = tuple(takewhile(lambda line: line.part in OPENING_PARTS, rows))
        starts = self.template_starts
        return tuple(n._replace(is_template=True) if n.start in starts and n.part == 0 else n for n in lines)

    @cached_property
    def lines(self) -> tuple[Line, ...]:
        """In reading order."""
        rows, opening = self._rows, self.opening_lines
        if isinstance(rows, SentenceTable):
            return opening + _lines_in(rows, range(len(opening), len(rows)))
        return opening + rows[len(opening) :]

    @property
    def came_analyzed(self) -> bool:
        """Whether its lines are a file's, and not this run's."""
        return not isinstance(self._rows, SentenceTable) and bool(self._rows)

    @property
    def content(self) -> Hashable:
        """Stands for its text and its lines, as part of a key in the cache."""
        if isinstance(self._rows, SentenceTable) and self._rows.key:
            return self._rows.key, *sorted(self.template_starts)
        return self.thread.title, self.thread.body, self.thread.language, repr(self.lines)

    def body_sentences(self) -> list[tuple[int, str]]:
        """Their starts and texts, which are quicker to get than their lines."""
        if isinstance(table := self._rows, SentenceTable):
            parts, starts, _ = table.spans(rows := range(table.findings.opening_length))
            return list(zip(starts, table.texts(rows), strict=True))[parts.count("title") :]
        return [(line.start, line.text) for line in self.opening_lines if line.part == 0]

    def may_have(self, name: CardLine) -> bool:
        """False where it is known, without making the lines, that none scores enough to be such a one."""
        if isinstance(self._rows, SentenceTable):
            return bool(self._rows.findings.best_lines[_PLACES[name]] >= getattr(self.thresholds, name))
        return True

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
        return self.thread.scores.get(kind or "", 0.0)

    def post(self, part: Part) -> Post:
        return self.thread if part == "title" or part == 0 else self.thread.comments[part - 1]

    def place(self, part: Part, offset: int) -> int:
        """In `lines`, that of the first sentence to start at or after the offset."""
        return bisect_left(self.lines_up_to(part), _order(part, offset), key=lambda line: _order(line.part, line.start))

    def lines_up_to(self, part: Part) -> tuple[Line, ...]:
        """The first of `lines`, at least to the end of that part."""
        return self.opening_lines if part in OPENING_PARTS else self.lines

    def own_lines(self, part: Part = 0) -> list[Line]:
        """The sentences of one part, less template text."""
        if part in OPENING_PARTS:
            return [line for line in self.opening_lines if line.part == part and not line.is_template]
        return list(self.lines[self.place(part, 0) : self.place(part, sys.maxsize)])


def _keep_lines_of(entry: Entry) -> None:
    """Lines take several times the memory of their table."""
    _with_lines.append(weakref.ref(entry))
    if len(_with_lines) > _MOST_WITH_LINES and (oldest := _with_lines.popleft()()):
        for name in "lines", "opening_lines":
            vars(oldest).pop(name, None)


def _with_final_kind(thread: Analysis, thresholds: Thresholds) -> Analysis:
    """A person's edit is certain. Failing one, so is the tracker's word that it is a request."""
    if thread.kind and (thread.scores == {thread.kind: 1.0} or not is_predicted(thread.kind, thread.scores)):
        return replace(thread, scores={thread.kind: 1.0})
    if stated_kind(thread) is Kind.FEATURE and (thread.kind or thread.title):
        return replace(thread, kind=Kind.FEATURE, scores={Kind.FEATURE: 1.0}, abstained=None)
    if thread.model == thresholds.model and thread.scores.get(Kind.FEATURE, 0.0) >= thresholds.request:
        return replace(thread, kind=Kind.FEATURE)
    return thread


def _order(part: Part, offset: int) -> tuple[int, int]:
    return -1 if part == "title" else part, offset


def _lines_in(table: SentenceTable, rows: range) -> tuple[Line, ...]:
    if not rows:
        return ()
    (roles, role_scores), (types, type_scores) = table.best("role", rows), table.best("info_type", rows)
    scores = role_scores, type_scores, map(tuple, table.scores("card", rows))
    return tuple(map(Line, *table.spans(rows), table.texts(rows), roles, types, *scores))


def _line(analysis: Analysis, sentence: Sentence) -> Line:
    labels = {"role": sentence.role, "info_type": sentence.info_type}
    scores = {task: _as_corrected(sentence.scores.get(task, {}), label) for task, label in labels.items()}
    edited = [task for task in labels if scores[task] != sentence.scores.get(task, {})]
    learned = sentence.scores.get("card", {})
    is_as_learned = learned and not edited

    def card_score(name: CardLine) -> float:
        def by(tasks: Iterable[str]) -> list[float]:
            telling = (task for task in tasks if name in _STANDS_FOR[task])
            return [sum(scores[task].get(label, 0.0) for label in _STANDS_FOR[task][name]) for task in telling]

        # No type tells a "+1" from other talk, so none that a person gives takes its voice away.
        if edited and name is not CardLine.VOICE and (by_a_person := by(edited)):
            return max(by_a_person)
        return learned.get(name, 0.0) if learned else fmean(by(filter(scores.get, scores)) or [0.0])

    return Line(
        part=sentence.part,
        start=sentence.start,
        end=sentence.end,
        text=analysis.text_of_sentence(sentence),
        role=sentence.role,
        info_type=sentence.info_type,
        role_score=scores["role"].get(sentence.role or "", 0.0),
        type_score=scores["info_type"].get(sentence.info_type or "", 0.0),
        card_scores=tuple([learned.get(n, 0.0) for n in _PLACES] if is_as_learned else map(card_score, _PLACES)),
    )


def _as_corrected(scores: Mapping[str, float], label: str | None) -> Mapping[str, float]:
    """A label that the scores do not favour was set by a person, and is certain."""
    if label and is_predicted(label, scores):
        return scores
    return {label: 1.0} if label else {}

"""A thread as the digest holds it: whole, but with only those scores of each sentence that it uses."""

import sys
from bisect import bisect_left
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from statistics import fmean

from threadsift.core.corrections import is_predicted
from threadsift.core.dates import moment
from threadsift.core.labels import CardLine, InfoType, Kind, Role
from threadsift.core.threads import Analysis, Part, Post, Sentence
from threadsift.core.tracker_labels import stated_kind
from threadsift.digest.thresholds import Thresholds, bundled_thresholds
from threadsift.text.templates import without_prefix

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


@dataclass(frozen=True, slots=True, eq=False)
class Entry:
    """An entry equals only itself, so it can be a key. Its thread's id cannot: projects and sources share ids."""

    thread: Analysis  # with no `sentences`, and the kind that the digest takes it for
    lines: tuple[Line, ...]  # in reading order
    thresholds: Thresholds = field(default_factory=bundled_thresholds, repr=False)

    @classmethod
    def of(cls, analysis: Analysis, thresholds: Thresholds | None = None) -> "Entry":
        # A corrected file can hold sentences in any order, and some of a comment that was deleted.
        sentences = [s for s in analysis.sentences if s.part == "title" or s.part <= len(analysis.comments)]
        sentences.sort(key=lambda s: _order(s.part, s.start))
        lines = tuple(_line(analysis, sentence) for sentence in sentences)
        thresholds = thresholds or bundled_thresholds()
        return cls(_with_final_kind(replace(analysis, sentences=()), thresholds), lines, thresholds)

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
        return bisect_left(self.lines, _order(part, offset), key=lambda line: _order(line.part, line.start))

    def own_lines(self, part: Part = 0) -> list[Line]:
        """The sentences of one part, less template text."""
        lines = self.lines[self.place(part, 0) : self.place(part, sys.maxsize)]
        return [line for line in lines if not line.is_template]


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


def _line(analysis: Analysis, sentence: Sentence) -> Line:
    labels = {"role": sentence.role, "info_type": sentence.info_type}
    scores = {task: _as_corrected(sentence.scores.get(task, {}), label) for task, label in labels.items()}
    edited = [task for task in labels if scores[task] != sentence.scores.get(task, {})]
    learned = sentence.scores.get("card")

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
        card_scores=tuple(map(card_score, _PLACES)),
    )


def _as_corrected(scores: Mapping[str, float], label: str | None) -> Mapping[str, float]:
    """A label that the scores do not favour was set by a person, and is certain."""
    if label and is_predicted(label, scores):
        return scores
    return {label: 1.0} if label else {}

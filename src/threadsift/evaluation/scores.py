"""Compares predicted labels with right ones. A span that no sentence overlaps, or an abstention, is a miss."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean

from threadsift.core.labels import LABELS, Kind
from threadsift.core.overlap import best_overlaps
from threadsift.core.threads import Part, Thread

MISSED = "missed"


@dataclass(frozen=True)
class ClassScores:
    precision: float
    recall: float
    f1: float
    count: int  # of right labels


@dataclass(frozen=True)
class Confusion:
    """How often each right label got each answer."""

    labels: Sequence[str]
    counts: Counter[tuple[str, str]] = field(default_factory=Counter)

    @property
    def answers(self) -> list[str]:
        return [*self.labels, MISSED]

    @property
    def accuracy(self) -> float:
        return _ratio(sum(self.counts[label, label] for label in self.labels), self.counts.total())

    @property
    def missed(self) -> int:
        return sum(self.counts[label, MISSED] for label in self.labels)

    @property
    def by_class(self) -> dict[str, ClassScores]:
        """For each label that is right somewhere, or was given somewhere."""
        scores = {}
        for label in self.labels:
            hits = self.counts[label, label]
            right = sum(self.counts[label, answer] for answer in self.answers)
            given = sum(self.counts[other, label] for other in self.labels)
            if right or given:
                f1 = _ratio(2 * hits, right + given)
                scores[label] = ClassScores(_ratio(hits, given), _ratio(hits, right), f1, right)
        return scores

    @property
    def macro_f1(self) -> float:
        """Over the labels that are right somewhere. Else one "question" in a tracker without any costs a third."""
        return fmean([scores.f1 for scores in self.by_class.values() if scores.count] or [0])

    @property
    def weighted_f1(self) -> float:
        return _ratio(sum(scores.f1 * scores.count for scores in self.by_class.values()), self.counts.total())


def evaluate(judged: Iterable[tuple[Thread, Thread]], known: Mapping[str, Sequence[str]]) -> dict[str, Confusion]:
    """Takes each labelled thread with a model's analysis of it, and the labels that the model knows.

    Gives the tasks that both have. For a model that tells only requests from the rest, every other kind is "other".
    """
    confusions = {task: Confusion(labels) for task, labels in LABELS.items() if known[task]}
    is_binary = list(known["kind"]) == [Kind.FEATURE, Kind.OTHER]
    for right, predicted in judged:
        for task, label, answer in label_pairs(right, predicted):
            if task == "kind" and is_binary and label != Kind.FEATURE:
                label = Kind.OTHER
            if task in confusions:
                confusions[task].counts[label, answer] += 1
    return {task: confusion for task, confusion in confusions.items() if confusion.counts}


def label_pairs(right: Thread, predicted: Thread) -> Iterator[tuple[str, str, str]]:
    """The task, the right label and the answer. Roles count in the body alone: a title is nearly always intent."""
    if right.kind:
        yield "kind", right.kind, predicted.kind or MISSED
    for span, answer in zip(right.sentences, best_overlaps(predicted.sentences, _spans(right)), strict=True):
        if span.role and span.part == 0:
            yield "role", span.role, (answer and answer.role) or MISSED
        if span.info_type:
            yield "info_type", span.info_type, (answer and answer.info_type) or MISSED


def _spans(thread: Thread) -> Iterator[tuple[Part, int, int]]:
    return ((sentence.part, sentence.start, sentence.end) for sentence in thread.sentences)


def _ratio(part: float, whole: float) -> float:
    return part / whole if whole else 0.0

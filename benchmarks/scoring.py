"""Pairs right labels with predicted ones. A span that no sentence overlaps, or an abstention, is a miss."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from sklearn.metrics import accuracy_score, f1_score

from threadsift import Kind, Role, Sentence, Thread
from threadsift.text.templates import without_prefix
from threadsift.training.examples import best_overlap

MISSED = "missed"
Pairs = list[tuple[str, str]]


def without_title_prefix(thread: Thread) -> Thread:
    title = without_prefix(thread.title or "")
    cut = len(thread.title or "") - len(title)
    sentences = [
        replace(span, start=max(0, span.start - cut), end=max(0, span.end - cut)) if span.part == "title" else span
        for span in thread.sentences
    ]
    return replace(thread, title=title, sentences=tuple(sentences))


def kinds(right: Sequence[Thread], predicted: Sequence[Thread]) -> Pairs:
    return [
        (thread.kind, answer.kind or MISSED) for thread, answer in zip(right, predicted, strict=True) if thread.kind
    ]


def roles(right: Sequence[Thread], predicted: Sequence[Thread]) -> Pairs:
    """On the opening post's body, not its title."""
    return [
        (span.role, (answer and answer.role) or MISSED)
        for span, answer in _aligned(right, predicted)
        if span.role and span.part == 0
    ]


def coarse_roles(right: Sequence[Thread], predicted: Sequence[Thread]) -> Pairs:
    """Shi et al. count current behavior as explanation."""
    pairs = roles(right, predicted)
    return [(role, Role.EXPLANATION if answer == Role.CURRENT_BEHAVIOR else answer) for role, answer in pairs]


def info_types(right: Sequence[Thread], predicted: Sequence[Thread]) -> Pairs:
    pairs = _aligned(right, predicted)
    return [(span.info_type, (answer and answer.info_type) or MISSED) for span, answer in pairs if span.info_type]


def requirement_f1(pairs: Pairs) -> float:
    """An abstention counts as the wrong answer, whichever that is."""
    right = [kind == Kind.FEATURE for kind, _ in pairs]
    said = [kind != Kind.FEATURE if answer == MISSED else answer == Kind.FEATURE for kind, answer in pairs]
    return float(f1_score(right, said))


def accuracy(pairs: Pairs) -> float:
    return float(accuracy_score(*zip(*pairs, strict=True)))


def weighted_f1(pairs: Pairs) -> float:
    return float(f1_score(*zip(*pairs, strict=True), average="weighted", zero_division=0))


def _aligned(right: Sequence[Thread], predicted: Sequence[Thread]) -> Iterator[tuple[Sentence, Sentence | None]]:
    for thread, answer in zip(right, predicted, strict=True):
        for span in thread.sentences:
            yield span, best_overlap(answer.sentences, span.part, span.start, span.end)

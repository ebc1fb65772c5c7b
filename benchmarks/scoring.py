"""The model card's measures, on the pairs of labels that `threadsift evaluate` counts."""

from collections.abc import Sequence
from dataclasses import replace

from sklearn.metrics import accuracy_score, f1_score

from threadsift import Kind, Role, Thread
from threadsift.evaluation import MISSED, label_pairs
from threadsift.text.templates import without_prefix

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
    return _pairs("kind", right, predicted)


def roles(right: Sequence[Thread], predicted: Sequence[Thread]) -> Pairs:
    return _pairs("role", right, predicted)


def coarse_roles(right: Sequence[Thread], predicted: Sequence[Thread]) -> Pairs:
    """Shi et al. count current behavior as explanation."""
    pairs = roles(right, predicted)
    return [(role, Role.EXPLANATION if answer == Role.CURRENT_BEHAVIOR else answer) for role, answer in pairs]


def info_types(right: Sequence[Thread], predicted: Sequence[Thread]) -> Pairs:
    return _pairs("info_type", right, predicted)


def requirement_f1(pairs: Pairs) -> float:
    """An abstention counts as the wrong answer, whichever that is."""
    right = [kind == Kind.FEATURE for kind, _ in pairs]
    said = [kind != Kind.FEATURE if answer == MISSED else answer == Kind.FEATURE for kind, answer in pairs]
    return float(f1_score(right, said))


def accuracy(pairs: Pairs) -> float:
    return float(accuracy_score(*zip(*pairs, strict=True)))


def weighted_f1(pairs: Pairs) -> float:
    return float(f1_score(*zip(*pairs, strict=True), average="weighted", zero_division=0))


def _pairs(task: str, right: Sequence[Thread], predicted: Sequence[Thread]) -> Pairs:
    threads = zip(right, predicted, strict=True)
    return [(label, answer) for pair in threads for of, label, answer in label_pairs(*pair) if of == task]

"""The model card's measures, on the pairs of labels that `threadsift evaluate` counts."""

import random
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import chain
from typing import TypeVar

import numpy as np

from threadsift import Analysis, InfoType, Kind, Role, Thread
from threadsift.evaluation.scores import MISSED, Confusion, label_pairs
from threadsift.text.templates import without_prefix

Pairs = list[tuple[str, str]]
_Item = TypeVar("_Item")

_RESAMPLES = 1000
_BINS = 10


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


def kind_confidences(right: Sequence[Thread], predicted: Sequence[Analysis]) -> list[tuple[float, bool]]:
    """For each thread that was judged, the score of its kind, and whether that kind is right."""
    threads = zip(right, predicted, strict=True)
    return [(ours.scores[ours.kind], ours.kind == thread.kind) for thread, ours in threads if ours.kind]


def requirement_f1(pairs: Pairs) -> float:
    """An abstention counts as the wrong answer, whichever that is."""
    answered = [(kind, Kind.FEATURE if answer == MISSED and kind != Kind.FEATURE else answer) for kind, answer in pairs]
    return confusion(answered).by_class[Kind.FEATURE].f1


def workaround_f1(pairs: Pairs) -> float:
    return confusion(pairs).by_class[InfoType.WORKAROUND].f1


def accuracy(pairs: Pairs) -> float:
    return confusion(pairs).accuracy


def weighted_f1(pairs: Pairs) -> float:
    return confusion(pairs).weighted_f1


def calibration_error(confidences: Sequence[tuple[float, bool]]) -> float:
    """The gap between score and accuracy in ten bins of equal width, weighted by their sizes."""
    scores, is_right = np.array(confidences).T
    bins = (scores * _BINS).astype(int).clip(max=_BINS - 1)
    return float(np.abs(np.bincount(bins, weights=scores - is_right)).sum() / len(scores))


def confusion(pairs: Pairs) -> Confusion:
    counts = Counter(pairs)
    return Confusion(sorted(set(chain.from_iterable(counts)) - {MISSED}), counts)


def interval(by_thread: Sequence[Sequence[_Item]], score: Callable[[list[_Item]], float]) -> tuple[float, float]:
    """The middle 95% of the scores when whole threads are drawn again, since a thread's sentences go together."""
    rng = random.Random(0)
    draws = (rng.choices(by_thread, k=len(by_thread)) for _ in range(_RESAMPLES))
    low, high = np.quantile([score(list(chain.from_iterable(draw))) for draw in draws], [0.025, 0.975])
    return float(low), float(high)


def _pairs(task: str, right: Sequence[Thread], predicted: Sequence[Thread]) -> Pairs:
    threads = zip(right, predicted, strict=True)
    return [(label, answer) for pair in threads for of, label, answer in label_pairs(*pair) if of == task]

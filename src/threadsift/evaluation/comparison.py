"""Whether a new model is better than the old on the same threads, and how sure that is. No PyTorch here."""

import random
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from statistics import fmean

from threadsift.core.labels import LABELS
from threadsift.core.threads import Thread
from threadsift.evaluation.scores import Confusion, evaluate

_DRAWS = 400
_CHANCE = 0.05


MEASURES: dict[str, tuple[str, Callable[[Confusion], float]]] = {
    "kind": ("macro F1", lambda confusion: confusion.macro_f1),
    "role": ("accuracy", lambda confusion: confusion.accuracy),
    "info_type": ("weighted F1", lambda confusion: confusion.weighted_f1),
}


class Verdict(StrEnum):
    BETTER = "better"
    UNCLEAR = "higher, but it may be chance"
    ONE_SIDED = "higher, but the threads have only one label"
    NO_BETTER = "no better"
    WORSE = "worse"


@dataclass(frozen=True)
class Change:
    before: Confusion
    after: Confusion
    verdict: Verdict


def compare(right: Sequence[Thread], before: Sequence[Thread], after: Sequence[Thread]) -> dict[str, Change]:
    """For each task that has labels. The threads are drawn again and again to see how far a gain is luck."""
    old, new = ([evaluate([pair], LABELS) for pair in zip(right, side, strict=True)] for side in (before, after))
    changes = {}
    for task in LABELS:
        if threads := [(a[task], b[task]) for a, b in zip(old, new, strict=True) if task in a]:
            changes[task] = Change(*_totals(threads), _verdict(threads, MEASURES[task][1]))
    return changes


def unchanged(before: Sequence[Thread], after: Sequence[Thread]) -> Mapping[str, float]:
    """For each task, the share of the old model's answers that the new one gives too."""
    return {task: found.accuracy for task, found in evaluate(zip(before, after, strict=True), LABELS).items()}


def _verdict(threads: Sequence[tuple[Confusion, Confusion]], measure: Callable[[Confusion], float]) -> Verdict:
    def gain(drawn: Sequence[tuple[Confusion, Confusion]]) -> float:
        before, after = _totals(drawn)
        return measure(after) - measure(before)

    rng = random.Random(0)
    gains = [gain(rng.choices(threads, k=len(threads))) for _ in range(_DRAWS)]
    # A sign test could not reach the same certainty with fewer threads.
    is_enough = 0.5 ** len(threads) < _CHANCE
    if gain(threads) > 0:
        # There, to give that label to everything would be perfect.
        if len({label for old, _ in threads for label, _ in old.counts}) == 1:
            return Verdict.ONE_SIDED
        return Verdict.BETTER if is_enough and fmean(each <= 0 for each in gains) < _CHANCE else Verdict.UNCLEAR
    return Verdict.WORSE if is_enough and fmean(each >= 0 for each in gains) < _CHANCE else Verdict.NO_BETTER


def _totals(threads: Sequence[tuple[Confusion, Confusion]]) -> tuple[Confusion, Confusion]:
    before, after = (Confusion(threads[0][0].labels, Counter()) for _ in range(2))
    for old, new in threads:
        before.counts.update(old.counts)
        after.counts.update(new.counts)
    return before, after

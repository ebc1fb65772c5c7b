"""The competition's score, which is the mean over the repositories of macro F1, and its bootstrap interval."""

import numpy as np
from numpy.typing import NDArray

from benchmarks.nlbse.issues import KINDS
from benchmarks.papers.folds import Table

_DRAWS = 10_000


def confusions(rows: Table, column: str) -> dict[str, NDArray[np.int64]]:
    """By repository, how often each right label (the row) got each answer."""
    counts = {row["repository"]: np.zeros((len(KINDS), len(KINDS)), dtype=np.int64) for row in rows}
    places = {str(kind): place for place, kind in enumerate(KINDS)}
    for row in rows:
        counts[row["repository"]][places[row["label"]], places[row[column]]] += 1
    return counts


def by_repository(rows: Table, column: str) -> dict[str, float]:
    return {repository: float(_macro_f1(counts)) for repository, counts in confusions(rows, column).items()}


def interval(rows: Table, column: str) -> tuple[float, float]:
    """95%. Threads are drawn within each repository and label, as the test set was."""
    rng = np.random.default_rng(0)
    drawn = [
        # Drawing threads with replacement is drawing their answers from a multinomial.
        np.stack([rng.multinomial(row.sum(), row / max(row.sum(), 1), _DRAWS) for row in counts], axis=1)
        for counts in confusions(rows, column).values()
    ]
    low, high = np.percentile(_macro_f1(np.stack(drawn)).mean(axis=0), [2.5, 97.5])
    return float(low), float(high)


def _macro_f1(counts: NDArray[np.int64]) -> NDArray[np.float64]:
    hits = counts.diagonal(axis1=-2, axis2=-1)
    return np.asarray((2 * hits / np.maximum(counts.sum(axis=-1) + counts.sum(axis=-2), 1)).mean(axis=-1))

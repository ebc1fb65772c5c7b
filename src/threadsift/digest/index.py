"""TF-IDF cosine over an inverted index. A search costs about the same however many documents there are."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from threadsift.digest.documents import FAMILY_MASK, FAMILY_SHARES, Document, terms_of, word_term

Places = NDArray[np.intp]
Scores = NDArray[np.float64]

# As if this many unrelated threads stood beside them: among three threads, a word that two share is still rare.
_UNSEEN_DOCUMENTS = 100
_RARITY_POWER = 0.85
_WEIGHT_OF_UNSHARED = 0.5  # a typo or a variable's name says little about how far apart two threads are
_MOST_POSTINGS_READ = 30_000


class Index:
    """Documents are named by their place. The `background` is never found: it only shows which words are common."""

    def __init__(self, documents: Sequence[Document], background: Iterable[Document] = ()) -> None:
        rows = list(map(terms_of, documents))
        hashes = [*(row.hashes for row in rows), *(terms_of(document).hashes for document in background)]
        self._vocabulary, spread = np.unique(np.concatenate([np.empty(0, np.uint32), *hashes]), return_counts=True)
        self._highest_rarity = float(np.log((len(hashes) + _UNSEEN_DOCUMENTS) / 1.5) ** _RARITY_POWER)
        self._rarity = (np.log((len(hashes) + _UNSEEN_DOCUMENTS) / (spread + 0.5)) ** _RARITY_POWER).astype(np.float32)
        del hashes

        row_terms, row_weights = [np.empty(0, np.int32)], [np.empty(0, np.float32)]
        rows.reverse()
        while rows:  # each is freed as its successor is made
            row = rows.pop()
            terms = np.searchsorted(self._vocabulary, row.hashes)
            is_shared = spread[terms] > 1
            weights = row.weights * self._rarity[terms] * np.where(is_shared, 1, _WEIGHT_OF_UNSHARED)
            row_terms.append(terms[is_shared].astype(np.int32))
            row_weights.append(_normalized(weights, row.hashes & FAMILY_MASK)[is_shared])
        self._row_starts = np.cumsum([len(terms) for terms in row_terms])
        self._terms, self._weights = np.concatenate(row_terms), np.concatenate(row_weights)
        del row_terms, row_weights

        by_term = np.argsort(self._terms, kind="stable")
        self._posted_places = np.repeat(np.arange(len(documents), dtype=np.int32), np.diff(self._row_starts))[by_term]
        self._posted_weights = self._weights[by_term]
        self._posting_starts = np.append(0, np.bincount(self._terms, minlength=len(self._vocabulary)).cumsum())
        self._query = np.zeros(len(self._vocabulary), np.float32)

    def candidates(self, place: int, count: int) -> tuple[Places, Scores]:
        """The others that score highest by its most telling terms, in no order, and those rough scores."""
        terms, weights = self._row(place)
        lengths = self._posting_starts[terms + 1] - self._posting_starts[terms]
        telling = np.argsort(lengths / weights**2, kind="stable")
        telling = telling[lengths[telling] > 1]
        telling = telling[: max(1, int(np.searchsorted(np.cumsum(lengths[telling]), _MOST_POSTINGS_READ)))]
        postings = _ranges(self._posting_starts[terms[telling]], lengths[telling])
        products = self._posted_weights[postings] * np.repeat(weights[telling], lengths[telling])
        rough = np.bincount(self._posted_places[postings], products, minlength=len(self._row_starts) - 1)
        # Those that share no term make up the number, since they may share a meaning.
        found = np.flatnonzero(rough) if np.count_nonzero(rough) > count else np.arange(len(rough))
        found = found[found != place]
        if len(found) > count:
            found = found[np.argpartition(-rough[found], count)[:count]]
        return found, rough[found].astype(float)

    def scores(self, place: int, others: Sequence[int]) -> list[float]:
        """From 0, for no term in common, to 1."""
        terms, weights = self._row(place)
        rows = np.array(others, np.intp)
        lengths = self._row_starts[rows + 1] - self._row_starts[rows]
        cells = _ranges(self._row_starts[rows], lengths)
        self._query[terms] = weights
        products = self._query[self._terms[cells]] * self._weights[cells]
        self._query[terms] = 0
        sums = np.bincount(np.repeat(np.arange(len(rows)), lengths), products, minlength=len(rows))
        return [min(1.0, round(score, 4)) for score in sums.tolist()]

    def rarity(self, stem: str) -> float:
        """Up to 1, for a word that only one document has."""
        term = np.uint32(word_term(stem))
        place = int(self._vocabulary.searchsorted(term))
        is_known = place < len(self._vocabulary) and self._vocabulary[place] == term
        return float(self._rarity[place]) / self._highest_rarity if is_known else 1.0

    def _row(self, place: int) -> tuple[NDArray[np.int32], NDArray[np.float32]]:
        cells = slice(self._row_starts[place], self._row_starts[place + 1])
        return self._terms[cells], self._weights[cells]


def _normalized(weights: NDArray[np.floating], families: NDArray[np.integer]) -> NDArray[np.float32]:
    """To length 1, with each family of terms at its share, so that the many letter terms do not drown the words."""
    squares = np.bincount(families, weights**2, minlength=len(FAMILY_SHARES))
    shares = np.where(squares > 0, FAMILY_SHARES, 0)
    scaled: NDArray[np.floating] = weights * np.sqrt(shares[families] / squares[families] / (shares.sum() or 1))
    return scaled.astype(np.float32)


def _ranges(starts: Places, lengths: Places) -> Places:
    """The ranges, laid end to end."""
    shifts: Places = np.repeat(starts - (np.cumsum(lengths) - lengths), lengths)
    return shifts + np.arange(len(shifts))

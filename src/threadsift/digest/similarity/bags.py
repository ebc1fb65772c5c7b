"""The weighted words of one product's documents. They tell its own names and jargon apart, which no encoder knows."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from threadsift.digest.similarity.documents import Document
from threadsift.digest.similarity.terms import Passage, terms_of, word_terms
from threadsift.digest.similarity.vectors import Places, chunks, unit
from threadsift.model.inputs import Floats

_MOST_TERMS = 96
_LEAST_WEIGHT = 0.02
_USUAL_WEIGHTS = 0.6, 0.1  # of a word, and of a pair of words
_UNSEEN = 20


class Bags:
    """A row for each document."""

    def __init__(self, documents: Sequence[Document], telling: Mapping[str, float]) -> None:
        """`telling` gives how much some of the words tell, from 0 to 1."""
        worth = {
            word_terms(word)[0]: _LEAST_WEIGHT + telling[word] for word in sorted(telling, key=telling.__getitem__)
        }
        terms = np.zeros((len(documents), _MOST_TERMS), np.int32)
        weights = np.zeros(terms.shape, np.float32)
        for own in chunks(np.arange(len(documents))):
            rows, found, counts = terms_of([Passage(d.subject, d.opening, d.rest) for d in (documents[n] for n in own)])
            distinct, places = np.unique(found, return_inverse=True)
            counts *= np.sqrt([worth.get(term, _USUAL_WEIGHTS[term & 1]) for term in distinct.tolist()])[places]
            order = np.lexsort([-counts, rows])
            ranks = np.arange(len(rows)) - rows.searchsorted(rows)
            kept, cells = order[ranks < _MOST_TERMS], (own[rows[ranks < _MOST_TERMS]], ranks[ranks < _MOST_TERMS])
            terms[cells], weights[cells] = found[kept] + 1, counts[kept]
        known, self._spread = np.unique(terms, return_counts=True)
        self._terms = known.searchsorted(terms).astype(np.int32)
        rarity = np.log((len(documents) + _UNSEEN) / self._spread.clip(max=len(documents)), dtype=np.float32)
        self._weights = unit(weights * np.sqrt(rarity)[self._terms])

    def cosine(self, first: Places, second: Places) -> Floats:
        terms, weights = (np.hstack([table[first], table[second]]) for table in (self._terms, self._weights))
        order = terms.argsort()
        terms, weights = np.take_along_axis(terms, order, 1), np.take_along_axis(weights, order, 1)
        products: Floats = (weights[:, 1:] * weights[:, :-1] * (terms[:, 1:] == terms[:, :-1])).sum(axis=1)
        return products

    def table(self, is_wanted: NDArray[np.bool], width: int) -> Floats:
        """A column for each of the heaviest terms that the wanted rows share. The other rows are empty."""
        weights = self._weights * is_wanted[:, None]
        totals = np.bincount(self._terms.ravel(), weights.ravel()) * (self._spread > 1)
        heaviest = np.argsort(-totals, kind="stable")[: min(width, np.count_nonzero(totals))]
        columns = np.full(len(totals), len(heaviest), np.int32)
        columns[heaviest] = np.arange(len(heaviest))
        table = np.zeros((len(weights), len(heaviest) + 1), np.float32)
        np.put_along_axis(table, columns[self._terms], weights, 1)
        return table[:, :-1]

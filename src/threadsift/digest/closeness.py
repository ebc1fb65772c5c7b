"""How close two documents are: by their words, and by their meaning as far as they are prose."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from threadsift.digest.documents import Document
from threadsift.digest.index import Index, Places, Scores
from threadsift.model.meaning import meanings_of

Powers = Callable[[int, Places], Scores]
"""For a document and some others, the power that each pair's score is raised to. One above 1 lowers it."""

_SHARE_OF_MEANING = 0.3  # between two posts of pure prose. To the encoder, all logs and stack traces mean the same
_CANDIDATES = 300
_FEWEST_RESCORED = 40


class Neighbour(NamedTuple):
    """Each score runs from 0 to 1."""

    place: int
    score: float
    by_words: float
    by_meaning: float


class Closeness:
    """Documents are named by their place. The `background` is never found: it only shows which words are common."""

    def __init__(
        self, documents: Sequence[Document], background: Iterable[Document] = (), jobs: int | None = None
    ) -> None:
        self.documents = documents
        self.index = Index(documents, background)
        self.meanings = meanings_of([document.opening for document in documents], jobs)
        self._prose = np.sqrt([document.share_of_prose for document in documents])

    def nearest(self, place: int, count: int, powers: Powers | None = None) -> list[Neighbour]:
        """Best first. In a large project, only those that are nearest by their words are considered."""
        others, by_words = self.index.candidates(place, max(_CANDIDATES, 3 * count))
        rough, _ = self._mixed(place, others, by_words, powers)
        best = np.sort(others[np.argsort(-rough, kind="stable")[: max(_FEWEST_RESCORED, 3 * count)]])
        found = filter(lambda neighbour: neighbour.score, self.compared(place, best.tolist(), powers))
        return sorted(found, key=lambda neighbour: -neighbour.score)[:count]

    def compared(self, place: int, others: Sequence[int], powers: Powers | None = None) -> list[Neighbour]:
        by_words = self.index.scores(place, others)
        scores, by_meaning = self._mixed(place, np.array(others, np.intp), np.array(by_words), powers)
        return list(map(Neighbour, others, scores.round(4).tolist(), by_words, by_meaning.round(4).tolist()))

    def _mixed(self, place: int, others: Places, by_words: Scores, powers: Powers | None) -> tuple[Scores, Scores]:
        by_meaning = (self.meanings[others] @ self.meanings[place]).clip(0, 1).astype(float)
        share = _SHARE_OF_MEANING * self._prose[place] * self._prose[others]
        scores = (1 - share) * by_words + share * by_meaning
        return scores ** powers(place, others) if powers else scores, by_meaning

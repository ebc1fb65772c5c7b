"""Where a product's asks lie, by their meaning and their words together. Topics and themes are found here."""

from typing import NamedTuple

import numpy as np

from threadsift.digest.similarity.pairs import Wordings
from threadsift.digest.similarity.vectors import Places, centre_of, chunks, make_unit, unit
from threadsift.model.encoders import WIDTH
from threadsift.model.inputs import Floats

_WEIGHT_OF_WORDS, _MOST_TERMS = 2.0, 768
_FEW_ASKS, _MANY_ASKS = 60, 300  # among a few, a shared word is mostly chance
_MORE_MEANING = 0.5
_MOST_AT_FULL_WIDTH = 2000


class Space(NamedTuple):
    vectors: Floats  # a row for each wording
    axes: Floats  # the product of a meaning and these is its place

    def closer_to_meaning(self, wordings: Wordings) -> Floats:
        """Words tell the area of an ask better than they tell its near requests."""
        return make_unit(wordings.vectors @ (_MORE_MEANING * self.axes) + self.vectors)


def space_of(wordings: Wordings) -> Space:
    """Words would sort the asks by language, so one in another borrows those of its neighbours in the main one."""
    is_main = np.array([document.language in (wordings.language, None) for document in wordings.documents])
    words = wordings.bags.table(is_main, _MOST_TERMS)
    for rows in chunks(np.flatnonzero(~is_main)):
        shares = wordings.cosines[rows].clip(min=0) * is_main[wordings.neighbours[rows]]
        shares /= shares.sum(axis=1, keepdims=True).clip(min=1)
        words[rows] = np.einsum("ij,ijk->ik", shares, words[wordings.neighbours[rows]])
    words -= centre_of(words)
    words *= _WEIGHT_OF_WORDS * is_main.mean() ** 2 * np.interp(len(words), [_FEW_ASKS, _MANY_ASKS], [0, 1])

    def both(rows: Places) -> Floats:
        return unit(np.hstack([wordings.vectors[rows], words[rows]]))

    everything, width = np.arange(len(words)), WIDTH + words.shape[1]
    if len(words) <= _MOST_AT_FULL_WIDTH:
        return Space(both(everything), np.eye(WIDTH, width, dtype=np.float32))
    spread = sum((part.T @ part for part in map(both, chunks(everything))), np.zeros((width, width), np.float32))
    axes = np.linalg.eigh(spread)[1][:, -WIDTH:].astype(np.float32)
    return Space(np.concatenate([unit(part @ axes) for part in map(both, chunks(everything))]), axes[:WIDTH])

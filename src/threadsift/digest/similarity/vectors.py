"""Meanings as vectors, and each one's nearest others, with no table of all pairs."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from threadsift.digest.similarity.weights import bundled_weights
from threadsift.model.encoders import unload_bundled
from threadsift.model.inputs import Floats
from threadsift.model.language import ENGLISH, language_of_text, unload_identifier
from threadsift.model.meaning import meanings_of

Places = NDArray[np.intp]
Encode = Callable[[Sequence[str], Sequence[str | None]], Floats]
"""Gives the vectors of texts, each in its language."""

_MOST_COMPARED_WITH_ALL = 6000
_CELL_SIZE, _CELLS_PER_VECTOR = 150, 12
_ROWS_AT_ONCE = 512
_MOST_TOLD_FROM = 480  # characters
_MANY_THREADS = 10_000  # from here on, memory matters more than a second
_UNSEEN = 20  # as if this many unrelated texts stood beside them, since the mean of a few is no product's


def encoder(jobs: int | None) -> Encode:
    return lambda texts, languages: aligned(
        meanings_of(texts, jobs, languages), texts, languages, bundled_weights().accent
    )


def make_room_for(threads: int) -> None:
    if threads > _MANY_THREADS:
        unload_identifier()
        unload_bundled()


def aligned(vectors: Floats, texts: Sequence[str], languages: Sequence[str | None], accent: Floats) -> Floats:
    """In place. With their accent, two texts would be nearer only because neither is in English."""
    told = (
        language or language_of_text(text[:_MOST_TOLD_FROM]) for text, language in zip(texts, languages, strict=True)
    )
    for rows in chunks(np.flatnonzero([language != ENGLISH for language in told])):
        vectors[rows] = unit(vectors[rows] - accent)
    return vectors


def unit(vectors: Floats) -> Floats:
    scaled: Floats = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(min=1e-9)
    return scaled


def make_unit(table: Floats) -> Floats:
    """As `unit`, in place and with no second table."""
    for rows in chunks(np.arange(len(table))):
        table[rows] = unit(table[rows])
    return table


def centre_of(vectors: Floats) -> Floats:
    """What all of a product's texts have in common, which says nothing of any two."""
    centre: Floats = vectors.sum(axis=0) / (len(vectors) + _UNSEEN)
    return centre


def nearest(vectors: Floats, count: int) -> tuple[Places, Floats]:
    """For each row, the places of the nearest others and their cosines, best first. -1 fills what is missing."""
    places = np.full((len(vectors), count), -1, np.intp)
    cosines = np.full((len(vectors), count), -1, np.float32)
    for own, others in _cells(vectors):
        candidates, kept = vectors[others].T, min(count, len(others) - 1)
        for rows in chunks(own) if kept > 0 else ():
            products = vectors[rows] @ candidates
            products[np.arange(len(rows)), np.searchsorted(others, rows)] = -2
            best = greatest(products, kept)
            places[rows, :kept], cosines[rows, :kept] = others[best], np.take_along_axis(products, best, 1)
    return places, cosines


def greatest(values: Floats, count: int) -> Places:
    """The places of the greatest values in each row, best first."""
    count = min(count, values.shape[-1])
    found = np.sort(np.argpartition(-values, count - 1)[..., :count])
    return np.take_along_axis(found, np.argsort(-np.take_along_axis(values, found, -1), kind="stable"), -1)


def chunks(places: Places, size: int = _ROWS_AT_ONCE) -> Iterator[Places]:
    return (places[start : start + size] for start in range(0, len(places), size))


def _cells(vectors: Floats) -> Iterator[tuple[Places, Places]]:
    """Some rows, and those to look among. In a large set, these are the rows that are near the same centre."""
    everything = np.arange(len(vectors))
    if len(vectors) <= _MOST_COMPARED_WITH_ALL:
        yield everything, everything
        return
    centres = vectors[::_CELL_SIZE]
    home = (vectors @ centres.T).argmax(axis=1)
    centres = unit(np.stack([vectors[home == cell].sum(axis=0) for cell in range(len(centres))]))
    cells = greatest(vectors @ centres.T, _CELLS_PER_VECTOR)
    for cell in np.unique(cells[:, 0]):
        yield np.flatnonzero(cells[:, 0] == cell), np.flatnonzero((cells == cell).any(axis=1))


def ranges(starts: Places, lengths: Places) -> Places:
    """The ranges, laid end to end."""
    shifts: Places = np.repeat(starts - (np.cumsum(lengths) - lengths), lengths)
    return shifts + np.arange(len(shifts))

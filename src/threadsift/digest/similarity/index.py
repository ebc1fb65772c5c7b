"""Scores a text against many, by TF-IDF over an inverted index and by meaning. It holds numbers, and no text."""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import starmap
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from threadsift.core.memory import memory_in_use
from threadsift.core.progress import in_parts
from threadsift.digest.asks.members import Member
from threadsift.digest.similarity.documents import document_of, have_shared_titles
from threadsift.digest.similarity.terms import TERM_BITS, Passage, Terms, terms_of
from threadsift.digest.similarity.vectors import Encode, centre_of, ranges, unit
from threadsift.model.inputs import Floats
from threadsift.model.meaning import VECTOR_BYTES

_SHARES = np.array([0.65, 0.35])  # of words, and of their pairs
_SHARE_OF_MEANING, _MORE_FOR_A_SHORT_TEXT, _FEW_TERMS = 0.25, 0.3, 30
_CENTRING = 0.5
_UNSEEN_ROWS = 100  # as if they stood beside the others: among three threads, a word that two share is still rare
_WEIGHT_OF_UNSHARED = 0.5  # a typo or a variable's name says little about how far apart two threads are
_LEAST_POSTED = 0.015
_MOST_POSTINGS_READ = 60_000
_ROWS_AT_ONCE = 256


class Batch(NamedTuple):
    """What an index needs of a few members. It depends on no others, so it can be kept."""

    terms: Terms
    vectors: Floats


def batches_of(members: Sequence[Member], encode: Encode, *, by_title: bool = False) -> Iterator[Batch]:
    """The meaning of a title alone is rougher, and several times quicker to find."""
    work_out, titled = partial(_packed_rows, encode, by_title), zip(members, have_shared_titles(members), strict=True)
    for some in in_parts(list(titled), _ROWS_AT_ONCE, "Indexing"):
        yield _batch(memory_in_use().results("index", some, work_out, lambda one: (one[0].content, one[1], by_title)))


def _packed_rows(encode: Encode, by_title: bool, members: Sequence[tuple[Member, bool]]) -> Iterator[bytes]:
    """For each: its vector and its terms, each with its weight. All take four bytes."""
    documents, passages = list(starmap(document_of, members)), [Passage.of(member) for member, _ in members]
    texts = [document.subject if by_title else document.opening for document in documents]
    vectors = encode(texts, [document.language for document in documents]) * np.array(list(map(bool, texts)))[:, None]
    rows, terms, weights = terms_of(passages)
    weighted = np.split(np.column_stack([terms, weights.view(np.int32)]), rows.searchsorted(range(1, len(members))))
    return (vector.tobytes() + own.tobytes() for vector, own in zip(vectors, weighted, strict=True))


def _batch(packed: Sequence[bytes]) -> Batch:
    vectors = np.frombuffer(b"".join(row[:VECTOR_BYTES] for row in packed), np.float32).reshape(len(packed), -1)
    terms, weights = np.frombuffer(b"".join(row[VECTOR_BYTES:] for row in packed), np.int32).reshape(-1, 2).T
    rows = np.arange(len(packed), dtype=np.int32).repeat([(len(row) - VECTOR_BYTES) // 8 for row in packed])
    return Batch(Terms(rows, terms, weights.view(np.float32)), vectors)


class Scores(NamedTuple):
    """For every row of an index, from 0 to 1."""

    total: Floats
    by_words: Floats
    by_meaning: Floats


class Index(NamedTuple):
    """A row for each member of the batches."""

    spread: NDArray[np.uint16]  # for every term, how many rows have it
    terms: NDArray[np.int32]  # of the postings, in order
    rows: NDArray[np.int32]
    weights: NDArray[np.float16]
    vectors: Floats
    centre: Floats

    @classmethod
    def of(cls, given: Iterable[Batch]) -> Self:
        """There must be a batch."""
        batches, spread = [], np.zeros(1 << TERM_BITS, np.int32)
        for batch in given:
            np.add.at(spread, batch.terms.terms, 1)
            batches.append(batch)
        vectors = np.concatenate([batch.vectors for batch in batches])
        counts, centre = spread.clip(max=np.iinfo(np.uint16).max).astype(np.uint16), _CENTRING * centre_of(vectors)

        # A posting is one number, its term and row and weight, so that sorting them needs no second array.
        postings, start = [], len(vectors)
        while batches:
            start -= len((batch := batches.pop()).vectors)
            rows, terms, weights = _weighted(batch.terms, counts, len(vectors))
            packed = terms.astype(np.int64) << 40 | (rows + np.int64(start)) << 16 | np.float16(weights).view(np.uint16)
            postings.append(packed[weights >= _LEAST_POSTED])
        packed = np.concatenate(postings)
        del postings
        packed.sort()
        terms, rows = (packed >> 40).astype(np.int32), (packed >> 16 & 0xFFFFFF).astype(np.int32)
        return cls(counts, terms, rows, packed.astype(np.uint16).view(np.float16), _centred(vectors, centre), centre)

    def scores(self, batch: Batch) -> Iterator[Scores]:
        """For each member of the batch."""
        rows, terms, weights = _weighted(batch.terms, self.spread, len(self.vectors))
        starts = self.terms.searchsorted(terms)
        lengths = self.terms.searchsorted(terms, "right") - starts
        ends = rows.searchsorted(np.arange(len(batch.vectors) + 1))
        for row, by_meaning in enumerate((_centred(batch.vectors, self.centre) @ self.vectors.T).clip(min=0)):
            own = np.arange(ends[row], ends[row + 1])
            shortness = math.exp(-len(own) / _FEW_TERMS)
            own = own[np.argsort(lengths[own] / weights[own] ** 2, kind="stable")]  # the most telling first
            own = own[: lengths[own].cumsum().searchsorted(_MOST_POSTINGS_READ) + 1]
            postings = ranges(starts[own], lengths[own])
            products = self.weights[postings] * np.repeat(weights[own], lengths[own])
            by_words = np.bincount(self.rows[postings], products, minlength=len(self.vectors)).astype(np.float32)
            share = _SHARE_OF_MEANING + _MORE_FOR_A_SHORT_TEXT * shortness
            yield Scores(((1 - share) * by_words + share * by_meaning).clip(max=1), by_words, by_meaning)


def _centred(vectors: Floats, centre: Floats) -> Floats:
    return unit(vectors - centre) * vectors.any(axis=1, keepdims=True)


def _weighted(counted: Terms, spread: NDArray[np.uint16], size: int) -> Terms:
    """Each row to length 1, with its words and its pairs at their shares."""
    rows, terms, weights = counted
    weights = weights * np.log((size + _UNSEEN_ROWS) / (spread[terms] + 0.5))
    weights *= np.where(spread[terms] > 1, 1, _WEIGHT_OF_UNSHARED)
    cells = rows * len(_SHARES) + (terms & 1)
    squares = np.bincount(cells, weights**2, minlength=(rows.max(initial=0) + 1) * len(_SHARES))
    shares = np.where(squares.reshape(-1, len(_SHARES)) > 0, _SHARES, 0)
    scales = shares.ravel()[cells] / squares[cells] / shares.sum(axis=1)[rows]
    return Terms(rows, terms, (weights * np.sqrt(scales)).astype(np.float32))

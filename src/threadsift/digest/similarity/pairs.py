"""Finds the pairs of asks that may be the same, and gives the signals by which a learned scorer judges them."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from threadsift.core.progress import tracked
from threadsift.digest.similarity.bags import Bags
from threadsift.digest.similarity.documents import Document
from threadsift.digest.similarity.vectors import Encode, Places, centre_of, chunks, make_unit, nearest
from threadsift.digest.similarity.weights import Weights
from threadsift.digest.similarity.words import words_of
from threadsift.model.inputs import Floats
from threadsift.model.language import ENGLISH

NEIGHBOURS = 12
_LEAST_COSINE = 0.25
_ALWAYS_TRIED, _LEAST_COSINE_BEYOND = 5, 0.6
_MOST_WORDS = 32
_SUBJECT, _ASK, _OPENING = range(3)
_UNRELATED_WORDS = 0.35  # about the cosine of any two words
_LEAST_WEIGHT, _LEAST_TELLING = 0.1, 0.1
_UNSEEN, _UNSEEN_NEIGHBOURS = 50, 10
_PAIRS_JUDGED_AT_ONCE, _PAIRS_COMPARED_AT_ONCE = 8192, 128
_LARGEST_SEEN = 600  # by the scorer, in training
_SMALL_TRACKER, _TRACKER = 60, 200
_GREATEST_LIFT = 0.1

# For each signal, whether more of it speaks for sameness, against it, or may do either.
_ONE_WAY = (1, 1, 1, 1, 1, -1, 0, *(1, 1, -1, -1) * 4, *(-1, -1, -1, 1, -1) * 2, 0, -1)
_BOTH_WAYS = (1, 1, 1, 1, 1, 1, -1, -1, 0, -1, 0, 0)
DIRECTIONS = (*_BOTH_WAYS, *_ONE_WAY, *_ONE_WAY)
# How near the openings are, how far the two stand out from their neighbours, and how much of a subject the other says.
TRACKER_SIGNALS = [1 + _OPENING, len(_BOTH_WAYS) + 4, len(_BOTH_WAYS) + len(_ONE_WAY) + 11]


class Pairs(NamedTuple):
    """The likeliest first."""

    first: Places
    second: Places
    chances: Floats  # that the two are one request


class Wordings:
    """One product's documents, named by their place."""

    def __init__(self, documents: Sequence[Document], encode: Encode, weights: Weights, among: int = 0) -> None:
        """`among` is the size of a larger set, of which these are the nearest to the first."""
        self.documents, self.weights, self._size = documents, weights, max(among, len(documents))
        self.language = _main_language(documents)
        texts = [text for document in documents for text in document[:3]]
        languages = [document.language for document in documents for _ in range(3)]
        self.views = encode(texts, languages).reshape(len(documents), 3, -1)
        self.vectors = make_unit(self.views[:, _SUBJECT] + self.views[:, _OPENING] + self.views[:, _ASK] / 2)
        self.centre = centre_of(self.vectors)
        self.vectors -= self.centre
        make_unit(self.vectors)
        self.neighbours, self.cosines = nearest(self.vectors, NEIGHBOURS)
        # Where most asks have a very near one, twins are common.
        self._crowding = (self.cosines[:, 0].clip(min=0).sum() + _UNSEEN_NEIGHBOURS / 2) / (
            len(documents) + _UNSEEN_NEIGHBOURS
        )

        # Row 0 of the vocabulary is no word, and fills the rows of short documents.
        self.vocabulary: dict[tuple[str, str | None], int] = {("", None): 0}
        self.words = np.zeros((len(documents), _MOST_WORDS), np.int32)
        self.is_in = np.zeros((len(documents), 3, _MOST_WORDS), np.bool)
        for place, document in enumerate(documents):
            views = [dict.fromkeys(words_of(text.lower())) for text in document[:3]]
            own = list(dict.fromkeys(chain(*views)))[:_MOST_WORDS]
            keys = [(word, document.language) for word in own]
            self.words[place, : len(own)] = [self.vocabulary.setdefault(key, len(self.vocabulary)) for key in keys]
            self.is_in[place, :, : len(own)] = [[word in view for word in own] for view in (*views[:2], own)]
        words, own_languages = zip(*self.vocabulary, strict=True)
        self.word_vectors = encode(words, own_languages)
        self.word_weights = weights.word(self.word_vectors)
        self.word_vectors[0] = self.word_weights[0] = 0
        # Two threads called "Feature request", with no other words, are the same text and not the same request.
        self.says_something = self.word_weights[self.words].max(axis=1) >= _LEAST_TELLING
        spread, count = np.bincount(self.words.ravel(), minlength=len(words)).clip(min=2), len(documents) + _UNSEEN
        self._rarity = (np.log(count / spread.clip(max=count)) / np.log(count / 2)).astype(np.float32)
        self.bags = Bags(documents, dict(zip(words[1:], self.word_weights[1:].tolist(), strict=True)))
        self._has_digit = np.array([any(map(str.isdigit, word)) for word in words])
        authors: dict[str | None, int] = {None: 0}
        self._authors = np.array([authors.setdefault(d.author, len(authors)) for d in documents])
        self._has_title = np.array([document.has_title for document in documents])
        self._languages = np.array([document.language or "" for document in documents])

    def candidates(self) -> tuple[Places, Places]:
        """Each pair once, the lesser place first."""
        least = np.where(np.arange(NEIGHBOURS) < _ALWAYS_TRIED, _LEAST_COSINE, _LEAST_COSINE_BEYOND)
        first, ranks = np.nonzero(self.cosines >= least)
        pairs = np.unique(np.sort(np.stack([first, self.neighbours[first, ranks]]), axis=0), axis=1)
        return pairs[0], pairs[1]

    def cosine(self, first: Places, second: Places) -> Floats:
        rows = chunks(np.arange(len(first)))
        found = (np.einsum("ij,ij->i", self.vectors[first[own]], self.vectors[second[own]]) for own in rows)
        return np.concatenate([np.empty(0, np.float32), *found])

    def judged(self, first: Places, second: Places) -> Pairs:
        parts = list(chunks(np.arange(len(first)), _PAIRS_JUDGED_AT_ONCE))
        found = (
            self._chances(first[rows], second[rows]) for rows in (tracked(parts, "Grouping") if parts[1:] else parts)
        )
        chances = np.concatenate([np.empty(0, np.float32), *found])
        chances *= self.says_something[first] & self.says_something[second]
        order = np.argsort(-chances, kind="stable")
        return Pairs(first[order], second[order], chances[order])

    def signals(self, first: Places, second: Places) -> Floats:
        """A row for each pair, which is the same whichever of the two comes first."""
        parts = chunks(np.arange(len(first)), _PAIRS_COMPARED_AT_ONCE)
        return np.concatenate([self._signals(first[rows], second[rows]) for rows in parts])

    def _chances(self, first: Places, second: Places) -> Floats:
        """A tracker's twins are worded far more loosely than short feedback, so they have a judge of their own.

        It cannot tell siblings apart, so it is sure only where the general one has no strong doubt.
        """
        signals = self.signals(first, second)
        general = self.weights.pair(signals)
        in_a_tracker = np.minimum(self.weights.tracker(signals[:, TRACKER_SIGNALS]), general + _GREATEST_LIFT)
        share = float(np.interp(len(self.documents), [_SMALL_TRACKER, _TRACKER], [0, 1]))
        chances: Floats = general + share * (in_a_tracker - general) * (
            self._has_title[first] & self._has_title[second]
        )
        return chances

    def _signals(self, first: Places, second: Places) -> Floats:
        cosine = self.cosine(first, second)
        views = self.views[first] @ self.views[second].transpose(0, 2, 1)
        words = self.word_vectors[self.words[first]] @ self.word_vectors[self.words[second]].transpose(0, 2, 1)
        words = ((words - _UNRELATED_WORDS) / (1 - _UNRELATED_WORDS)).clip(0, 1)
        one = self._one_way(first, second, cosine, views, words)
        other = self._one_way(second, first, cosine, views.transpose(0, 2, 1), words.transpose(0, 2, 1))
        both = [
            cosine,
            *(views[:, view, view] for view in range(3)),
            self.bags.cosine(first, second),
            self._common_neighbours(first, second),
            self._swapped(first, second, words),
            (self._authors[first] == self._authors[second]) & (self._authors[first] > 0),
            (self._languages[first] != self._languages[second]) & (self._languages[[first, second]] != "").all(axis=0),
            self._has_title[[first, second]].mean(axis=0),
            np.full(len(first), np.log(min(self._size, _LARGEST_SEEN))),
            np.full(len(first), self._crowding),
        ]
        return np.stack([*both, *np.minimum(one, other), *np.maximum(one, other)], axis=1, dtype=np.float32)

    def _one_way(self, own: Places, other: Places, cosine: Floats, views: Floats, words: Floats) -> Floats:
        """How `other` stands among the neighbours of `own`, and how much of `own` it says."""
        rivals = np.where(self.neighbours[own] == other[:, None], 0, self.cosines[own].clip(min=0))
        rivals = -np.sort(-rivals)
        found = [
            views[:, _SUBJECT, _OPENING],
            views[:, _SUBJECT, _ASK],
            cosine - rivals[:, 0],
            cosine - rivals[:, 1:4].mean(axis=1),
            cosine - rivals[:, 4:-1].mean(axis=1),
            np.log1p((rivals > cosine[:, None]).sum(axis=1)),
            np.log1p(self.is_in[own, _OPENING].sum(axis=1)),
        ]
        weights = (_LEAST_WEIGHT + self.word_weights[self.words[own]]) * self._rarity[self.words[own]]
        in_subject, in_opening = (words * self.is_in[other, _SUBJECT, None]).max(axis=2), words.max(axis=2)
        for view, said in [(_SUBJECT, in_subject), (_SUBJECT, in_opening), (_ASK, in_opening), (_OPENING, in_opening)]:
            told = weights * self.is_in[own, view]
            total = told.sum(axis=1) + 1e-3
            found += [(told * said).sum(axis=1) / total, (told * (said > 0.99)).sum(axis=1) / total]
            found += [(told * (1 - said)).max(axis=1), (told * (said < 0.99)).max(axis=1)]
        # How much nearer a word is to its own text than to the other, which holds across wordings and languages.
        vectors = self.word_vectors[self.words[own]]
        here, there = (vectors @ self.views[places].transpose(0, 2, 1) for places in (own, other))
        for view in _SUBJECT, _OPENING:
            lost = (here[..., view] - there.max(axis=2)).clip(min=0) * self.is_in[own, view]
            telling = weights * self.is_in[own, view] * here[..., view].clip(min=0) ** 2
            shares = telling / (telling.sum(axis=1, keepdims=True) + 1e-3)
            found += [lost.max(axis=1), (lost * weights).max(axis=1), (lost * shares).sum(axis=1)]
            found += [(shares * in_opening).sum(axis=1), (telling * (1 - in_opening)).max(axis=1)]
        is_stated = self.is_in[own, _SUBJECT] | self.is_in[own, _ASK]
        found.append(np.log1p((weights * self.is_in[own, _SUBJECT]).sum(axis=1)))
        found.append((is_stated & self._has_digit[self.words[own]] & (in_opening < 0.99)).any(axis=1))
        return np.stack(found, dtype=np.float32)

    def _common_neighbours(self, first: Places, second: Places) -> Floats:
        """How near the nearest third is to both."""
        is_common = self.neighbours[first, :, None] == self.neighbours[second, None]
        nearness: Floats = (np.minimum(self.cosines[first, :, None], self.cosines[second, None]) * is_common).max(
            (1, 2)
        )
        return nearness.clip(min=0)

    def _swapped(self, first: Places, second: Places, words: Floats) -> Floats:
        """Whether two words of the subjects change places around a third, as in "CSV to JSON" and "JSON to CSV"."""
        is_shared = (words > 0.99) & self.is_in[first, _SUBJECT, :, None] & self.is_in[second, _SUBJECT, None]
        there, is_found = is_shared.argmax(axis=2), is_shared.max(axis=2)
        is_crossed = np.triu(is_found[:, :, None] & is_found[:, None], 1) & (there[:, :, None] > there[:, None])
        swapped: Floats = (is_crossed.any(axis=1) & is_crossed.any(axis=2)).any(axis=1).astype(np.float32)
        return swapped


def _main_language(documents: Sequence[Document]) -> str | None:
    """The commonest, and of several, English."""
    counts = Counter(document.language for document in documents)
    return max(counts, key=lambda code: (counts[code], code == ENGLISH))

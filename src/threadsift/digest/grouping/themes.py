"""A product's areas. Each is one of its users' words, or of its tracker's labels, and the asks that are near that.

Choosing among names, where clustering would choose among all partitions, is what keeps the themes as threads arrive.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from threadsift.core.tracker_labels import Facet, facet_of
from threadsift.digest.entries import Entry
from threadsift.digest.grouping.names import label_name, name_around, naming_words
from threadsift.digest.similarity.pairs import Wordings
from threadsift.digest.similarity.vectors import unit
from threadsift.model.inputs import Floats

_FEWEST_THEMES, _MOST_THEMES, _FEWEST_ASKS_IN_EACH = 8, 25, 3
_MOST_CANDIDATES = 500
_WEIGHT_OF_NEIGHBOURS, _WEIGHT_OF_THE_WORD = 1.5, 0.7
_DOUBTED_USES = 2  # a word that few use is described by its own meaning more than by their asks
_LEAST_GAIN = 0.1  # the cosine up to which a theme does nothing for an ask
_ROUNDS, _SOFTNESS, _PULL_TO_THE_NAME = 8, 0.05, 0.3
_FEWEST_LABELLED, _GREATEST_SHARE_LABELLED = 3, 0.5
_FULL_COHERENCE = 0.12
_LEAST_COHERENCE, _BONUS_FOR_COHERENCE, _GREATEST_BONUS = 0.06, 2.5, 0.3


class Areas(NamedTuple):
    names: list[str]
    centres: Floats
    bonuses: dict[str, tuple[int, float]]  # by label: the area that it names, and how far it is trusted

    def fits(self, vectors: Floats, labels: Sequence[Collection[str]]) -> Floats:
        """For each ask, how well it fits each area."""
        fits = vectors @ self.centres.T
        for row, own in enumerate(labels):
            for area, bonus in (self.bonuses[label] for label in own if label in self.bonuses):
                fits[row, area] += bonus
        return fits


def area_labels(entry: Entry) -> set[str]:
    labels = (label for label in entry.thread.labels or () if facet_of(label) is Facet.AREA)
    return set(filter(None, map(label_name, [*(entry.thread.components or ()), *labels])))


def areas_of(wordings: Wordings, labels: Sequence[Collection[str]], product_name: str) -> tuple[Areas, Floats] | None:
    """With how well each wording fits each. None if there are too few to sort."""
    size = len(wordings.documents)
    wanted = min(_MOST_THEMES, max(_FEWEST_THEMES, round(size**0.5)), size // _FEWEST_ASKS_IN_EACH)
    if wanted < 2:
        return None
    vectors = _with_neighbours(wordings)
    candidates = _candidates(wordings, vectors, labels, product_name)
    chosen = _covering(candidates.fits(vectors, labels), wanted)
    if len(chosen) < 2:
        return None
    bonuses = {label: (chosen.index(n), bonus) for label, (n, bonus) in candidates.bonuses.items() if n in chosen}
    areas = named = Areas([candidates.names[n] for n in chosen], candidates.centres[chosen], bonuses)
    for _ in range(_ROUNDS):
        shares = np.exp(areas.fits(vectors, labels) / _SOFTNESS)
        centres = unit((shares / shares.sum(axis=1, keepdims=True)).T @ vectors)
        areas = areas._replace(centres=unit(centres + _PULL_TO_THE_NAME * unit(named.centres)))
    names = [name if name in bonuses else name_around(name, wordings) for name in areas.names]
    return areas._replace(names=names), areas.fits(vectors, labels)


def _with_neighbours(wordings: Wordings) -> Floats:
    weights = wordings.cosines.clip(min=0)
    weights *= _WEIGHT_OF_NEIGHBOURS / weights.sum(axis=1, keepdims=True).clip(min=2)
    vectors = wordings.vectors.copy()
    for places, weight in zip(wordings.neighbours.T, weights.T, strict=True):
        vectors += weight[:, None] * wordings.vectors[places]
    return unit(vectors)


def _candidates(wordings: Wordings, vectors: Floats, labels: Sequence[Collection[str]], product_name: str) -> Areas:
    """A label or a word counts as far as its asks are alike, which those of "good first issue" are not."""
    labelled = defaultdict(list)
    for row, own in enumerate(labels):
        for label in own:
            labelled[label].append(row)
    names: list[str] = []
    centres, bonuses = [], {}
    for label, rows in sorted(labelled.items(), key=lambda pair: (-len(pair[1]), pair[0]))[:_MOST_CANDIDATES]:
        is_usable = _FEWEST_LABELLED <= len(rows) <= _GREATEST_SHARE_LABELLED * len(labels)
        if is_usable and (coherence := _coherence(wordings.vectors[rows])) >= _LEAST_COHERENCE:
            bonuses[label] = len(names), min(_GREATEST_BONUS, _BONUS_FOR_COHERENCE * coherence)
            names.append(label)
            centres.append(unit(vectors[rows].sum(axis=0)))

    words = naming_words(wordings, product_name)[:_MOST_CANDIDATES]
    meanings = unit(wordings.word_vectors[[word.number for word in words]] - wordings.word_vectors.mean(axis=0))
    for word, meaning in zip(words, meanings, strict=True):
        trust = len(word.rows) / (len(word.rows) + _DOUBTED_USES)
        centre = unit(trust * unit(vectors[word.rows].sum(axis=0)) + _WEIGHT_OF_THE_WORD * meaning)
        names.append(word.text)
        centres.append(centre * (1 + np.clip(_coherence(wordings.vectors[word.rows]) / _FULL_COHERENCE, 0, 1)) / 2)
    return Areas(names, np.array(centres, np.float32).reshape(len(names), vectors.shape[1]), bonuses)


def _coherence(vectors: Floats) -> float:
    """The mean cosine of two of them."""
    total, count = vectors.sum(axis=0), len(vectors)
    return float(total @ total - count) / (count * (count - 1)) if count > 1 else 0.0


def _covering(fits: Floats, count: int) -> list[int]:
    """One after another, the candidates that bring the asks nearest to a chosen one."""
    chosen: list[int] = []
    gains = (fits - _LEAST_GAIN).clip(min=0)
    while len(chosen) < count and (totals := gains.sum(axis=0)).any():
        chosen.append(best := int(totals.argmax()))
        gained = np.flatnonzero(gains[:, best])
        gains[gained] = (gains[gained] - gains[gained, best, None]).clip(min=0)
    return chosen

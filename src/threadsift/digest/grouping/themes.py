"""A product's areas. Each grows from one of its users' words, or of its tracker's labels.

Choosing among those, where clustering would choose among all partitions, is what keeps the themes as threads arrive.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from threadsift.core.tracker_labels import Facet, facet_of
from threadsift.digest.entries import Entry
from threadsift.digest.grouping.names import Word, label_name, naming_words, theme_names
from threadsift.digest.grouping.space import Space
from threadsift.digest.similarity.pairs import Wordings
from threadsift.digest.similarity.vectors import Places, chunks, nearest, unit
from threadsift.model.inputs import Floats

_FEWEST_THEMES, _MOST_THEMES, _FEWEST_ASKS_IN_EACH = 8, 25, 3
_MOST_CANDIDATES = 500
_MOST_NEIGHBOURS, _WEIGHT_OF_NEIGHBOURS, _SPREADINGS = 24, 2.5, 3
_WEIGHT_OF_THE_WORD = 0.5
_DOUBTED_USES = 2  # a word that few use is described by its own meaning more than by their asks
_FULL_COHERENCE = 0.6
_POWER_OF_USES = 0.3
_LEAST_GAIN = 0.2  # the cosine up to which a theme does nothing for an ask
_ROUNDS, _SOFTNESS, _PULL_TO_THE_SEED, _PULL_OF_SIZE = 6, 0.05, 0.6, 0.08
_LEAST_MERGED = 0.6  # the cosine of two areas
_FEWEST_LABELLED, _GREATEST_SHARE_LABELLED = 3, 0.5
_LEAST_SHARE_TO_NAME = 0.25  # of an area's asks, which must have the label
_LEAST_COHERENCE, _BONUS_FOR_COHERENCE, _GREATEST_BONUS = 0.06, 2.5, 0.3

Labels = Sequence[Collection[str]]
"""Those of each ask."""
Bonuses = dict[str, tuple[int, float]]
"""By label: the area that it speaks for, and how far it is trusted."""


class Areas(NamedTuple):
    names: list[str]
    fits: Floats  # of each wording to each area
    bonuses: Bonuses


class _Seeds(NamedTuple):
    centres: Floats
    merits: Floats
    bonuses: Bonuses


def area_labels(entry: Entry) -> set[str]:
    labels = (label for label in entry.thread.labels or () if facet_of(label) is Facet.AREA)
    return set(filter(None, map(label_name, [*(entry.thread.components or ()), *labels])))


def fits_to(centres: Floats, bonuses: Bonuses, vectors: Floats, labels: Labels) -> Floats:
    """A row for each vector, and a column for each centre."""
    fits = vectors @ centres.T
    for row, own in enumerate(labels):
        for area, bonus in (bonuses[label] for label in own if label in bonuses):
            fits[row, area] += bonus
    return fits


def areas_of(wordings: Wordings, space: Space, labels: Labels, product_name: str) -> Areas | None:
    """None if there are too few asks to sort."""
    size = len(wordings.documents)
    wanted = min(_MOST_THEMES, round(4 + 0.85 * size**0.5), size // _FEWEST_ASKS_IN_EACH)
    if wanted < 2:
        return None
    vectors = _with_neighbours(space.vectors, min(_MOST_NEIGHBOURS, size // wanted))
    words = naming_words(wordings, product_name)[:_MOST_CANDIDATES]
    seeds = _seeds(wordings, space._replace(vectors=vectors), words, labels)
    chosen = _covering(fits_to(seeds.centres, seeds.bonuses, vectors, labels), seeds.merits, wanted)
    if len(chosen) < 2:
        return None
    bonuses = {label: (chosen.index(n), bonus) for label, (n, bonus) in seeds.bonuses.items() if n in chosen}
    fits = _grown(unit(seeds.centres[chosen]), bonuses, vectors, labels)

    fewest = _FEWEST_THEMES if wanted >= _FEWEST_THEMES else 2
    parts = _merged(vectors, fits.argmax(axis=1), {area for area, _ in bonuses.values()}, fewest)
    fits = np.column_stack([fits[:, own].max(axis=1) for own in parts])
    bonuses = {
        label: (n, bonus) for label, (area, bonus) in bonuses.items() for n, own in enumerate(parts) if area in own
    }
    homes = fits.argmax(axis=1)
    labelled = {
        area: label
        for label, (area, _) in bonuses.items()
        if sum(label in labels[row] for row in np.flatnonzero(homes == area).tolist())
        >= _LEAST_SHARE_TO_NAME * (homes == area).sum()
    }
    return Areas(theme_names(homes, len(parts), labelled, words, wordings), fits, bonuses)


def _with_neighbours(own: Floats, count: int) -> Floats:
    """Two asks of one area are often unlike each other, while their neighbours' neighbours are alike."""
    places, cosines = nearest(own, count)
    weights = cosines.clip(min=0)
    weights *= _WEIGHT_OF_NEIGHBOURS / weights.sum(axis=1, keepdims=True).clip(min=1)
    vectors = own
    for _ in range(_SPREADINGS):
        before, vectors = vectors, np.empty_like(own)
        for rows in chunks(np.arange(len(own)), 128):
            vectors[rows] = unit(own[rows] + (weights[rows, None] @ before[places[rows]])[:, 0])
    return vectors


def _seeds(wordings: Wordings, space: Space, words: Sequence[Word], labels: Labels) -> _Seeds:
    """A label or a word counts as far as its asks are alike, which those of "good first issue" are not."""
    labelled = defaultdict(list)
    for row, own in enumerate(labels):
        for label in own:
            labelled[label].append(row)
    centres: list[Floats] = []
    merits, bonuses = [], {}
    for label, rows in sorted(labelled.items(), key=lambda pair: (-len(pair[1]), pair[0]))[:_MOST_CANDIDATES]:
        is_usable = _FEWEST_LABELLED <= len(rows) <= _GREATEST_SHARE_LABELLED * len(labels)
        if is_usable and (coherence := _coherence(wordings.vectors[rows])) >= _LEAST_COHERENCE:
            bonuses[label] = len(centres), min(_GREATEST_BONUS, _BONUS_FOR_COHERENCE * coherence)
            centres.append(unit(space.vectors[rows].sum(axis=0)))
            merits.append(len(rows) ** _POWER_OF_USES)

    meanings = unit(wordings.word_vectors[[word.number for word in words]] - wordings.word_vectors.mean(axis=0))
    for word, meaning in zip(words, meanings @ space.axes, strict=True):
        own_vectors, trust = space.vectors[word.rows], len(word.rows) / (len(word.rows) + _DOUBTED_USES)
        centre = unit(trust * unit(own_vectors.sum(axis=0)) + _WEIGHT_OF_THE_WORD * meaning)
        centres.append(centre * (1 + np.clip(_coherence(own_vectors) / _FULL_COHERENCE, 0, 1)) / 2)
        merits.append((len(word.rows) * wordings.word_weights[word.number]) ** _POWER_OF_USES)
    return _Seeds(np.array(centres, np.float32).reshape(-1, space.axes.shape[1]), np.array(merits, np.float32), bonuses)


def _coherence(vectors: Floats) -> float:
    """The mean cosine of two of them."""
    total, count = vectors.sum(axis=0), len(vectors)
    return float(total @ total - count) / (count * (count - 1)) if count > 1 else 0.0


def _covering(fits: Floats, merits: Floats, count: int) -> list[int]:
    """One after another, the seeds that bring the asks nearest to a chosen one. It uses `fits` up."""
    chosen: list[int] = []
    gains = np.subtract(fits, _LEAST_GAIN, out=fits)
    gains.clip(min=0, out=gains)
    while len(chosen) < count and (totals := gains.sum(axis=0) * merits).any():
        chosen.append(best := int(totals.argmax()))
        for gained in chunks(np.flatnonzero(gains[:, best])):
            gains[gained] = (gains[gained] - gains[gained, best, None]).clip(min=0)
    return chosen


def _grown(seeds: Floats, bonuses: Bonuses, vectors: Floats, labels: Labels) -> Floats:
    """The fits, once each centre has moved towards its asks."""
    fits = fits_to(seeds, bonuses, vectors, labels)
    for _ in range(_ROUNDS):
        shares = np.exp((fits - fits.max(axis=1, keepdims=True)) / _SOFTNESS)
        shares /= shares.sum(axis=1, keepdims=True)
        centres = unit(unit(shares.T @ vectors) + _PULL_TO_THE_SEED * seeds)
        fits = fits_to(centres, bonuses, vectors, labels) + _PULL_OF_SIZE * np.log1p(shares.sum(axis=0))
    return fits


def _merged(vectors: Floats, homes: Places, labelled: set[int], fewest: int) -> list[list[int]]:
    """A large area grows from several seeds, such as "room" and "booking". What two labels keep apart stays so."""
    parts = [[area] for area in np.unique(homes).tolist()]
    totals = [vectors[homes == area].sum(axis=0) for (area,) in parts]
    while len(parts) > fewest:
        centres, has_label = unit(np.stack(totals)), np.array([not labelled.isdisjoint(own) for own in parts])
        cosines = np.triu(centres @ centres.T, 1) * ~(has_label & has_label[:, None])
        if cosines.max() < _LEAST_MERGED:
            break
        kept, gone = divmod(int(cosines.argmax()), len(parts))
        parts[kept] += parts.pop(gone)
        totals[kept] += totals.pop(gone)
    return parts

"""Turns examples into arrays, and arrays into batches."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from tokenizers import Tokenizer
from torch import Tensor

from recipes.examples import Example
from recipes.packing import Ids, Rows, pack, tokenize
from threadsift.model.encoders import WIDTH
from threadsift.model.inputs import Floats, position_features


@dataclass(frozen=True)
class Encoded:
    example: Example
    tokens: list[Ids]
    features: Floats
    opening_features: Floats
    labels: NDArray[np.int64]  # for each unit: its part, roles, types, lines and judged lines
    vectors: Floats | None = None  # those that its units should get

    @property
    def size(self) -> int:
        return sum(map(len, self.tokens))


class Batch(NamedTuple):
    """Units stand end to end, and so do those of the opening posts."""

    rows: Rows
    lengths: Tensor
    opening_lengths: Tensor
    features: Tensor
    opening_features: Tensor
    in_opening: Tensor  # indexes of units
    cells: Tensor  # the place of each unit when threads are padded to one length
    opening_cells: Tensor
    threads: Tensor  # the thread of each unit
    posts: Tensor  # a number for each unit's post, unique in the batch
    labels: Tensor
    thread_labels: Tensor  # kind and outcome
    weights: Tensor
    modelled: Tensor  # indexes of the units that have vectors to aim at
    vectors: Tensor


def encode(examples: Sequence[Example], tokenizer: Tokenizer) -> list[Encoded]:
    tokens, encoded = iter(tokenize(tokenizer, [text for example in examples for text in example.texts])), []
    for example in examples:
        units = example.units()
        features = position_features(units)
        opening = features if example.parts[-1] <= 0 else position_features(units[: example.opening_length])
        labels = np.array([example.parts, example.roles, example.types, example.lines, example.judged]).T
        encoded.append(Encoded(example, list(islice(tokens, len(units))), features, opening, labels))
    return encoded


def up_to_last_label(one: Encoded, least: int) -> Encoded:
    """Later units teach nothing."""
    length = max([least, *(np.flatnonzero(one.labels[:, 1:].any(axis=1)) + 1)])
    cut = {name: getattr(one, name)[:length] for name in ("tokens", "features", "opening_features", "labels")}
    return replace(one, **cut)


def shuffled(threads: Sequence[Encoded], tokens: int, epochs: int, seed: int) -> list[list[Encoded]]:
    rng, repeated = random.Random(seed), [one for one in threads for _ in range(one.example.repeats)]
    return in_order(chain.from_iterable(rng.sample(repeated, len(repeated)) for _ in range(epochs)), tokens)


def in_order(threads: Iterable[Encoded], tokens: int) -> list[list[Encoded]]:
    batches: list[list[Encoded]] = []
    filled = tokens
    for one in threads:
        if filled >= tokens:
            batches.append([])
            filled = 0
        batches[-1].append(one)
        filled += one.size
    return batches


def collate(threads: Sequence[Encoded]) -> Batch:
    lengths = np.array([len(one.tokens) for one in threads])
    openings = np.array([len(one.opening_features) for one in threads])
    owners, labels = np.repeat(np.arange(len(threads)), lengths), np.concatenate([one.labels for one in threads])
    places = np.arange(len(owners)) - (lengths.cumsum() - lengths)[owners]
    in_opening = np.flatnonzero(places < openings[owners])
    modelled = [place for place, one in enumerate(threads) if one.vectors is not None]
    vectors = [one.vectors for one in threads if one.vectors is not None]
    arrays = [
        lengths,
        openings,
        np.concatenate([one.features for one in threads]),
        np.concatenate([one.opening_features for one in threads]),
        in_opening,
        owners * lengths.max() + places,
        (owners * openings.max() + places)[in_opening],
        owners,
        np.cumsum((places == 0) | (np.diff(labels[:, 0], prepend=0) != 0)) - 1,
        labels,
        np.array([(one.example.kind, one.example.outcome) for one in threads]),
        np.array([one.example.weight for one in threads], np.float32),
        np.flatnonzero(np.isin(owners, modelled)),
        np.concatenate(vectors or [np.zeros((0, 2 * WIDTH), np.float32)]),
    ]
    return Batch(pack([text for one in threads for text in one.tokens]), *map(torch.from_numpy, arrays))

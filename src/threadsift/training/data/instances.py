"""Turns examples into arrays, and deals them into seeded batches."""

import random
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np
from tokenizers import Tokenizer

from threadsift.core.labels import InfoType, Kind, Role
from threadsift.model import inputs
from threadsift.model.inputs import Floats, Tokens, Unit
from threadsift.text.templates import without_prefix
from threadsift.training.data.examples import Example

_LONGEST_WINDOW = 60
_LONGEST_OPENING = 200  # a step keeps every activation of its sentences in memory
_SHARE_WITHOUT_HINTS = 0.55
_SHARE_WITHOUT_PREFIX = 0.65


@dataclass(frozen=True)
class Instance:
    """A thread or a window on one. A target row holds its weight at each right label, or zeros if unknown."""

    tokens: list[Tokens]
    features: Floats
    opening_features: Floats
    kind: Floats
    role: Floats
    info_type: Floats

    @property
    def opening_length(self) -> int:
        return len(self.opening_features)


def to_instance(example: Example, tokenizer: Tokenizer) -> Instance:
    opening = inputs.opening_length(example.units)
    type_weights = np.array([example.type_weights.get(label, 1) for label in InfoType], dtype=np.float32)
    return Instance(
        inputs.tokenize(example.tokenizer or tokenizer, example.units),
        inputs.position_features(example.units),
        inputs.position_features(example.units[:opening]),
        _targets(Kind, [[example.kind, *example.or_kinds]] if opening else [], example.kind_weight),
        _targets(Role, example.roles[:opening], example.sentence_weight),
        _targets(InfoType, [[label] for label in example.info_types], example.sentence_weight) * type_weights,
    )


def epoch_batches(examples: Sequence[Example], tokenizer: Tokenizer, size: int, seed: int) -> list[list[Instance]]:
    """Shuffled batches of about `size` sentences.

    Over half of the threads lose their title prefix and headings, so that the network learns to read the text,
    yet still profits from a "[Feature]" where there is one.
    """
    rng = random.Random(seed)
    instances: list[Instance] = []
    for example in examples:
        draw = rng.random()
        shown = (
            without_hints(example, headings=draw < _SHARE_WITHOUT_HINTS) if draw < _SHARE_WITHOUT_PREFIX else example
        )
        instances += _windows(to_instance(shown, tokenizer), min(size // 2 + 1, _LONGEST_WINDOW), rng)
    rng.shuffle(instances)
    return in_batches(instances, size)


def in_batches(instances: Sequence[Instance], size: int) -> list[list[Instance]]:
    batches: list[list[Instance]] = []
    filled = size
    for instance in instances:
        if filled >= size or len(instance.tokens) > size:  # the others would be padded to its length
            batches.append([])
            filled = 0
        batches[-1].append(instance)
        filled += len(instance.tokens)
    return batches


def without_hints(example: Example, *, headings: bool) -> Example:
    """The example less its title prefix and, if asked, its headings."""
    kept = [index for index, unit in enumerate(example.units) if not (headings and unit.segment.is_heading)]
    return replace(
        example,
        units=[_without_prefix(example.units[index]) for index in kept],
        roles=[example.roles[index] for index in kept],
        info_types=[example.info_types[index] for index in kept],
    )


def _without_prefix(unit: Unit) -> Unit:
    if unit.part != "title":
        return unit
    return replace(unit, segment=replace(unit.segment, masked=without_prefix(unit.segment.masked)))


def _windows(instance: Instance, length: int, rng: random.Random) -> Iterator[Instance]:
    """A long thread in pieces, so that no batch is all one discussion. The first holds the opening post."""
    # Cut at other places in each epoch.
    first = length if len(instance.tokens) <= length else rng.randint(length // 2, length)
    first = min(max(first, instance.opening_length), _LONGEST_OPENING)
    yield _cut(
        replace(instance, opening_features=instance.opening_features[:first], role=instance.role[:first]), 0, first
    )
    no_opening = replace(
        instance,
        opening_features=instance.opening_features[:0],
        kind=instance.kind[:0],
        role=instance.role[:0],
    )
    for start in range(first, len(instance.tokens), length):
        yield _cut(no_opening, start, start + length)


def _cut(instance: Instance, start: int, end: int) -> Instance:
    return replace(
        instance,
        tokens=instance.tokens[start:end],
        features=instance.features[start:end],
        info_type=instance.info_type[start:end],
    )


def _targets(labels: type[StrEnum], right: Sequence[Collection[str | None]], weight: float) -> Floats:
    rows = [[weight * (label in allowed) for label in labels] for allowed in right]
    return np.array(rows, dtype=np.float32).reshape(-1, len(labels))

"""Writes the model folder for a lesson: decides its languages, its threshold, and whether int8 will do."""

import random
from collections import Counter
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar

from threadsift.model.language import foreign_language, knows_word
from threadsift.threads import OPENING_PARTS
from threadsift.training import validation
from threadsift.training.export import agreement, export
from threadsift.training.lesson import Lesson
from threadsift.training.network import Network, sentences_of
from threadsift.training.recipes import Recipe

_Item = TypeVar("_Item")

# Calibration holds every activation of its sentences in memory.
_CALIBRATION_SENTENCES = 200
_CALIBRATION_TOKENS = 64
_THREADS_TO_AGREE_ON = 200
_LEAST_AGREEMENT = 0.97
_LEAST_SHARE_OF_A_LANGUAGE = 0.05


class Saved(NamedTuple):
    is_int8: bool
    agreement: float  # with the network, on the task where it is least


def save(lesson: Lesson, network: Network, recipe: Recipe, folder: Path) -> Saved:
    trainer = lesson.trainer
    judged = trainer.instances(lesson.held_back)
    write = partial(
        export,
        network,
        trainer.tokenizer,
        folder,
        base_encoder=Path(recipe.encoder).resolve().name if Path(recipe.encoder).exists() else recipe.encoder,
        labels=lesson.labels(recipe),
        thresholds=validation.thresholds(validation.predict(network, judged), judged),
        languages=_languages(lesson),
    )
    # Agreement needs no labels, so training threads make up the number.
    taught = trainer.instances(_sample(lesson.examples, _THREADS_TO_AGREE_ON))
    checked = [one for one in judged + taught if one.opening_length][:_THREADS_TO_AGREE_ON]
    expected = validation.predict(network, checked) if checked else None

    def least_agreement() -> float:
        return min(agreement(folder, checked, expected).values()) if expected else 0.0

    write(
        calibration=[tokens[:_CALIBRATION_TOKENS] for tokens in _sample(sentences_of(taught), _CALIBRATION_SENTENCES)]
    )
    if (share := least_agreement()) >= _LEAST_AGREEMENT:
        return Saved(is_int8=True, agreement=share)
    write(calibration=None)
    return Saved(is_int8=False, agreement=least_agreement())


def _languages(lesson: Lesson) -> list[str]:
    """Those of the training threads, so that the model does not abstain on what it was taught."""
    is_known = partial(knows_word, lesson.trainer.tokenizer)
    openings = (
        [unit.segment for unit in example.units if unit.part in OPENING_PARTS and not unit.segment.is_heading]
        for example in lesson.examples
    )
    counts = Counter(foreign_language(opening, ["en"], is_known) or "en" for opening in openings)
    least = min(counts.total() * _LEAST_SHARE_OF_A_LANGUAGE, max(counts.values()))
    return [language for language, count in counts.most_common() if count >= least]


def _sample(items: Sequence[_Item], count: int) -> list[_Item]:
    return random.Random(0).sample(items, min(count, len(items)))

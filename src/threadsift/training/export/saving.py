"""Writes the model folder for a training set: decides its threshold, and whether int8 will do."""

import math
import random
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar

from threadsift.core.labels import Kind
from threadsift.model.inputs import opening_length
from threadsift.model.language import ENGLISH
from threadsift.model.manifest import BUNDLED_FOLDER, ENCODER_FILE, Manifest
from threadsift.training.export.folder import agreement, export, reader_to_onnx, write_folder
from threadsift.training.fit import validation
from threadsift.training.network.multitask import Network, sentences_of
from threadsift.training.network.restoring import load_reader
from threadsift.training.recipes import Recipe
from threadsift.training.training_set import TrainingSet

_Item = TypeVar("_Item")

# Calibration holds every activation of its sentences in memory.
_CALIBRATION_SENTENCES = 200
_CALIBRATION_TOKENS = 64
_THREADS_TO_AGREE_ON = 200
_LEAST_AGREEMENT = 0.97
_LOWEST_THRESHOLD = 0.7
_MOST_FALSE_REQUESTS = 0.08


class Saved(NamedTuple):
    is_int8: bool
    agreement: float  # with the network, on the task where it is least


def save(training_set: TrainingSet, network: Network, recipe: Recipe, folder: Path) -> Saved:
    trainer = training_set.trainer
    judged = trainer.instances(training_set.held_back)
    write = partial(
        export,
        network,
        trainer.tokenizer,
        folder,
        base_encoder=Path(recipe.encoder).resolve().name if Path(recipe.encoder).exists() else recipe.encoder,
        labels=training_set.labels(recipe),
        thresholds=validation.thresholds(validation.predict(network, judged), judged),
        languages=training_set.languages,
    )
    # Agreement needs no labels, so training threads make up the number.
    taught = trainer.instances(_sample(training_set.examples, _THREADS_TO_AGREE_ON))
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


def save_adapted(training_set: TrainingSet, network: Network, recipe: Recipe, folder: Path) -> None:
    """The new reader over the bundled encoder. It still gives every label."""
    bundled = Manifest.load(BUNDLED_FOLDER)
    thresholds = {"confident_request": bundled.thresholds["confident_request"]}
    judged = [example for example in training_set.held_back if example.kind and opening_length(example.units)]
    if judged and training_set.labels(recipe)["kind"]:
        instances, feature = training_set.trainer.instances(judged), list(Kind).index(Kind.FEATURE)
        before, after = (
            validation.predict(one, instances).kind.softmax(dim=1)[:, feature].tolist()
            for one in (Network(network.encoder, load_reader()), network)
        )
        usual = matching_threshold(thresholds["confident_request"], before, after)
        thresholds["confident_request"] = safe_threshold(usual, after, [e.kind == Kind.FEATURE for e in judged])
    write_folder(
        folder,
        (BUNDLED_FOLDER / ENCODER_FILE).read_bytes(),
        reader_to_onnx(network.reader, network.encoder.width),
        training_set.trainer.tokenizer,
        base_encoder=bundled.base_encoder,
        labels=bundled.labels,
        thresholds=thresholds,
        languages=[ENGLISH],  # the others are the bundled multilingual encoder's, for as long as it matches this one
    )


def matching_threshold(usual: float, before: Sequence[float], after: Sequence[float]) -> float:
    """Softened scores may never reach the usual one. This lets as many threads through as that did before."""
    passed = sorted(after, reverse=True)[: sum(score >= usual for score in before)]
    return max(_LOWEST_THRESHOLD, min([usual, *(math.floor(score * 1000) / 1000 for score in passed)]))


def safe_threshold(usual: float, scores: Sequence[float], is_request: Sequence[bool]) -> float:
    """A few dozen threads cannot set a threshold, but they can show that the usual one lets too much through."""
    above = sorted((score, right) for score, right in zip(scores, is_request, strict=True) if score >= usual)
    while sum(not right for _, right in above) > len(above) * _MOST_FALSE_REQUESTS + 1:
        usual = min(1.0, round(above[0][0] + 0.001, 3))
        above = [(score, right) for score, right in above[1:] if score >= usual]
    return usual


def _sample(items: Sequence[_Item], count: int) -> list[_Item]:
    return random.Random(0).sample(items, min(count, len(items)))

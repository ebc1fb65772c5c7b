"""A person's labelled threads, made ready for a trainer, and the model folder that comes of them."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from threadsift.errors import ThreadsiftError
from threadsift.labels import LABELS
from threadsift.threads import Thread
from threadsift.training import demar, validation
from threadsift.training.examples import Example, to_examples
from threadsift.training.export import agreement, export
from threadsift.training.holdout import hold_back
from threadsift.training.network import Network, sentences_of
from threadsift.training.recipes import Recipe
from threadsift.training.trainers import Trainer

_Item = TypeVar("_Item")

_CALIBRATION_SENTENCES = 500
_THREADS_TO_AGREE_ON = 300
_LEAST_AGREEMENT = 0.97
HOW_TO_LABEL = 'A thread needs a "kind", or "sentences" with a "role" or an "info_type". Correct the output of analyze.'


@dataclass(frozen=True)
class Lesson:
    trainer: Trainer
    examples: list[Example]
    held_back: list[Example]
    held_back_threads: list[Thread]
    labels: dict[str, list[str]]
    """By task, the labels that the examples teach. A task needs two, and a share of the loss."""

    def save(self, network: Network, recipe: Recipe, folder: Path) -> bool:
        """Export to int8, unless that changes too many labels. Says whether it is int8."""
        sentences = sentences_of(self.trainer.instances(_sample(self.examples, _CALIBRATION_SENTENCES)))
        judged = self.trainer.instances(self.held_back)
        thresholds = validation.thresholds(validation.predict(network, judged), judged)
        # Agreement needs no labels, so training threads make up the number.
        pool = [*self.held_back[:_THREADS_TO_AGREE_ON], *_sample(self.examples, _THREADS_TO_AGREE_ON)]
        checked = [one for one in self.trainer.instances(pool[:_THREADS_TO_AGREE_ON]) if one.opening_length]
        expected = validation.predict(network, checked) if checked else None
        for calibration in (_sample(sentences, _CALIBRATION_SENTENCES), None):
            export(
                network,
                self.trainer.tokenizer,
                folder,
                calibration=calibration,
                base_encoder=Path(recipe.encoder).name if Path(recipe.encoder).exists() else recipe.encoder,
                labels=self.labels,
                thresholds=thresholds,
                languages=["en"],
            )
            if calibration and expected and min(agreement(folder, checked, expected).values()) >= _LEAST_AGREEMENT:
                return True
        return False


def prepare(trainer: Trainer, recipe: Recipe, threads: Sequence[Thread], held_back: Sequence[Thread] | None) -> Lesson:
    """Without `held_back`, it takes some of `threads`."""
    usable = [(thread, examples[0]) for thread in threads if (examples := _teachable(trainer, [thread]))]
    if len(usable) < 2:
        raise ThreadsiftError(f"Fewer than two threads have prose with labels that this preset learns. {HOW_TO_LABEL}")
    taught = [thread for thread, _ in usable]
    if held_back is None:
        taught, held_back = hold_back(taught, recipe.seed)
    kept = set(map(id, taught))
    examples = [example for thread, example in usable if id(thread) in kept]
    lesson = Lesson(trainer, examples, _teachable(trainer, held_back), list(held_back), _labels_in(examples, recipe))
    if not any(lesson.labels.values()):
        raise ThreadsiftError("There is nothing to learn: no task with a share of the loss has two different labels.")
    if not lesson.held_back:
        raise ThreadsiftError(f"No validation thread has prose with labels that this preset learns. {HOW_TO_LABEL}")
    return lesson


def _teachable(trainer: Trainer, threads: Iterable[Thread]) -> list[Example]:
    examples = to_examples(threads, sentences_for_kind=demar.SENTENCES)
    return [example for example in trainer.teachable(examples) if example.units and example.has_labels]


def _labels_in(examples: Sequence[Example], recipe: Recipe) -> dict[str, list[str]]:
    seen: dict[str, set[str | None]] = {
        "kind": {example.kind for example in examples},
        "role": {role for example in examples for roles in example.roles for role in roles},
        "info_type": {info_type for example in examples for info_type in example.info_types},
    }
    known = {task: [label for label in labels if label in seen[task]] for task, labels in LABELS.items()}
    shares = {task: recipe.kind_share if task == "kind" else 1 - recipe.kind_share for task in LABELS}
    return {task: labels if len(labels) > 1 and shares[task] else [] for task, labels in known.items()}


def _sample(items: Sequence[_Item], count: int) -> list[_Item]:
    return random.Random(0).sample(items, min(count, len(items)))

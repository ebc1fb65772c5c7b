"""A person's labelled threads, made ready for a trainer."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from threadsift.errors import ThreadsiftError
from threadsift.labels import LABELS
from threadsift.overlap import best_overlaps
from threadsift.threads import Sentence, Thread
from threadsift.training import demar
from threadsift.training.examples import Example, to_examples
from threadsift.training.holdout import hold_back
from threadsift.training.recipes import Recipe
from threadsift.training.trainers import Trainer

HOW_TO_LABEL = 'A thread needs a "kind", or "sentences" with a "role" or an "info_type". Correct the output of analyze.'


@dataclass(frozen=True)
class Lesson:
    trainer: Trainer
    examples: list[Example]
    held_back: list[Example]
    held_back_threads: list[Thread]
    stray_spans: list[str]
    """For each labelled span that overlaps no sentence, its thread's id."""

    def labels(self, recipe: Recipe) -> dict[str, list[str]]:
        """By task, the labels that the examples teach. A task needs two, and a share of the loss."""
        seen: dict[str, set[str | None]] = {
            "kind": {example.kind for example in self.examples},
            "role": {role for example in self.examples for roles in example.roles for role in roles},
            "info_type": {info_type for example in self.examples for info_type in example.info_types},
        }
        known = {task: [label for label in labels if label in seen[task]] for task, labels in LABELS.items()}
        return {task: labels if len(labels) > 1 and task in recipe.tasks else [] for task, labels in known.items()}


def prepare(trainer: Trainer, recipe: Recipe, threads: Sequence[Thread], held_back: Sequence[Thread] | None) -> Lesson:
    """Without `held_back`, it takes some of `threads`."""
    usable: list[tuple[Thread, Example]] = []
    stray_spans = []
    for thread in threads:
        found = _examples([thread])
        stray_spans += [thread.id] * _count_strays(thread, found)
        usable += [(thread, example) for example in _teachable(trainer, found)]
    if len(usable) < 2:
        raise ThreadsiftError(f"Fewer than two threads have prose with labels that this preset learns. {HOW_TO_LABEL}")
    taught = [thread for thread, _ in usable]
    if held_back is None:
        taught, held_back = hold_back(taught, recipe.seed)
    kept = set(map(id, taught))
    examples = [example for thread, example in usable if id(thread) in kept]
    lesson = Lesson(trainer, examples, _teachable(trainer, _examples(held_back)), list(held_back), stray_spans)
    if not any(lesson.labels(recipe).values()):
        raise ThreadsiftError("There is nothing to learn: no task with a share of the loss has two different labels.")
    if not lesson.held_back:
        raise ThreadsiftError(f"No validation thread has prose with labels that this preset learns. {HOW_TO_LABEL}")
    return lesson


def _examples(threads: Iterable[Thread]) -> list[Example]:
    return to_examples(threads, sentences_for_kind=demar.SENTENCES)


def _teachable(trainer: Trainer, examples: Sequence[Example]) -> list[Example]:
    return [example for example in trainer.teachable(examples) if example.units and example.has_labels]


def _count_strays(thread: Thread, examples: Sequence[Example]) -> int:
    units = [unit for example in examples for unit in example.units if not unit.segment.is_heading]
    sentences = [Sentence(part=unit.part, start=unit.segment.start, end=unit.segment.end) for unit in units]
    spans = [(span.part, span.start, span.end) for span in thread.sentences if span.role or span.info_type]
    return sum(found is None for found in best_overlaps(sentences, spans))

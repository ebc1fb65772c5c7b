"""A person's labelled threads, made ready for a trainer."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace

from threadsift.core.corrections import has_labels
from threadsift.core.errors import ThreadsiftError
from threadsift.core.labels import LABELS
from threadsift.core.overlap import best_overlaps
from threadsift.core.threads import Sentence, Thread
from threadsift.model.manifest import bundled_manifest
from threadsift.training.data.evidence import ThreadKey
from threadsift.training.data.examples import Example
from threadsift.training.data.holdout import hold_back, hold_back_newest
from threadsift.training.data.languages import can_read, language_outside
from threadsift.training.fit.trainers import Trainer
from threadsift.training.recipes import Recipe

HOW_TO_LABEL = (
    'A thread needs a label that --map knows, a "kind", or "sentences" with a "role" or an "info_type". '
    "Correct the output of analyze."
)
_LEAST_SHARE_OF_A_LANGUAGE = 0.05


@dataclass(frozen=True)
class TrainingSet:
    trainer: Trainer
    examples: list[Example]
    """Those with no label are there to be answered as before."""

    held_back: list[Example]
    held_back_threads: list[Thread]
    languages: list[str]
    stray_spans: list[str] = field(default_factory=list)
    """For each labelled span that overlaps no sentence, its thread's id."""

    foreign: Counter[str] = field(default_factory=Counter)
    """By language, the threads that were left out because the model will abstain on them."""

    def labels(self, recipe: Recipe) -> dict[str, list[str]]:
        """By task, the labels that the examples teach. A task needs a share of the loss, and a new model two labels."""
        seen: dict[str, set[str | None]] = {
            "kind": {example.kind for example in self.examples},
            "role": {role for example in self.examples for roles in example.roles for role in roles},
            "info_type": {info_type for example in self.examples for info_type in example.info_types},
        }
        fewest = 1 if recipe.adapts else 2
        known = {task: [label for label in labels if label in seen[task]] for task, labels in LABELS.items()}
        return {task: found if len(found) >= fewest and task in recipe.tasks else [] for task, found in known.items()}


def prepare(
    trainer: Trainer,
    recipe: Recipe,
    threads: Sequence[Thread],
    held_back: Sequence[Thread] | None,
    by_tracker: Collection[ThreadKey],
) -> TrainingSet:
    """Without `held_back`, it takes some of `threads`."""

    def examples_of(thread: Thread) -> list[Example]:
        is_trackers = (thread.project, thread.id) in by_tracker
        return [replace(example, kind_is_trackers=is_trackers) for example in trainer.examples([thread])]

    usable: list[tuple[Thread, Example]] = []
    stray_spans = []
    for thread in filter(has_labels, threads):
        found = examples_of(thread)
        stray_spans += [thread.id] * _count_strays(thread, found)
        usable += [(thread, example) for example in _teachable(trainer, found)]

    languages = _languages(trainer, recipe, [example for _, example in usable])
    outside = [language_outside(example.units, languages) for _, example in usable]
    foreign = Counter(filter(None, outside))
    usable = [pair for pair, language in zip(usable, outside, strict=True) if not language]
    if len(usable) < 2:
        cure = about_foreign(foreign) if foreign else HOW_TO_LABEL
        raise ThreadsiftError(f"Fewer than two threads have prose with labels that this preset learns. {cure}")

    taught = [thread for thread, _ in usable]
    if held_back is None:
        taught, held_back = hold_back_newest(taught) if recipe.adapts else hold_back(taught, recipe.seed)
    kept = set(map(id, taught))
    examples = [example for thread, example in usable if id(thread) in kept]
    rehearsed = trainer.examples(trainer.rehearsed([t for t in threads if not has_labels(t)], recipe.seed))
    examples += [example for example in rehearsed if not language_outside(example.units, languages)]
    held_back_examples = _teachable(trainer, [example for thread in held_back for example in examples_of(thread)])
    training_set = TrainingSet(trainer, examples, held_back_examples, list(held_back), languages, stray_spans, foreign)
    if not any(training_set.labels(recipe).values()):
        lack = "a label" if recipe.adapts else "two different labels"
        raise ThreadsiftError(f"There is nothing to learn: no task with a share of the loss has {lack}.")
    if not training_set.held_back:
        raise ThreadsiftError(f"No validation thread has prose with labels that this preset learns. {HOW_TO_LABEL}")
    return training_set


def about_foreign(foreign: Counter[str]) -> str:
    commonest = [code for code, _ in foreign.most_common(3)]
    return (
        f"Left out, in a language that the model will not judge: {foreign.total():,} "
        f"({', '.join(f'{code} {foreign[code]:,}' for code in commonest)}). "
        "To learn one, name a multilingual --encoder, and give its code in --languages."
    )


def _languages(trainer: Trainer, recipe: Recipe, examples: Sequence[Example]) -> list[str]:
    """English, and those that were asked for or else those of the threads, if the encoder can read them."""
    if recipe.adapts:
        return bundled_manifest().languages
    others = list(recipe.languages)
    if not others:
        counts = Counter(language_outside(example.units, ["en"]) for example in examples)
        common = [code for code, count in counts.most_common() if count >= len(examples) * _LEAST_SHARE_OF_A_LANGUAGE]
        others = [code for code in common if code and can_read(trainer.tokenizer, code)]
    return list(dict.fromkeys(["en", *others]))


def _teachable(trainer: Trainer, examples: Sequence[Example]) -> list[Example]:
    return [example for example in trainer.teachable(examples) if example.units and example.has_labels]


def _count_strays(thread: Thread, examples: Sequence[Example]) -> int:
    units = [unit for example in examples for unit in example.units if not unit.segment.is_heading]
    sentences = [Sentence(part=unit.part, start=unit.segment.start, end=unit.segment.end) for unit in units]
    spans = [(span.part, span.start, span.end) for span in thread.sentences if span.role or span.info_type]
    return sum(found is None for found in best_overlaps(sentences, spans))

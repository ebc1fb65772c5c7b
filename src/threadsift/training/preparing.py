"""From sources and settings to a recipe and a training set."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from threadsift.core.corrections import has_labels
from threadsift.core.errors import ThreadsiftError
from threadsift.core.threads import Thread
from threadsift.sources.inputs import Inputs, Source
from threadsift.training.data.evidence import Evidence, Predictions, gather
from threadsift.training.data.labelling import Labelling, tell
from threadsift.training.data.languages import check_bundled, check_codes, check_vocabulary
from threadsift.training.data.marked import with_marks
from threadsift.training.fit.adapting import AdaptingTrainer
from threadsift.training.fit.trainers import DemarTrainer, OurTrainer, Trainer
from threadsift.training.recipes import ADAPT, OURS, PRESETS, Recipe
from threadsift.training.training_set import HOW_TO_LABEL, TrainingSet, about_foreign, prepare

FIXED_NETWORK = "Adapting keeps the bundled model's --encoder and --hidden. To choose them, give --preset threadsift."
# With both fewer threads and a smaller share than these, the other kinds are strays.
_FEWEST_OF_OTHER_KINDS = 10
_LEAST_SHARE_OF_OTHER_KINDS = 0.05


def recipe_from(preset: str | None, languages: Sequence[str] | None, **settings: Any) -> Recipe:
    """The preset, with those settings that are not None."""
    if preset and preset not in PRESETS:
        raise ValueError(f"The preset must be one of {', '.join(PRESETS)}, not {preset!r}.")
    recipe = PRESETS[preset] if preset else OURS if settings.get("encoder") else ADAPT
    if recipe.adapts and (settings.get("encoder") or settings.get("hidden")):
        raise ThreadsiftError(FIXED_NETWORK)
    codes = (languages,) if isinstance(languages, str) else tuple(languages or ())
    check_codes(codes)
    return replace(recipe, languages=codes, **{name: value for name, value in settings.items() if value is not None})


def read_training_set(inputs: Inputs, labelling: Labelling, recipe: Recipe, validation: Source | None) -> TrainingSet:
    say = inputs.watcher.say
    trainer = _trainer(recipe)
    if recipe.adapts:
        check_bundled(recipe.languages)
    else:
        check_vocabulary(trainer.tokenizer, recipe.languages, recipe.encoder)
    evidence = _read_labelled(inputs, labelling, recipe)
    threads = _without_lone_kind(evidence, say) if recipe.adapts else evidence.threads
    held_back = None
    if validation:
        whole = replace(inputs, sources=[validation], state="all", since=None, limit=None)
        judged = _read_labelled(whole, labelling, recipe)
        held_back = list(filter(has_labels, judged.threads))
        evidence.by_tracker |= judged.by_tracker
        threads = _apart_from(held_back, threads, say)
    training_set = prepare(trainer, recipe, threads, held_back, evidence.by_tracker)
    taught = sum(example.has_labels for example in training_set.examples)
    rehearsed = len(training_set.examples) - taught
    unused = (
        len(threads)
        - len(training_set.examples)
        - training_set.foreign.total()
        - (0 if held_back else len(training_set.held_back))
    )
    newest = "the newest " if recipe.adapts and not held_back else ""
    say(
        f"Training on {taught:,} thread{'s' * (taught != 1)}, "
        f"and validating on {newest}{len(training_set.held_back):,}."
        + (f" With no label, and used to keep the old answers: {rehearsed:,}." if rehearsed else "")
        + (f" Left out, with no prose or no label to learn: {unused:,}." if unused else "")
    )
    if training_set.foreign:
        say(about_foreign(training_set.foreign))
    if training_set.stray_spans:
        say(
            f"Labels left out because their offsets cover no sentence: {len(training_set.stray_spans):,}, "
            f"the first in thread {training_set.stray_spans[0]}. "
            "They may be on code, or the text was changed after it was labelled."
        )
    return training_set


def _trainer(recipe: Recipe) -> Trainer:
    if recipe.adapts:
        return AdaptingTrainer()
    return DemarTrainer(recipe.encoder) if recipe.preset == "demar" else OurTrainer(recipe.encoder)


def _read_labelled(inputs: Inputs, labelling: Labelling, recipe: Recipe) -> Evidence:
    """A new model has no answers of its own to keep, so the predictions that nobody corrected stand in for those."""
    unread = Predictions.DROPPED if recipe.adapts else Predictions.KEPT
    predictions = Predictions.REVIEWED if labelling.reviewed else unread
    say = inputs.watcher.say
    threads = with_marks(inputs.threads(labels_first=True), labelling)
    evidence = gather(threads, labelling.kind_map(), predictions)
    tell(evidence, labelling, predictions, say)
    if labelling.marks.marks:
        marked = sum(labelling.marks.says_request(thread) is not None for thread in evidence.threads)
        evidence.corrected["kind"] += marked
        say(f"Kinds from the decisions in {labelling.marks.file}: {marked:,}.")
    if not any(map(has_labels, evidence.threads)):
        raise ThreadsiftError(f"No thread in {inputs.names} has a label. {HOW_TO_LABEL}")
    if predictions is Predictions.DROPPED and any(evidence.corrected.values()):
        say("A correction is where the old model was wrong, so before and after will flatter the new one.")
    return evidence


def _apart_from(held_back: list[Thread], threads: list[Thread], say: Callable[[str], None]) -> list[Thread]:
    judged = {(thread.id, thread.title, thread.body) for thread in held_back}
    others = [thread for thread in threads if (thread.id, thread.title, thread.body) not in judged]
    if not any(map(has_labels, others)):
        raise ThreadsiftError("Every labelled thread is in --validation too. Name other threads, or leave it out.")
    if shared := len(threads) - len(others):
        say(f"Not learned, since they are in --validation too: {shared:,}.")
    return others


def _without_lone_kind(evidence: Evidence, say: Callable[[str], None]) -> list[Thread]:
    """From requests alone, the model would learn that everything is one. Corrections may well all go one way."""
    kinds = Counter(thread.kind for thread in evidence.threads if thread.kind)
    if evidence.corrected["kind"] >= kinds.total() / 2:
        return evidence.threads
    ((kind, count),) = kinds.most_common(1)
    if kinds.total() - count >= min(_FEWEST_OF_OTHER_KINDS, kinds.total() * _LEAST_SHARE_OF_OTHER_KINDS):
        return evidence.threads
    cause = (
        f"The kind is {kind} for {count:,} of the {kinds.total():,} threads that have one, so kinds cannot be learned. "
        "Give --map for another, or --unlabelled KIND if the threads without a label are all of one kind."
    )
    threads = [replace(thread, kind=None) for thread in evidence.threads]
    if not any(map(has_labels, threads)):
        raise ThreadsiftError(cause)
    say(cause)
    return threads

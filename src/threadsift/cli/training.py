"""From the options of `train` and `tune` to a training set. It needs the train extra."""

from argparse import Namespace
from collections import Counter
from dataclasses import fields, replace
from pathlib import Path
from tempfile import TemporaryFile

from threadsift.cli.inputs import read_threads
from threadsift.cli.labelling import kind_map, tell
from threadsift.cli.streams import warn
from threadsift.core.corrections import has_labels
from threadsift.core.errors import ThreadsiftError
from threadsift.core.threads import Thread
from threadsift.model import manifest
from threadsift.sources import source_name
from threadsift.training.data.evidence import Evidence, Predictions, gather
from threadsift.training.data.languages import check_codes, check_vocabulary
from threadsift.training.fit.adapting import AdaptingTrainer
from threadsift.training.fit.trainers import DemarTrainer, OurTrainer, Trainer
from threadsift.training.recipes import ADAPT, OURS, PRESETS, Recipe
from threadsift.training.training_set import HOW_TO_LABEL, TrainingSet, about_foreign, prepare

FIXED_NETWORK = "Adapting keeps the bundled model's --encoder and --hidden. To choose them, give --preset threadsift."
# With both fewer threads and a smaller share than these, the other kinds are strays.
_FEWEST_OF_OTHER_KINDS = 10
_LEAST_SHARE_OF_OTHER_KINDS = 0.05


def recipe_from(options: Namespace) -> Recipe:
    preset = PRESETS[options.preset] if options.preset else OURS if options.encoder else ADAPT
    given = {field.name: getattr(options, field.name, None) for field in fields(Recipe)}
    if preset.adapts and (given["encoder"] or given["hidden"]):
        raise ThreadsiftError(FIXED_NETWORK)
    given["languages"] = tuple(options.languages or ())
    check_codes(options.languages or ())
    return replace(preset, **{name: value for name, value in given.items() if value is not None})


def check_folder(path: Path) -> None:
    """Checked before training, so that no run ends with nowhere to go."""
    folder = path.resolve()
    try:
        contents = sorted(entry.name for entry in folder.glob("[!.]*"))
        for written in [next(filter(Path.exists, folder.parents), folder), *filter(Path.exists, [folder])]:
            TemporaryFile(dir=written).close()
    except OSError as error:
        raise ThreadsiftError(f"Cannot write a model to {path}: {error.strerror}. Name another folder.") from None
    if contents and not (folder / manifest.READER_FILE).exists():
        raise ThreadsiftError(f"{path} holds {contents[0]}, and is not a model folder. Name a new or empty folder.")


def read_training_set(options: Namespace, recipe: Recipe) -> TrainingSet:
    trainer = _trainer(recipe)
    check_vocabulary(trainer.tokenizer, recipe.languages, recipe.encoder or "the bundled model")
    evidence = _read_labelled(options, recipe)
    threads = _without_lone_kind(evidence) if recipe.adapts else evidence.threads
    held_back = None
    if options.validation:
        whole = {"sources": [options.validation], "state": "all", "since": None, "limit": None}
        held_back = list(filter(has_labels, _read_labelled(Namespace(**vars(options) | whole), recipe).threads))
        threads = _apart_from(held_back, threads)
    training_set = prepare(trainer, recipe, threads, held_back)
    taught = sum(example.has_labels for example in training_set.examples)
    rehearsed = len(training_set.examples) - taught
    unused = (
        len(threads)
        - len(training_set.examples)
        - training_set.foreign.total()
        - (0 if held_back else len(training_set.held_back))
    )
    newest = "the newest " if recipe.adapts and not held_back else ""
    warn(
        f"Training on {taught:,} thread{'s' * (taught != 1)}, "
        f"and validating on {newest}{len(training_set.held_back):,}."
        + (f" With no label, and used to keep the old answers: {rehearsed:,}." if rehearsed else "")
        + (f" Left out, with no prose or no label to learn: {unused:,}." if unused else "")
    )
    if training_set.foreign:
        warn(about_foreign(training_set.foreign))
    if training_set.stray_spans:
        warn(
            f"Labels left out because their offsets cover no sentence: {len(training_set.stray_spans):,}, "
            f"the first in thread {training_set.stray_spans[0]}. "
            "They may be on code, or the text was changed after it was labelled."
        )
    return training_set


def _trainer(recipe: Recipe) -> Trainer:
    if recipe.adapts:
        return AdaptingTrainer()
    return DemarTrainer(recipe.encoder) if recipe.preset == "demar" else OurTrainer(recipe.encoder)


def _read_labelled(options: Namespace, recipe: Recipe) -> Evidence:
    """A new model has no answers of its own to keep, so the predictions that nobody corrected stand in for those."""
    unread = Predictions.DROPPED if recipe.adapts else Predictions.KEPT
    predictions = Predictions.REVIEWED if options.reviewed else unread
    evidence = gather(read_threads(options), kind_map(options), predictions)
    tell(evidence, options, predictions)
    if not any(map(has_labels, evidence.threads)):
        sources = ", ".join(map(source_name, options.sources))
        raise ThreadsiftError(f"No thread in {sources} has a label. {HOW_TO_LABEL}")
    if predictions is Predictions.DROPPED and any(evidence.corrected.values()):
        warn("A correction is where the old model was wrong, so before and after will flatter the new one.")
    return evidence


def _apart_from(held_back: list[Thread], threads: list[Thread]) -> list[Thread]:
    judged = {(thread.id, thread.title, thread.body) for thread in held_back}
    others = [thread for thread in threads if (thread.id, thread.title, thread.body) not in judged]
    if not any(map(has_labels, others)):
        raise ThreadsiftError("Every labelled thread is in --validation too. Name other threads, or leave it out.")
    if shared := len(threads) - len(others):
        warn(f"Not learned, since they are in --validation too: {shared:,}.")
    return others


def _without_lone_kind(evidence: Evidence) -> list[Thread]:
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
    warn(cause)
    return threads

"""What `train` and `tune` share. It needs the train extra."""

from argparse import Namespace
from dataclasses import fields, replace
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

from rich.console import Console

from threadsift.cli.inputs import read_threads
from threadsift.cli.streams import warn
from threadsift.errors import ThreadsiftError
from threadsift.evaluation import evaluate, has_labels
from threadsift.model import manifest
from threadsift.model.analyzer import Analyzer
from threadsift.reports.evaluation import print_evaluation
from threadsift.threads import Thread
from threadsift.training.lesson import HOW_TO_LABEL, Lesson, prepare
from threadsift.training.network import Network
from threadsift.training.recipes import PRESETS, Recipe
from threadsift.training.trainers import trainer_for


def recipe_from(options: Namespace) -> Recipe:
    given = {field.name: getattr(options, field.name, None) for field in fields(Recipe)}
    return replace(PRESETS[options.preset], **{name: value for name, value in given.items() if value is not None})


def model_folder(path: Path) -> Path:
    """Checked before training, so that no run ends with nowhere to go."""
    folder = path.resolve()
    try:
        contents = sorted(entry.name for entry in folder.iterdir()) if folder.exists() else []
        folder.parent.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=folder.parent).close()
    except OSError as error:
        raise ThreadsiftError(f"Cannot write a model to {path}: {error.strerror}. Name another folder.") from None
    if contents and not (folder / manifest.READER_FILE).exists():
        raise ThreadsiftError(f"{path} holds {contents[0]}, and is not a model folder. Name a new or empty folder.")
    return folder


def read_lesson(options: Namespace, recipe: Recipe) -> Lesson:
    threads = list(read_threads(options))
    held_back = None
    if options.validation:
        held_back = _labelled(list(read_threads(Namespace(**vars(options) | {"sources": [options.validation]}))))
    labelled = _labelled(threads)
    lesson = prepare(trainer_for(recipe), recipe, labelled, held_back)
    unused = len(threads) - len(lesson.examples) - (0 if held_back else len(lesson.held_back))
    warn(
        f"Training on {len(lesson.examples):,} threads, and validating on {len(lesson.held_back):,}."
        + (f" Left out, with no prose or no label to learn: {unused:,}." if unused else "")
    )
    return lesson


def publish(lesson: Lesson, network: Network, recipe: Recipe, folder: Path, console: Console) -> None:
    """Write the model folder, and score what was written. A model that is there stays until the new one is whole."""
    with TemporaryDirectory(dir=folder.resolve().parent) as staging:
        is_int8 = lesson.save(network, recipe, Path(staging))
        folder.mkdir(exist_ok=True)
        for name in manifest.FILES:
            Path(staging, name).replace(folder / name)
    if not is_int8:
        warn("The encoder stays in floating point, larger and slower, because int8 changed over 3% of its labels.")
    if untaught := [task for task, labels in lesson.labels.items() if not labels]:
        warn(f"The model gives null for what it did not learn: {', '.join(untaught)}.")
    analyzer, threads = Analyzer(folder), lesson.held_back_threads
    console.out("On the validation threads:\n")
    print_evaluation(evaluate(zip(threads, analyzer.analyze(threads), strict=True), analyzer.labels), console)
    warn(f"Wrote the model. Use it with: --model {folder}")


def _labelled(threads: list[Thread]) -> list[Thread]:
    if found := list(filter(has_labels, threads)):
        return found
    raise ThreadsiftError(f"None of the {len(threads):,} threads has a label. {HOW_TO_LABEL}")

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
from threadsift.training.saving import save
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
        for written in [folder.parent, *([folder] if folder.exists() else [])]:
            TemporaryFile(dir=written).close()
    except OSError as error:
        raise ThreadsiftError(f"Cannot write a model to {path}: {error.strerror}. Name another folder.") from None
    if contents and not (folder / manifest.READER_FILE).exists():
        raise ThreadsiftError(f"{path} holds {contents[0]}, and is not a model folder. Name a new or empty folder.")
    return folder


def read_lesson(options: Namespace, recipe: Recipe) -> Lesson:
    threads = list(read_threads(options))
    held_back = None
    if options.validation:
        whole = {"sources": [options.validation], "state": "all", "since": None, "limit": None}
        held_back = _labelled(list(read_threads(Namespace(**vars(options) | whole))))
    labelled = _labelled(threads)
    lesson = prepare(trainer_for(recipe), recipe, labelled, held_back)
    unused = len(threads) - len(lesson.examples) - (0 if held_back else len(lesson.held_back))
    warn(
        f"Training on {len(lesson.examples):,} threads, and validating on {len(lesson.held_back):,}."
        + (f" Left out, with no prose or no label to learn: {unused:,}." if unused else "")
    )
    if lesson.stray_spans:
        warn(
            f"Labels left out because their offsets cover no sentence: {len(lesson.stray_spans):,}, the first "
            f"in thread {lesson.stray_spans[0]}. They may be on code, or the text was changed after it was labelled."
        )
    return lesson


def publish(lesson: Lesson, network: Network, recipe: Recipe, folder: Path, console: Console) -> None:
    """Write the model folder, and score what was written. A model that is there stays until the new one is whole."""
    # Inside the folder if it exists, since it may be a volume of its own.
    with TemporaryDirectory(dir=folder if folder.exists() else folder.resolve().parent, prefix=".") as staging:
        saved = save(lesson, network, recipe, Path(staging))
        folder.mkdir(exist_ok=True)
        for name in manifest.FILES:
            Path(staging, name).replace(folder / name)
    form = "int8" if saved.is_int8 else "floating point, larger and slower, since int8 changed too many labels"
    warn(
        f"The encoder is in {form}. The folder gives the same labels as the network for {saved.agreement:.1%} or more."
    )
    if untaught := [task for task, labels in lesson.labels(recipe).items() if not labels]:
        warn(f"The model gives null for what it did not learn: {', '.join(untaught)}.")
    analyzer, threads = Analyzer(folder), lesson.held_back_threads
    console.out("On the validation threads:\n")
    print_evaluation(evaluate(zip(threads, analyzer.analyze(threads), strict=True), analyzer.labels), console)
    warn(f"Wrote the model. Use it with: --model {folder}")


def _labelled(threads: list[Thread]) -> list[Thread]:
    if found := list(filter(has_labels, threads)):
        return found
    raise ThreadsiftError(f"None of the {len(threads):,} threads has a label. {HOW_TO_LABEL}")

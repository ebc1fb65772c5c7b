"""Writes the model that `train` or `tune` made, and scores what was written. It needs the train extra."""

import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from rich.console import Console

from threadsift.cli.streams import warn
from threadsift.evaluation.comparison import Verdict, compare, unchanged
from threadsift.evaluation.scores import evaluate
from threadsift.model import manifest
from threadsift.model.analyzer import Analyzer
from threadsift.reports.evaluation import print_changes, print_evaluation
from threadsift.training.export.saving import save, save_adapted
from threadsift.training.network.multitask import Network
from threadsift.training.recipes import Recipe
from threadsift.training.training_set import TrainingSet

_DOUBTS = {
    Verdict.WORSE: "worse than the bundled one",
    Verdict.ONE_SIDED: "no better than the bundled one, as far as threads with only one label can show",
    Verdict.UNCLEAR: "no better than the bundled one, as far as so few threads can show",
}


def publish(training_set: TrainingSet, network: Network, recipe: Recipe, folder: Path, console: Console) -> None:
    (_publish_adapted if recipe.adapts else _publish_new)(training_set, network, recipe, folder, console)


def _publish_adapted(
    training_set: TrainingSet, network: Network, recipe: Recipe, folder: Path, console: Console
) -> None:
    with _replacing(folder) as staging:
        save_adapted(training_set, network, recipe, staging)
    threads = training_set.held_back_threads
    old, new = Analyzer(), Analyzer(folder)
    usual, raised = (analyzer.thresholds["confident_request"] for analyzer in (old, new))
    if raised != usual:
        warn(f"Raised confident_request from {usual} to {raised}: too many threads above it were no requests.")
    before, after = (list(analyzer.analyze(threads)) for analyzer in (old, new))
    changes = compare(threads, before, after)
    console.out("On the validation threads, the bundled model (before) and yours (after):\n")
    print_changes(changes, unchanged(before, after), console)
    verdicts = {change.verdict for change in changes.values()}
    if Verdict.BETTER in verdicts:
        conclusion = "better at one task and worse at another" if Verdict.WORSE in verdicts else "better"
        console.out(f"The new model is {conclusion}. Use it with: {_flag(folder)}", style="bold")
    else:
        doubt = next((_DOUBTS[each] for each in _DOUBTS if each in verdicts), "no better than the bundled one")
        console.out(f"The new model is {doubt}.", style="bold")
        console.out(f"Label more threads, or keep the bundled model. To use it anyway: {_flag(folder)}")


def _publish_new(training_set: TrainingSet, network: Network, recipe: Recipe, folder: Path, console: Console) -> None:
    with _replacing(folder) as staging:
        saved = save(training_set, network, recipe, staging)
    form = "int8" if saved.is_int8 else "floating point, larger and slower, since int8 changed too many labels"
    warn(
        f"The encoder is in {form}. The folder gives the same labels as the network for {saved.agreement:.1%} or more."
    )
    if untaught := [task for task, labels in training_set.labels(recipe).items() if not labels]:
        warn(f"The model gives null for what it did not learn: {', '.join(untaught)}.")
    analyzer, threads = Analyzer(folder), training_set.held_back_threads
    console.out("On the validation threads:\n")
    print_evaluation(evaluate(zip(threads, analyzer.analyze(threads), strict=True), analyzer.labels), console)
    warn(f"Wrote the model, which judges {', '.join(training_set.languages)}. Use it with: {_flag(folder)}")


def _flag(folder: Path) -> str:
    return f"--model {shlex.quote(str(folder))}"


@contextmanager
def _replacing(folder: Path) -> Iterator[Path]:
    """A model that is there stays until the new one is whole."""
    folder = folder.resolve()
    folder.parent.mkdir(parents=True, exist_ok=True)
    # Inside the folder if it exists, since it may be a volume of its own.
    with TemporaryDirectory(dir=folder if folder.exists() else folder.parent, prefix=".") as staging:
        yield Path(staging)
        folder.mkdir(exist_ok=True)
        for name in manifest.FILES:
            Path(staging, name).replace(folder / name)

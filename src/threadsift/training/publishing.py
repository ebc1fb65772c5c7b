"""Writes the model that `train` or `tune` made, and scores what was written."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

from threadsift.core.errors import ThreadsiftError
from threadsift.core.files import replacing
from threadsift.evaluation.comparison import compare, unchanged
from threadsift.evaluation.scores import evaluate
from threadsift.model import manifest
from threadsift.model.analyzer import Analyzer
from threadsift.training.export.saving import save, save_adapted
from threadsift.training.network.multitask import Network
from threadsift.training.recipes import Recipe
from threadsift.training.results import TrainedModel
from threadsift.training.training_set import TrainingSet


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


def publish(
    data: TrainingSet, network: Network, recipe: Recipe, folder: Path, say: Callable[[str], None]
) -> TrainedModel:
    (_write_adapted if recipe.adapts else _write_new)(data, network, recipe, folder, say)
    analyzer, threads = Analyzer(folder), data.held_back_threads
    after = list(analyzer.analyze(threads))
    scores = evaluate(zip(threads, after, strict=True), analyzer.labels)
    if not recipe.adapts:
        return TrainedModel(folder, recipe, tuple(data.languages), scores)
    before = list(Analyzer().analyze(threads))
    changes = compare(threads, before, after)
    return TrainedModel(folder, recipe, tuple(data.languages), scores, changes, unchanged(before, after))


def _write_adapted(
    data: TrainingSet, network: Network, recipe: Recipe, folder: Path, say: Callable[[str], None]
) -> None:
    with _replacing(folder) as staging:
        save_adapted(data, network, recipe, staging)
    usual, own = (analyzer.thresholds["confident_request"] for analyzer in (Analyzer(), Analyzer(folder)))
    if own != usual:
        why = "too many threads above it were no requests" if own > usual else "the new scores are softer"
        say(f"Moved confident_request from {usual} to {own}: {why}.")


def _write_new(data: TrainingSet, network: Network, recipe: Recipe, folder: Path, say: Callable[[str], None]) -> None:
    with _replacing(folder) as staging:
        saved = save(data, network, recipe, staging)
    form = "int8" if saved.is_int8 else "floating point, larger and slower, since int8 changed too many labels"
    say(f"The encoder is in {form}. The folder gives the same labels as the network for {saved.agreement:.1%} or more.")
    if untaught := [task for task, labels in data.labels(recipe).items() if not labels]:
        say(f"The model gives null for what it did not learn: {', '.join(untaught)}.")


@contextmanager
def _replacing(folder: Path) -> Iterator[Path]:
    """A model that is there stays until the new one is whole."""
    with TemporaryDirectory() as staging, ExitStack() as drafts:
        yield Path(staging)
        folder.resolve().mkdir(parents=True, exist_ok=True)
        # They are renamed in reverse, so the wait for the largest to reach the disk comes before any change.
        for staged in sorted(Path(staging).iterdir(), key=lambda path: path.stat().st_size):
            draft = drafts.enter_context(replacing(folder / staged.name))
            draft.write(staged.read_bytes())
            draft.flush()

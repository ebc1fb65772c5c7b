"""A whole run of training or tuning, from sources to a model folder."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from threadsift.core.errors import ThreadsiftError
from threadsift.sources.inputs import Inputs, Source
from threadsift.training.data.labelling import Labelling
from threadsift.training.fit import tuning
from threadsift.training.fit.checkpoints import Checkpoint
from threadsift.training.preparing import FIXED_NETWORK, read_training_set
from threadsift.training.publishing import check_folder, publish
from threadsift.training.recipes import DEMAR, DEMAR_BATCH_BEFORE_TUNING, GRIDS, OURS, Grids, Recipe
from threadsift.training.results import TrainedModel, Tuned


def train(
    inputs: Inputs, labelling: Labelling, recipe: Recipe, validation: Source | None, folder: Path
) -> TrainedModel:
    check_folder(folder)
    data = read_training_set(inputs, labelling, recipe, validation)
    checkpoint = None
    if recipe.preset == OURS.preset:  # the others keep none, and one that is there is another run's
        checkpoint = Checkpoint(Path(f"{folder.resolve()}.checkpoint"), recipe, data.examples, data.held_back)
    network = data.trainer.train(recipe, data.examples, data.held_back, checkpoint)
    model = publish(data, network, recipe, folder, inputs.watcher.say)
    if checkpoint:
        checkpoint.path.unlink(missing_ok=True)
    return model


def tune(
    inputs: Inputs,
    labelling: Labelling,
    recipe: Recipe,
    validation: Source | None,
    folder: Path | None,
    *,
    grids: Grids,
    on_trial: Callable[[Recipe, Mapping[str, float]], None],
    on_choice: Callable[[str, float], None],
) -> Tuned:
    if folder:
        check_folder(folder)
    recipe, grids = _starting_point(recipe, grids)
    data = read_training_set(inputs, labelling, recipe, validation)
    contenders = {}  # the winner so far, and this setting's trials

    def figures_of(candidate: Recipe) -> Mapping[str, float]:
        network = data.trainer.train(candidate, data.examples, data.held_back)
        figures = tuning.held_back_figures(data.trainer, network, data.held_back)
        on_trial(candidate, figures)
        if folder:
            network.zero_grad()
            contenders[candidate] = network
        return figures

    for trials in tuning.greedy_search(recipe, grids, figures_of):
        chosen = tuning.best(trials)
        recipe = chosen.recipe
        contenders = {tried: network for tried, network in contenders.items() if tried == recipe}
        on_choice(chosen.setting, chosen.value)
    if not folder:
        return Tuned(recipe, None)
    inputs.watcher.say("These threads chose the settings, so the scores below are a little high.")
    return Tuned(recipe, publish(data, contenders[recipe], recipe, folder, inputs.watcher.say))


def _starting_point(recipe: Recipe, given: Grids) -> tuple[Recipe, Grids]:
    if recipe.adapts and given.get("hidden"):
        raise ThreadsiftError(FIXED_NETWORK)
    if recipe.preset == DEMAR.preset:
        recipe = replace(recipe, batch_size=DEMAR_BATCH_BEFORE_TUNING)
    grids = {name: given.get(name) or values for name, values in GRIDS[recipe.preset].items()}
    fixed: dict[str, Any] = {name: values[0] for name, values in grids.items() if len(values) == 1}
    return replace(recipe, **fixed), grids

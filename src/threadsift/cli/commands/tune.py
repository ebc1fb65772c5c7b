"""`threadsift tune`."""

from argparse import Namespace
from collections.abc import Mapping
from dataclasses import replace

from threadsift.cli.streams import output, warn
from threadsift.core.errors import ThreadsiftError
from threadsift.core.extras import needing_extra
from threadsift.training.recipes import DEMAR, DEMAR_BATCH_BEFORE_TUNING, GRIDS, Recipe

_FLAGS = {"hidden": "--hidden", "batch_size": "--batch-size", "kind_share": "--lambda"}


def run(options: Namespace) -> None:
    with output() as console:
        with needing_extra("train"):
            from threadsift.cli import publishing, training
            from threadsift.training.fit import tuning

        if options.output:
            training.check_folder(options.output)
        recipe = training.recipe_from(options)
        if recipe.preset == DEMAR.preset:
            recipe = replace(recipe, batch_size=DEMAR_BATCH_BEFORE_TUNING)
        grids = {name: getattr(options, f"{name}_grid") or values for name, values in GRIDS[recipe.preset].items()}
        if recipe.adapts and options.hidden_grid:
            raise ThreadsiftError(training.FIXED_NETWORK)
        recipe = replace(recipe, **{name: values[0] for name, values in grids.items() if len(values) == 1})  # type: ignore[arg-type]
        training_set = training.read_training_set(options, recipe)
        contenders = {}  # the winner so far, and this setting's trials

        def figures_of(candidate: Recipe) -> Mapping[str, float]:
            network = training_set.trainer.train(candidate, training_set.examples, training_set.held_back)
            figures = tuning.held_back_figures(training_set.trainer, network, training_set.held_back)
            console.out(f"{_as_flags(candidate):<45}", ", ".join(f"{k} {v:.3f}" for k, v in figures.items()))
            if options.output:
                network.zero_grad()
                contenders[candidate] = network
            return figures

        for trials in tuning.greedy_search(recipe, grids, figures_of):
            chosen = tuning.best(trials)
            recipe = chosen.recipe
            contenders = {tried: network for tried, network in contenders.items() if tried == recipe}
            console.out(f"Keeping {_FLAGS[chosen.setting]} {chosen.value}\n", style="bold")
        console.out(f"Best on the validation threads: --preset {recipe.preset} {_as_flags(recipe)}")
        if options.output:
            console.line()
            warn("These threads chose the settings, so the scores below are a little high.")
            publishing.publish(training_set, contenders[recipe], recipe, options.output, console)


def _as_flags(recipe: Recipe) -> str:
    return " ".join(f"{flag} {getattr(recipe, name)}" for name, flag in _FLAGS.items() if name in GRIDS[recipe.preset])

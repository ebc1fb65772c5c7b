"""`threadsift tune`."""

from argparse import Namespace
from collections.abc import Mapping

from threadsift import api
from threadsift.cli.commands.train import print_model
from threadsift.cli.inputs import training_options
from threadsift.cli.streams import output
from threadsift.training.recipes import GRIDS, Recipe

_FLAGS = {"hidden": "--hidden", "batch_size": "--batch-size", "kind_share": "--lambda"}


def run(options: Namespace) -> None:
    with output() as console:

        def show_trial(recipe: Recipe, figures: Mapping[str, float]) -> None:
            console.out(f"{_as_flags(recipe):<45}", ", ".join(f"{k} {v:.3f}" for k, v in figures.items()))

        def show_choice(setting: str, value: float) -> None:
            console.out(f"Keeping {_FLAGS[setting]} {value}\n", style="bold")

        grids = {name: values for name in _FLAGS if (values := getattr(options, f"{name}_grid"))}
        tuned = api.tune(
            *options.sources, grids=grids, on_trial=show_trial, on_choice=show_choice, **training_options(options)
        )
        console.out(f"Best on the validation threads: --preset {tuned.recipe.preset} {_as_flags(tuned.recipe)}")
        if tuned.model:
            console.line()
            print_model(tuned.model, console)


def _as_flags(recipe: Recipe) -> str:
    return " ".join(f"{flag} {getattr(recipe, name)}" for name, flag in _FLAGS.items() if name in GRIDS[recipe.preset])

"""DEMAR's greedy search: one setting at a time, each keeping the best values of those before it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Any

from threadsift.training.data.examples import Example
from threadsift.training.fit import validation
from threadsift.training.fit.trainers import Trainer
from threadsift.training.network.multitask import Network
from threadsift.training.recipes import Grids, Recipe


@dataclass(frozen=True)
class Trial:
    setting: str
    recipe: Recipe
    figures: Mapping[str, float]

    @property
    def value(self) -> float:
        value: float = getattr(self.recipe, self.setting)
        return value


def greedy_search(
    recipe: Recipe, grids: Grids, figures_of: Callable[[Recipe], Mapping[str, float]]
) -> Iterator[list[Trial]]:
    """The trials of each setting in turn. No recipe is tried twice."""
    tried: dict[Recipe, Mapping[str, float]] = {}
    for setting, values in grids.items():
        trials = []
        for value in values:
            change: dict[str, Any] = {setting: value}
            candidate = replace(recipe, **change)
            if candidate not in tried:
                tried[candidate] = figures_of(candidate)
            trials.append(Trial(setting, candidate, tried[candidate]))
        recipe = best(trials).recipe
        yield trials


def best(trials: Sequence[Trial]) -> Trial:
    """By the mean of the tasks' figures. The earlier wins a tie."""
    return max(trials, key=lambda trial: fmean(trial.figures.values()))


def held_back_figures(trainer: Trainer, network: Network, held_back: Sequence[Example]) -> dict[str, float]:
    instances = trainer.instances(held_back)
    return validation.measure(validation.predict(network, instances), instances)

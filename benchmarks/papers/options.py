"""The arguments that every experiment takes."""

import argparse
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from threadsift.training.recipes import Recipe

ROOT = Path(__file__).parent.parent.parent
RESULTS = ROOT / "benchmarks" / "results"


def parser(description: str | None, models: Collection[str] = ()) -> argparse.ArgumentParser:
    made = argparse.ArgumentParser(description=description)
    made.add_argument("--data", type=Path, help="the data folder (default: download what is published)")
    made.add_argument("--results", type=Path, default=RESULTS, help="where the predictions go")
    made.add_argument("--runs", type=Path, default=ROOT / "runs" / "papers", help="for finished folds and vectors")
    made.set_defaults(models=None, folds=None)
    if models:
        made.add_argument("--models", nargs="+", choices=models, help="run only these models")
        made.add_argument("--folds", nargs="+", help="run only these folds")
    trial = made.add_argument_group("for a quick trial (needs its own --results)")
    trial.add_argument("--encoder", help="use this encoder for every network")
    trial.add_argument("--epochs", type=int, help="train no network for longer than this")
    return made


def parse(made: argparse.ArgumentParser, arguments: Sequence[str] | None) -> argparse.Namespace:
    options = made.parse_args(arguments)
    if (options.encoder or options.epochs) and options.results == RESULTS:
        made.error("a trial would overwrite the published predictions: give it another --results folder")
    return options


def as_asked(recipe: Recipe, options: argparse.Namespace) -> Recipe:
    return replace(recipe, encoder=options.encoder or recipe.encoder, epochs=options.epochs or recipe.epochs)

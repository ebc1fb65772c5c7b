"""The arguments of `train`, `evaluate` and `tune`."""

import math
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable
from pathlib import Path

from threadsift.cli.arguments.common import AddCommand, add_model
from threadsift.cli.arguments.sources import add_sources
from threadsift.training.recipes import DEMAR, OURS, PRESETS


def _number(kind: type[int | float], least: float, most: float, wanted: str) -> Callable[[str], float]:
    def parse(text: str) -> float:
        try:
            value = kind(text)
        except ValueError:
            value = math.nan
        if not least <= value <= most:
            raise ArgumentTypeError(f"{text!r} is not {wanted}")
        return value

    return parse


_COUNT = _number(int, 1, 100_000, "a whole number from 1 to 100,000")
_TUNABLE = [
    ("--hidden", "hidden", _number(int, 1, 4096, "a whole number from 1 to 4096"), "the BiLSTM's size each way"),
    ("--batch-size", "batch_size", _COUNT, "sentences in a batch; for demar, threads"),
    ("--lambda", "kind_share", _number(float, 0, 1, "a number from 0 to 1"), "the kind's share of the loss"),
]


def declare(command: AddCommand) -> None:
    train = command("train", "Train a model on labelled threads, and write it to a folder for --model.")
    _add_training(train, OURS.preset)
    train.add_argument("-o", "--output", type=Path, metavar="DIR", required=True, help="the model folder to write")
    for flag, name, parse, meaning in _TUNABLE:
        train.add_argument(flag, dest=name, type=parse, metavar="N", help=f"{meaning} {_defaults(name)}")

    evaluate = command("evaluate", "Score a model on labelled threads: precision, recall and F1 by class.")
    add_sources(evaluate)
    add_model(evaluate)
    evaluate.add_argument("--confusion", type=Path, metavar="FILE", help="write the confusion matrices to this CSV")

    tune = command("tune", "Find good training settings by DEMAR's greedy search, on validation threads.")
    _add_training(tune, DEMAR.preset)
    tune.add_argument("-o", "--output", type=Path, metavar="DIR", help="also write the best model to this folder")
    for flag, name, parse, meaning in _TUNABLE:
        tune.add_argument(
            flag,
            dest=f"{name}_grid",
            type=lambda text, parse=parse: [parse(value) for value in text.split(",")],  # type: ignore[misc]
            metavar="N,N...",
            help=f"values to try for {meaning}",
        )


def _add_training(parser: ArgumentParser, preset: str) -> None:
    add_sources(parser)
    add = parser.add_argument
    add("--validation", metavar="SOURCE", help="threads to stop by and to score on (default: 15%% held back)")
    add("--preset", choices=PRESETS, default=preset, help=f"our network, or DEMAR as published (default: {preset})")
    add("--encoder", metavar="NAME", help=f"a Hugging Face encoder, or its folder {_defaults('encoder')}")
    add("--epochs", type=_COUNT, metavar="N", help=f"at most {_defaults('epochs')}")
    add(
        "--rate",
        type=_number(float, 1e-9, 10, "a rate above 0"),
        metavar="N",
        help=f"learning rate {_defaults('rate')}",
    )
    add("--seed", type=_number(int, 0, 2**32 - 1, "a whole number from 0"), metavar="N", help="(default: 0)")


def _defaults(name: str) -> str:
    return f"(default: {getattr(OURS, name)}; demar: {getattr(DEMAR, name)})"

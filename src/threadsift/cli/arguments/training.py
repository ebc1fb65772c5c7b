"""The arguments of `train`, `evaluate` and `tune`."""

import math
import re
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable
from pathlib import Path

from threadsift.cli.arguments.common import AddCommand, add_decisions, add_model
from threadsift.cli.arguments.sources import add_sources
from threadsift.core.labels import Kind
from threadsift.training.recipes import ADAPT, DEMAR, MULTILINGUAL_ENCODER, OURS, PRESETS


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


def _kind(text: str) -> Kind:
    try:
        return Kind(text.strip().lower())
    except ValueError:
        raise ArgumentTypeError(f"{text!r} is not a kind: {', '.join(Kind)}") from None


def _mapping(text: str) -> tuple[str, Kind | None]:
    label, _, kind = text.rpartition("=")
    if not label.strip():
        raise ArgumentTypeError(f"{text!r} is not LABEL=KIND, as in kind/feature=feature")
    return label.strip(), None if kind.strip().lower() == "none" else _kind(kind)


def _codes(text: str) -> list[str]:
    """A region makes no difference: zh-CN is zh."""
    if not (codes := [re.split("[-_]", code)[0] for code in text.lower().replace(",", " ").split()]):
        raise ArgumentTypeError("give ISO 639 codes, as in pl,tr")
    return codes


_COUNT = _number(int, 1, 100_000, "a whole number from 1 to 100,000")
_TUNABLE = [
    ("--hidden", "hidden", _number(int, 1, 4096, "a whole number from 1 to 4096"), "the BiLSTM's size each way"),
    ("--batch-size", "batch_size", _COUNT, "threads in a batch; for the threadsift preset, sentences"),
    ("--lambda", "kind_share", _number(float, 0, 1, "a number from 0 to 1"), "the kind's share of the loss"),
]


def declare(command: AddCommand) -> None:
    train = command("train", "Adapt the model to your labels, and write it to a folder for --model.")
    _add_training(train, None)
    train.add_argument("-o", "--output", type=Path, metavar="DIR", required=True, help="the model folder to write")
    for flag, name, parse, meaning in _TUNABLE:
        train.add_argument(flag, dest=name, type=parse, metavar="N", help=f"{meaning} {_defaults(name)}")

    evaluate = command("evaluate", "Score a model on labelled threads: precision, recall and F1 by class.")
    add_sources(evaluate)
    _add_labels(evaluate)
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


def _add_labels(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--map",
        type=_mapping,
        action="append",
        metavar="LABEL=KIND",
        help=f"read a label or issue type as {', '.join(Kind)} or none; usual names need no map; may be repeated",
    )
    parser.add_argument("--unlabelled", type=_kind, metavar="KIND", help="the kind of threads with no such label")


def _add_training(parser: ArgumentParser, preset: str | None) -> None:
    add_sources(parser)
    add_decisions(parser)
    _add_labels(parser)
    add = parser.add_argument
    add("--reviewed", action="store_true", help="a person checked all of analyze's labels, not only those corrected")
    add("--validation", metavar="SOURCE", help="threads to stop by and to score on (default: 15%% held back)")
    add(
        "--preset",
        choices=PRESETS,
        default=preset,
        help="adapt the bundled model, or train our network or DEMAR from a pretrained encoder "
        f"(default: {preset or 'adapt, or threadsift with --encoder'})",
    )
    add("--encoder", metavar="NAME", help=f"a Hugging Face encoder, or its folder {_defaults('encoder')}")
    add(
        "--languages",
        type=_codes,
        action="extend",
        metavar="CODE,CODE...",
        help=f"also judge these, as in de,zh; needs an --encoder such as {MULTILINGUAL_ENCODER}",
    )
    add("--epochs", type=_COUNT, metavar="N", help=f"at most {_defaults('epochs')}")
    add(
        "--rate",
        type=_number(float, 1e-9, 10, "a rate above 0"),
        metavar="N",
        help=f"learning rate {_defaults('rate')}",
    )
    add("--seed", type=_number(int, 0, 2**32 - 1, "a whole number from 0"), metavar="N", help="(default: 0)")


def _defaults(name: str) -> str:
    values = (f"{recipe.preset}: {value}" for recipe in (ADAPT, OURS, DEMAR) if (value := getattr(recipe, name)))
    return f"({'; '.join(values)})"

"""What the groups of commands share."""

from argparse import ArgumentParser
from collections.abc import Callable
from pathlib import Path

AddCommand = Callable[[str, str], ArgumentParser]
"""Takes a command's name and its summary."""


def add_model(parser: ArgumentParser) -> None:
    parser.add_argument("--model", type=Path, metavar="DIR", help="a model folder to use instead of the bundled one")

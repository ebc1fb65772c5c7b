"""What the groups of commands share."""

from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable
from pathlib import Path

from threadsift.core.marks import DECISIONS_FILE

AddCommand = Callable[[str, str], ArgumentParser]
"""Takes a command's name and its summary."""


def add_model(parser: ArgumentParser) -> None:
    parser.add_argument("--model", type=Path, metavar="DIR", help="a model folder to use instead of the bundled one")
    parser.add_argument(
        "--jobs", type=count, metavar="N", help="cores to use (default: those that the process is allowed, up to 8)"
    )


def add_cache(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--no-cache", dest="cache", action="store_false", help="neither use nor keep earlier runs' analyses and vectors"
    )


def add_decisions(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--decisions", type=Path, metavar="FILE", help=f"the file that `mark` writes (default: ./{DECISIONS_FILE})"
    )


def count(text: str) -> int:
    if not text.strip().isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"{text!r} is not a whole number of 1 or more")
    return int(text)

"""The arguments that say what to read. `cli.inputs` acts on them."""

from argparse import ArgumentParser

_SOURCE = "JSON Lines, the output of 'gh issue list --json', or a text or Markdown file; - for standard input"


def add_sources(parser: ArgumentParser, *, several: bool = True) -> None:
    parser.add_argument("sources", nargs="+" if several else 1, metavar="SOURCE", help=_SOURCE)

"""`threadsift mark`."""

from argparse import Namespace

from threadsift import api
from threadsift.cli.inputs import Terminal
from threadsift.cli.streams import plain_output
from threadsift.marking.file import decisions_path
from threadsift.reports.untrusted import inert


def run(options: Namespace) -> None:
    with plain_output():
        mark = api.mark(
            options.verb, *options.operands, decisions=options.decisions, watcher=Terminal(options, counts=False)
        )
        print(inert(f"Recorded in {decisions_path(options.decisions)}: {mark}"))

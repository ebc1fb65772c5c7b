"""`threadsift review`."""

import sys
from argparse import Namespace
from collections.abc import Iterator, Mapping, Sequence
from itertools import cycle

import click

from threadsift import api
from threadsift.cli.inputs import digest_options
from threadsift.cli.streams import output
from threadsift.core.errors import ThreadsiftError
from threadsift.core.marks import Verb
from threadsift.core.plurals import counted
from threadsift.digest import Request, address_of
from threadsift.marking.desk import Desk
from threadsift.reports.terminal import paragraph
from threadsift.reports.terminal_cards import print_card

_Question = tuple[str, Sequence[Request], Mapping[str, Verb]]
_PAIRS_TO_A_DOUBT = 3


def run(options: Namespace) -> None:
    with output() as console:
        if "-" in options.sources:
            raise ThreadsiftError("review reads its answers from standard input. Give the source as a file.")
        desk, recorded = api.open_desk(*options.sources, **digest_options(options)), 0
        desk.names.remember(desk.decisions)
        for question, requests, verbs in _questions(desk):
            for request in requests:
                print_card(request, console, with_project=desk.built.has_several_projects, to_judge=True)
            console.print()
            paragraph(console, f"{question}  [y]es  [n]o  [s]kip  [q]uit", "bold reverse")
            if (key := _key()) == "q":
                break
            if key in verbs:
                (mark,) = desk.mark([[verbs[key], *(address_of(r.lead, with_project=True) for r in requests)]])
                paragraph(console, f"Recorded: {mark}", "dim")
                recorded += 1
        else:
            paragraph(console, "Nothing is left to review.")
        paragraph(console, f"Recorded {counted(recorded, 'decision')} in {desk.decisions}.")


def _questions(desk: Desk) -> Iterator[_Question]:
    """Each is chosen after the last answer, which may have settled others."""
    asked: set[object] = set()
    for wants_pair in cycle([True] * _PAIRS_TO_A_DOUBT + [False]):
        pair = next((pair for pair in desk.likely() if pair not in asked), None)
        doubt = next((request for request in desk.unsure() if request not in asked), None)
        if pair and (wants_pair or not doubt):
            asked.add(pair)
            yield "Would one change satisfy both?", (pair.first, pair.second), {"y": Verb.SAME, "n": Verb.APART}
        elif doubt:
            asked.add(doubt)
            yield "Is this a request?", (doubt,), {"y": Verb.REQUEST, "n": Verb.NOT_REQUEST}
        else:
            return


def _key() -> str:
    """Answers may be piped in too. Their end quits."""
    while True:
        try:
            key = (click.getchar() if sys.stdin.isatty() else sys.stdin.read(1)).lower() or "q"
        except EOFError:
            return "q"
        if key in ("y", "n", "s", "q"):
            return key

"""The arguments of `mark`, `review` and `mcp`."""

from threadsift.cli.arguments.common import AddCommand, add_decisions
from threadsift.cli.arguments.reading import add_digesting
from threadsift.cli.arguments.sources import add_sources
from threadsift.core.marks import Verb


def declare(command: AddCommand) -> None:
    mark = command("mark", "Record a decision, which every later digest obeys.")
    mark.usage = "%(prog)s [--decisions FILE] DECISION ..."
    mark.add_argument(
        "verb",
        choices=list(map(str, Verb)),
        metavar="DECISION",
        help="same A B, apart A B, request A, not-request A, theme A NAME, or rename OLD NEW",
    )
    mark.add_argument(
        "operands", nargs="+", metavar="...", help="A and B are ids as the digest prints them, owner/repo#12, or URLs"
    )
    add_decisions(mark)

    review = command("review", "Decide on the likeliest pairs and the least sure requests, with one key each.")
    mcp = command("mcp", "Serve the digest to an agent, over the Model Context Protocol on standard input and output.")
    for parser in review, mcp:
        add_sources(parser)
        add_digesting(parser)

"""The arguments of `digest`, `analyze` and `show`."""

from threadsift.cli.arguments.common import AddCommand, add_model
from threadsift.cli.arguments.sources import add_sources


def declare(command: AddCommand) -> None:
    digest = command("digest", "List the requests, each with its ask and its reasons.")
    add_sources(digest)
    add_model(digest)

    analyze = command("analyze", "Write each thread as a line of JSON, with its kind and its labelled sentences.")
    add_sources(analyze)
    add_model(analyze)

    show = command("show", "Show one thread: a brief, then every sentence with its labels.")
    add_sources(show, several=False)
    show.add_argument("thread_id", nargs="?", metavar="ID", help="the thread's id or URL, if the source has several")
    add_model(show)

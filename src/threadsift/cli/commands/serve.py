"""`threadsift serve`."""

from argparse import Namespace

from threadsift.cli.extras import needing_extra
from threadsift.cli.streams import output, warn


def run(options: Namespace) -> None:
    with output():
        with needing_extra("bot"):
            from threadsift.bot.server import serve

        serve(options.settings, options.host, options.port, options.model, warn, applies=options.apply)

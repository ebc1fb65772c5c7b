"""`threadsift serve`."""

from argparse import Namespace

from threadsift.cli.streams import output, warn
from threadsift.core.extras import needing_extra


def run(options: Namespace) -> None:
    with output():
        with needing_extra("bot"):
            from threadsift.bot.server import serve

        serve(
            options.settings,
            options.host,
            options.port,
            options.model,
            warn,
            applies=options.apply,
            jobs=options.jobs,
            decisions=options.decisions,
        )

"""`threadsift mcp`."""

from argparse import Namespace
from functools import partial
from pathlib import Path

from threadsift import api
from threadsift.cli.inputs import digest_options
from threadsift.cli.streams import plain_output
from threadsift.core.errors import ThreadsiftError
from threadsift.core.extras import needing_extra
from threadsift.sources.syncing import is_live


def run(options: Namespace) -> None:
    with plain_output():
        if "-" in options.sources:
            raise ThreadsiftError("mcp talks to its client on standard input. Give the source as a file.")
        for source in options.sources:
            if not is_live(source) and not Path(source).exists():
                raise ThreadsiftError(f"{source}: no such file in {Path.cwd()}. Give its whole path.")
        with needing_extra("mcp"):
            from threadsift.mcp.server import serve

        serve(partial(api.open_desk, *options.sources, **digest_options(options, counts=False)))

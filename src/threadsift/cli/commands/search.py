"""`threadsift search`."""

import sys
from argparse import Namespace

from threadsift import api
from threadsift.cli.inputs import keywords, source_options
from threadsift.cli.streams import output, warn
from threadsift.reports.hits import hit_record, print_hits
from threadsift.reports.json_digest import by_lines


def run(options: Namespace) -> None:
    with output() as console:
        own = keywords(options, "top", "decisions", "model", "jobs")
        hits = api.search(options.text, *options.sources, **own, **source_options(options))
        if not options.format:
            print_hits(hits, console)
            return
        sys.stdout.buffer.write(f"{by_lines(list(map(hit_record, hits)))}\n".encode())  # UTF-8, whatever the locale
        if not hits:
            warn("Nothing is near that.")

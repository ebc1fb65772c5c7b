"""`threadsift show`."""

import sys
from argparse import Namespace

from threadsift import api
from threadsift.cli.inputs import keywords, source_options
from threadsift.cli.streams import output
from threadsift.reports.json_digest import compact
from threadsift.reports.json_thread import thread_record
from threadsift.reports.terminal_thread import print_thread


def run(options: Namespace) -> None:
    with output() as console:
        given = keywords(options, "decisions", "model", "jobs") | source_options(options, counts=False)
        for index, entry in enumerate(api.show(options.sources[0], options.thread_id, **given)):
            if options.format:
                record = thread_record(entry, options.only, brief_only=options.brief)
                sys.stdout.buffer.write(f"{compact(record)}\n".encode())  # UTF-8, whatever the locale
            else:
                console.line(2 if index else 0)
                print_thread(entry, console, options.only, brief_only=options.brief)

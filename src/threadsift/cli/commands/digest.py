"""`threadsift digest`."""

import sys
from argparse import Namespace

from threadsift import api
from threadsift.cli.inputs import digest_options, keywords
from threadsift.cli.streams import output, warn
from threadsift.reports import wording
from threadsift.reports.formats import render
from threadsift.reports.targets import check_target
from threadsift.reports.terminal_digest import print_digest


def run(options: Namespace) -> None:
    with output() as console:
        if options.output:
            check_target(options.output, options.sources)
        own = keywords(options, "top", "about", "min_score", "theme", "label", "compare")
        digest = api.sift(*options.sources, **own, **digest_options(options))
        if options.output:
            report = digest.save(options.output)
            warn(" ".join([f"wrote {options.output}: {wording.headline(digest)}.", *wording.limits(digest)]))
        elif options.format:
            report = render(digest, options.format)
            sys.stdout.buffer.write(report.text.encode())  # UTF-8, whatever the locale
        else:
            print_digest(digest, console, details=options.details, everything=options.all)
            return
        if report.omissions:
            warn(report.omissions)

"""`threadsift analyze`."""

import json
import sys
from argparse import Namespace
from typing import Any

from threadsift import api
from threadsift.cli.inputs import source_options
from threadsift.cli.streams import plain_output
from threadsift.core.errors import ThreadsiftError, is_internal_error
from threadsift.core.plurals import counted
from threadsift.reports.json_lines import json_line
from threadsift.sources.reading import Skip, Tally

_MOST_SENTENCES_AT_ONCE = 10_000


def run(options: Namespace) -> None:
    with plain_output():
        if options.ray or options.output:
            from threadsift.cli.on_ray import analyze_on_ray

            analyze_on_ray(options)
            return
        tally, faults = Tally(), 0
        records = api.analyze_to_records(
            *options.sources,
            model=options.model,
            jobs=options.jobs,
            similar=options.similar,
            one_product=options.one_product,
            tally=tally,
            **source_options(options, counts=bool(options.similar) or not sys.stdout.isatty()),
        )
        for record in records:
            _write(record)
            faults += is_internal_error(record["abstained"])
            del record  # it may be huge, and the next one too
        if faults := faults + tally.skipped[Skip.BAD_RECORD]:
            failed = counted(faults, "thread")
            raise ThreadsiftError(f"could not analyze {failed}: see the warnings above. All the others are written.")


def _write(record: dict[str, Any]) -> None:
    if len(record["sentences"]) <= _MOST_SENTENCES_AT_ONCE:
        print(json_line(record), flush=True)
    else:  # slower, but the line is never in memory as a whole
        json.dump(record, sys.stdout)
        print(flush=True)

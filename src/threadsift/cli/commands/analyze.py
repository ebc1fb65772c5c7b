"""`threadsift analyze`."""

import json
import sys
from argparse import Namespace

from threadsift.cli.inputs import read_analyses
from threadsift.cli.streams import output, with_progress
from threadsift.model.analyzer import Analyzer
from threadsift.records import to_record


def run(options: Namespace) -> None:
    with output():
        analyses = read_analyses(options, Analyzer(options.model), keep_analyzed=False)
        for analysis in with_progress(analyses, shown=not sys.stdout.isatty()):
            print(json.dumps(to_record(analysis)), flush=True)

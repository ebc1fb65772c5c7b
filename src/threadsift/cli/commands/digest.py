"""`threadsift digest`."""

from argparse import Namespace

from threadsift.cli.inputs import read_analyses
from threadsift.cli.streams import output, with_progress
from threadsift.digest import make_digest
from threadsift.model.analyzer import Analyzer
from threadsift.reports.terminal_digest import print_digest


def run(options: Namespace) -> None:
    with output() as console:
        analyzer = Analyzer(options.model)
        analyses = with_progress(read_analyses(options, analyzer, keep_analyzed=True))
        print_digest(make_digest(analyses, unsure_below=analyzer.thresholds.get("confident_request", 0)), console)

"""`threadsift evaluate`."""

from argparse import Namespace

from threadsift import api
from threadsift.cli.inputs import keywords, source_options
from threadsift.cli.streams import output
from threadsift.core.errors import ThreadsiftError
from threadsift.reports.evaluation import confusion_csv, print_evaluation
from threadsift.reports.targets import check_target, replace_file


def run(options: Namespace) -> None:
    with output() as console:
        if options.confusion:
            if options.confusion.suffix.lower() != ".csv":
                raise ThreadsiftError(f"The confusion matrices are CSV. Name a .csv file, not {options.confusion}.")
            check_target(options.confusion, options.sources)
        own = keywords(options, "unlabelled", "model", "jobs")
        confusions = api.evaluate(*options.sources, map=dict(options.map or ()), **own, **source_options(options))
        print_evaluation(confusions, console)
        if options.confusion:
            replace_file(options.confusion, confusion_csv(confusions).encode())

"""`threadsift evaluate`."""

from argparse import Namespace
from itertools import tee

from threadsift.cli.inputs import read_threads
from threadsift.cli.streams import output, warn, with_progress
from threadsift.cli.targets import check_target, replace_file
from threadsift.errors import ThreadsiftError
from threadsift.evaluation import evaluate, has_labels
from threadsift.model.analyzer import Analyzer
from threadsift.reports.evaluation import confusion_csv, print_evaluation


def run(options: Namespace) -> None:
    with output() as console:
        analyzer = Analyzer(options.model)
        if options.confusion:
            if options.confusion.suffix.lower() != ".csv":
                raise ThreadsiftError(f"The confusion matrices are CSV. Name a .csv file, not {options.confusion}.")
            check_target(options.confusion, options.sources)
        right, shown = tee(filter(has_labels, read_threads(options)))
        confusions = evaluate(zip(right, with_progress(analyzer.analyze(shown)), strict=True), analyzer.labels)
        tasks = [task for task, labels in analyzer.labels.items() if labels]
        if not confusions:
            raise ThreadsiftError(f"No thread has a label to score: {', '.join(tasks)}. See the thread format's docs.")
        print_evaluation(confusions, console)
        if untaught := [task for task in analyzer.labels if task not in tasks]:
            warn(f"Not scored, since the model did not learn it: {', '.join(untaught)}.")
        if options.confusion:
            replace_file(options.confusion, confusion_csv(confusions).encode())

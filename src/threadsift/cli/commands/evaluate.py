"""`threadsift evaluate`."""

from argparse import Namespace
from itertools import tee

from threadsift.cli.inputs import read_threads
from threadsift.cli.labelling import kind_map, tell
from threadsift.cli.streams import output, warn, with_progress
from threadsift.cli.targets import check_target, replace_file
from threadsift.core.corrections import has_labels
from threadsift.core.errors import ThreadsiftError
from threadsift.evaluation.scores import evaluate
from threadsift.model.analyzer import Analyzer
from threadsift.reports.evaluation import confusion_csv, print_evaluation
from threadsift.training.data.evidence import Evidence, Predictions


def run(options: Namespace) -> None:
    with output() as console:
        analyzer = Analyzer(options.model)
        if options.confusion:
            if options.confusion.suffix.lower() != ".csv":
                raise ThreadsiftError(f"The confusion matrices are CSV. Name a .csv file, not {options.confusion}.")
            check_target(options.confusion, options.sources)
        evidence, kinds = Evidence(), kind_map(options)
        threads = (evidence.weigh(thread, kinds, Predictions.REVIEWED) for thread in read_threads(options))
        right, shown = tee(filter(has_labels, threads))
        confusions = evaluate(zip(right, with_progress(analyzer.analyze(shown)), strict=True), analyzer.labels)
        tell(evidence, options, Predictions.REVIEWED)
        tasks = [task for task, labels in analyzer.labels.items() if labels]
        if not confusions:
            raise ThreadsiftError(
                f"No thread has a label to score: {', '.join(tasks)}. See --map, and the thread format."
            )
        print_evaluation(confusions, console)
        if untaught := [task for task in analyzer.labels if task not in tasks]:
            warn(f"Not scored, since the model did not learn it: {', '.join(untaught)}.")
        if options.confusion:
            replace_file(options.confusion, confusion_csv(confusions).encode())

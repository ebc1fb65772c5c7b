"""`threadsift train`."""

import shlex
from argparse import Namespace

from rich.console import Console

from threadsift import api
from threadsift.cli.inputs import keywords, training_options
from threadsift.cli.streams import output, warn
from threadsift.evaluation.comparison import Verdict
from threadsift.reports.evaluation import print_changes, print_evaluation
from threadsift.training.results import TrainedModel

_DOUBTS = {
    Verdict.WORSE: "worse than the bundled one",
    Verdict.ONE_SIDED: "no better than the bundled one, as far as threads with only one label can show",
    Verdict.UNCLEAR: "no better than the bundled one, as far as so few threads can show",
}


def run(options: Namespace) -> None:
    with output() as console:
        own = keywords(options, "hidden", "batch_size", "kind_share")
        print_model(api.train(*options.sources, **own, **training_options(options)), console)


def print_model(model: TrainedModel, console: Console) -> None:
    flag = f"--model {shlex.quote(str(model.folder))}"
    if not model.recipe.adapts:
        console.out("On the validation threads:\n")
        print_evaluation(model.scores, console)
        warn(f"Wrote the model, which judges {', '.join(model.languages)}. Use it with: {flag}")
        return
    console.out("On the validation threads, the bundled model (before) and yours (after):\n")
    print_changes(model.changes, model.unchanged, console)
    verdicts = {change.verdict for change in model.changes.values()}
    if Verdict.BETTER in verdicts:
        conclusion = "better at one task and worse at another" if Verdict.WORSE in verdicts else "better"
        console.out(f"The new model is {conclusion}. Use it with: {flag}", style="bold")
    else:
        doubt = next((_DOUBTS[each] for each in _DOUBTS if each in verdicts), "no better than the bundled one")
        console.out(f"The new model is {doubt}.", style="bold")
        console.out(f"Label more threads, or keep the bundled model. To use it anyway: {flag}")

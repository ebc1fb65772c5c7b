"""Mehder and Aydemir 2022: information types on their benchmark split, or leaving one issue out."""

from argparse import Namespace
from collections.abc import Sequence
from functools import partial

from sklearn.model_selection import train_test_split

from benchmarks.papers import discussion_models as models
from benchmarks.papers.discussion_models import Rows
from benchmarks.papers.downloads import data_with
from benchmarks.papers.folds import Job, Predictions, run_jobs
from benchmarks.papers.options import as_asked, parse, parser
from recipes.datasets.arya import SheetRow, read_sheet
from threadsift.training.recipes import OURS

MODELS = ["logreg", *models.PUBLISHED, "threadsift", "threadsift_no_context", "threadsift_weighted"]


def benchmark_split(rows: Rows) -> tuple[list[SheetRow], list[SheetRow]]:
    """The paper's recipe. The draw depends on the order of the classes' names, and they renamed one."""
    names = [row.code.replace("Solution Usage", "Usage") for row in rows]
    train, test = train_test_split(rows, test_size=0.2, random_state=42, stratify=names)
    return sorted(train), sorted(test)


def main(arguments: Sequence[str] | None = None) -> None:
    made = parser(__doc__, MODELS)
    made.add_argument("setting", choices=["split", "leave-one-out"])
    options = parse(made, arguments)
    sheet = list(read_sheet(data_with(options, "arya")))
    labelled = [row for row in sheet if row.sentence.info_type]
    if options.setting == "split":
        folds = {"test": benchmark_split(labelled)}
    else:
        folds = {
            thread: ([row for row in labelled if row.thread != thread], [r for r in labelled if r.thread == thread])
            for thread in dict.fromkeys(row.thread for row in labelled)
        }
    rows = [
        {"row": str(row.number), "thread": row.thread, "label": str(row.sentence.info_type)}
        for _, test in folds.values()
        for row in test
    ]
    jobs = [_job(model, fold, sheet, *split, options) for model in MODELS for fold, split in folds.items()]
    run_jobs(f"discussions-{options.setting}", rows, jobs, options)


def _job(model: str, fold: str, sheet: Rows, train: Rows, test: Rows, options: Namespace) -> Job:
    recipe = as_asked((models.PUBLISHED | {"threadsift_weighted": models.WEIGHTED}).get(model, OURS), options)
    label = {
        "logreg": models.logistic_regression,
        "threadsift": partial(models.ours, recipe, sheet),
        "threadsift_weighted": partial(models.ours, recipe, sheet, weight_power=0.5),
        "threadsift_no_context": partial(models.ours_without_context, recipe),
    }.get(model, partial(models.fine_tuned, recipe))

    def run() -> Predictions:
        return dict(zip((str(row.number) for row in test), label(train, test), strict=True))

    return Job(model, fold, None if model == "logreg" else recipe, run)


if __name__ == "__main__":
    main()

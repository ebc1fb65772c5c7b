"""Li et al. 2020, section 5.3: the greedy search over DEMAR's three grids, choosing on validation projects."""

from collections.abc import Sequence
from dataclasses import replace

from benchmarks.papers import measures
from benchmarks.papers.demar_networks import demar_trainer, labels_of
from benchmarks.papers.downloads import data_with
from benchmarks.papers.folds import Job, read_table, run_jobs, write_table
from benchmarks.papers.options import as_asked, parse, parser
from benchmarks.papers.reports import Report, cases, read_annotated
from threadsift.training.data.holdout import hold_back
from threadsift.training.fit import tuning
from threadsift.training.recipes import DEMAR, DEMAR_BATCH_BEFORE_TUNING, GRIDS, Grids, Recipe


def main(arguments: Sequence[str] | None = None, grids: Grids = GRIDS["demar"]) -> None:
    options = parse(parser(__doc__), arguments)
    data = data_with(options, "corpus")
    published = as_asked(DEMAR, options)
    train, validation = hold_back(read_annotated(data, "annotated-train"), published.seed)
    test = read_annotated(data, "annotated-test")
    trainer = demar_trainer(published.encoder, train + validation + test, options.runs / "vectors")

    def job(model: str, recipe: Recipe, judged: list[Report]) -> Job:
        def run() -> dict[str, str]:
            network = trainer.train(recipe, [r.example for r in train], [r.example for r in validation])
            return labels_of(trainer, network, judged, recipe.tasks)

        return Job(model, "all", recipe, run)

    jobs = []

    def figures_of(recipe: Recipe) -> dict[str, float]:
        jobs.append(job(_name(recipe), recipe, validation))
        run_jobs("demar-tuning", cases("all", validation), jobs, options, waits=True)
        rows = read_table(options.results / "demar-tuning.csv")
        return {
            "discovery": measures.discovery(rows, _name(recipe)).f1,
            "annotation": measures.annotation(rows, _name(recipe)).accuracy,
        }

    stages = list(tuning.greedy_search(replace(published, batch_size=DEMAR_BATCH_BEFORE_TUNING), grids, figures_of))
    steps = [
        {"setting": t.setting, "value": t.value, "column": _name(t.recipe), "kept": int(t is tuning.best(trials))}
        for trials in stages
        for t in trials
    ]
    write_table(options.results / "demar-tuning-steps.csv", steps)
    finalists = [job("published", published, test), job("tuned", tuning.best(stages[-1]).recipe, test)]
    run_jobs("demar-tuning-test", cases("all", test), finalists, options)


def _name(recipe: Recipe) -> str:
    return f"hidden{recipe.hidden}-batch{recipe.batch_size}-lambda{recipe.kind_share}"


if __name__ == "__main__":
    main()

"""Li et al. 2020: DEMAR, its single-task modes and its baselines, by ten-fold cross-validation."""

from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, partial

from benchmarks.papers import demar_baselines as baselines
from benchmarks.papers import reports as reading
from benchmarks.papers.demar_baselines import Reports
from benchmarks.papers.demar_networks import demar_trainer, labels_of
from benchmarks.papers.downloads import data_with
from benchmarks.papers.folds import Job, Predictions, run_jobs
from benchmarks.papers.options import as_asked, parse, parser
from benchmarks.papers.sentences import our_trainer
from benchmarks.papers.word_networks import MOST_EPOCHS, Classifier, WordVectors
from threadsift.training.fit.trainers import DemarTrainer
from threadsift.training.recipes import DEMAR, OURS, Recipe

SEEDS = (0, 1, 2)
UNSEEN_FOLD = "HTTPCLIENT"

_CLASSIFIERS = [*baselines.SHALLOW, *baselines.NEURAL]
MODELS = {
    "shi": ["demar_annotation", "demar_published_stop", "fra", *_CLASSIFIERS, "threadsift"],
    "annotated": ["demar", "demar_discovery", "demar_annotation", "demar_published_stop", "cnc", "fra", *_CLASSIFIERS],
    "jcr": ["demar_discovery", "demar_published_stop", "cnc", *_CLASSIFIERS],
}
_LAMBDAS = {"demar": DEMAR.kind_share, "demar_discovery": 1.0, "demar_annotation": 0.0}


class _Models:
    """Loads what the models share only when one needs it."""

    def __init__(self, reports: Reports, options: Namespace) -> None:
        self._reports, self._options = reports, options
        self._epochs = options.epochs or MOST_EPOCHS

    def recipe(self, model: str, seed: int) -> Recipe:
        if model == "threadsift":
            return as_asked(OURS, self._options)
        # The published stopping rule is tried on the data set's first mode.
        kind_share = _LAMBDAS.get(model, _LAMBDAS[MODELS[self._options.reports][0]])
        return as_asked(replace(DEMAR, kind_share=kind_share, seed=seed), self._options)

    def predict(self, model: str, recipe: Recipe, train: Reports, test: Reports) -> Predictions:
        if model == "fra":
            return baselines.fra(train, test)
        if model == "cnc":
            return baselines.cnc(self._cnc, test)
        if model in baselines.SHALLOW:
            return baselines.shallow(model, train, test)
        if model in baselines.NEURAL:
            return baselines.neural(model, self._words, self._epochs, train, test)
        if model == "threadsift":
            trainer = our_trainer(recipe.encoder)
            return labels_of(trainer, trainer.train(recipe, [r.example for r in train], []), test, recipe.tasks)
        self._demar.stops_as_published = model == "demar_published_stop"
        taught, held_back = ([report.example for report in part] for part in reading.hold_back(train))
        return labels_of(self._demar, self._demar.train(recipe, taught, held_back), test, recipe.tasks)

    @cached_property
    def _demar(self) -> DemarTrainer:
        return demar_trainer(as_asked(DEMAR, self._options).encoder, self._reports, self._options.runs / "vectors")

    @cached_property
    def _words(self) -> WordVectors:
        trainer = DemarTrainer(as_asked(DEMAR, self._options).encoder)
        return WordVectors(trainer.tokenizer, trainer.encoder.transformer.get_input_embeddings().weight)

    @cached_property
    def _cnc(self) -> Classifier:
        return baselines.train_cnc(data_with(self._options, "intention"), self._words, self._epochs)


def main(arguments: Sequence[str] | None = None) -> None:
    made = parser(__doc__, list(dict.fromkeys(model for models in MODELS.values() for model in models)))
    made.add_argument("reports", choices=MODELS, help="the data set")
    options = parse(made, arguments)
    data = data_with(options, "fra" if options.reports == "shi" else "corpus")
    reports = {
        "shi": reading.read_shi,
        "annotated": partial(reading.read_annotated, name="annotated-train"),
        "jcr": partial(reading.read_herzig, name="issues-train", project="apache/JCR"),
    }[options.reports](data)
    tests = reading.in_folds(reports)
    if options.reports == "jcr":
        tests[UNSEEN_FOLD] = reading.read_herzig(data, "issues-test", "apache/HTTPCLIENT")

    models = _Models([report for test in tests.values() for report in test], options)
    jobs = []
    for model in MODELS[options.reports]:
        for seed in SEEDS if model in _LAMBDAS and options.reports != "jcr" else [None]:
            recipe = models.recipe(model, seed or 0)
            for fold, test in tests.items():
                tested = {report.id for report in test}
                train = [report for report in reports if report.id not in tested]
                jobs.append(Job(model, fold, recipe, partial(models.predict, model, recipe, train, test), seed))
    rows = [row for fold, test in tests.items() for row in reading.cases(fold, test)]
    run_jobs(f"demar-{options.reports}", rows, jobs, options)


if __name__ == "__main__":
    main()

"""The models of Mehder and Aydemir 2022, and ours. Each learns from some rows of the sheet, and labels others."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline

from benchmarks.papers.sentences import example_of, our_trainer
from recipes.datasets.arya import SheetRow
from recipes.datasets.assembly import Row
from threadsift import InfoType
from threadsift.training.data.examples import Example
from threadsift.training.fit import validation
from threadsift.training.fit.trainers import OurTrainer
from threadsift.training.network.multitask import Network
from threadsift.training.recipes import OURS, Recipe

Rows = Sequence[SheetRow]

_FINE_TUNING = replace(OURS, hidden=0, batch_size=32, rate=5e-5, epochs=4)
PUBLISHED = {
    "bert": replace(_FINE_TUNING, encoder="google-bert/bert-base-uncased"),
    "distilbert": replace(_FINE_TUNING, encoder="distilbert/distilbert-base-uncased"),
    "roberta": replace(_FINE_TUNING, encoder="FacebookAI/roberta-base"),
}
# For new threads, where the largest class would take what the network is unsure of.
WEIGHTED = replace(OURS, epochs=3, rate=2e-4)
_VALIDATION_SHARE = 0.15


def logistic_regression(train: Rows, test: Rows) -> list[str]:
    model = make_pipeline(
        TfidfVectorizer(ngram_range=(1, 2)), LogisticRegression(C=10, class_weight="balanced", max_iter=1000)
    )
    model.fit([row.preprocessed for row in train], [str(row.sentence.info_type) for row in train])
    return list(map(str, model.predict([row.preprocessed for row in test])))


def fine_tuned(recipe: Recipe, train: Rows, test: Rows) -> list[str]:
    """As published: each sentence alone, classes weighted inversely to their size, and 15% held back."""
    taught, held_back = train_test_split(train, test_size=_VALIDATION_SHARE, random_state=recipe.seed)
    weights = class_weights(taught, power=1)
    trainer = OurTrainer(recipe.encoder)
    network = trainer.train(
        recipe,
        [_alone(row, row.preprocessed, weights[row.sentence.info_type]) for row in taught],
        [_alone(row, row.preprocessed) for row in held_back],
    )
    return _labels(trainer, network, [_alone(row, row.preprocessed) for row in test])


def ours_without_context(recipe: Recipe, train: Rows, test: Rows) -> list[str]:
    trainer = our_trainer(recipe.encoder)
    network = trainer.train(replace(recipe, hidden=0), [_alone(row, row.sentence.text) for row in train], [])
    return _labels(trainer, network, [_alone(row, row.sentence.text) for row in test])


def ours(recipe: Recipe, sheet: Rows, train: Rows, test: Rows, weight_power: float = 0) -> list[str]:
    """It reads whole threads, in which only the training rows have labels."""
    trainer = our_trainer(recipe.encoder)
    weights = class_weights(train, weight_power)
    threads = [replace(thread, type_weights=weights) for thread in threads_with(sheet, train, labelled=train)]
    network = trainer.train(recipe, threads, [])
    test_threads = {row.thread for row in test}
    numbers = [row.number for row in sheet if row.thread in test_threads]
    labels = dict(zip(numbers, _labels(trainer, network, threads_with(sheet, test, labelled=[])), strict=True))
    return [labels[row.number] for row in test]


def class_weights(rows: Rows, power: float) -> dict[InfoType, float]:
    """Inverse to that power of each class's size, and 1 on average over the rows."""
    sizes = Counter(row.sentence.info_type for row in rows)
    scale = len(rows) / sum(size ** (1 - power) for size in sizes.values())
    return {label: scale / size**power for label, size in sizes.items()}


def threads_with(sheet: Rows, rows: Rows, labelled: Rows) -> list[Example]:
    """The whole threads that hold any of `rows`."""
    wanted, shown = {row.thread for row in rows}, {row.number for row in labelled}
    return [
        example_of(thread, [r.sentence if r.number in shown else r.sentence._replace(info_type=None) for r in group])
        for thread, group in groupby(sheet, key=lambda row: row.thread)
        if thread in wanted
    ]


def _alone(row: SheetRow, text: str, weight: float = 1.0) -> Example:
    return example_of(str(row.number), [Row(1, text, info_type=row.sentence.info_type)], weight=weight)


def _labels(trainer: OurTrainer, network: Network, examples: Sequence[Example]) -> list[str]:
    logits = validation.predict(network, trainer.instances(examples))
    return [str(list(InfoType)[index]) for index in logits.info_type.argmax(dim=1)]

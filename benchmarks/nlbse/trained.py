"""Trains our network under the rules of NLBSE'24, and scores it alone and with TF-IDF."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.nlbse import results
from benchmarks.nlbse.issues import KINDS, held_out, read_issues
from benchmarks.nlbse.network import Classifier, Recipe
from benchmarks.nlbse.words import word_scores
from benchmarks.papers.downloads import data_with
from benchmarks.papers.options import parse, parser
from threadsift import Thread
from threadsift.core.files import replacing
from threadsift.model.inputs import Floats

NETWORKS = {
    "minilm@0": Recipe(),
    "minilm@1": Recipe(seed=1),
    "e5@0": Recipe(encoder="intfloat/e5-small-v2", rate=1e-4),
}


def network_scores(training: Sequence[Thread], issues: Sequence[Thread], recipe: Recipe, folder: Path) -> Floats:
    """A finished network is kept, so that a stopped run goes on with the next."""
    digest = hashlib.sha256(repr((training, issues, recipe)).encode()).hexdigest()[:10]
    path = folder / f"{digest}.npy"
    if not path.exists():
        scores = Classifier(training, recipe).scores(issues)
        folder.mkdir(parents=True, exist_ok=True)
        with replacing(path) as file:
            np.save(file, scores)
    return np.asarray(np.load(path))


def main(arguments: Sequence[str] | None = None) -> None:
    made = parser(__doc__)
    made.add_argument("--held-out", action="store_true", help="score a third of the training set, not the test set")
    options = parse(made, arguments)
    data = data_with(options, "nlbse24")
    training = read_issues(data, "train")
    training, issues = held_out(training) if options.held_out else (training, read_issues(data, "test"))

    scores = {}
    for name, recipe in NETWORKS.items():
        asked = replace(recipe, encoder=options.encoder or recipe.encoder, epochs=options.epochs or recipe.epochs)
        scores[name] = network_scores(training, issues, asked, options.runs / "nlbse24")
    scores["networks"] = np.mean(list(scores.values()), axis=0)
    scores["words"] = word_scores(training, issues)
    scores["networks_and_words"] = (scores["networks"] + scores["words"]) / 2

    answers = {model: [KINDS[best] for best in found.argmax(axis=1)] for model, found in scores.items()}
    rows = results.rows_of(issues, answers)
    print(results.table(rows if options.held_out else results.keep(rows, options.results)))


if __name__ == "__main__":
    main()

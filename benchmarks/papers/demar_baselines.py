"""DEMAR's eight baselines. Each takes training reports and test reports, and gives a label for each row id."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from benchmarks.papers import rules, word_networks
from benchmarks.papers.reports import OTHER, REQUIREMENT, Report, hold_back
from benchmarks.papers.word_networks import Classifier, Labelled, TextCnn, TextRnn, WordVectors
from threadsift import Role

Reports = Sequence[Report]

SHALLOW = {
    "lr": lambda: make_pipeline(TfidfVectorizer(sublinear_tf=True), LogisticRegression(C=10, max_iter=1000)),
    "nb": lambda: make_pipeline(CountVectorizer(), MultinomialNB()),
    "rf": lambda: make_pipeline(TfidfVectorizer(sublinear_tf=True), RandomForestClassifier(random_state=0)),
    "svm": lambda: make_pipeline(TfidfVectorizer(sublinear_tf=True), LinearSVC(random_state=0)),
}
NEURAL = {"textcnn": TextCnn, "textrnn": TextRnn}


def shallow(name: str, train: Reports, test: Reports) -> dict[str, str]:
    def fit(task: Callable[[Reports], Labelled]) -> Classifier:
        model = SHALLOW[name]().fit(*zip(*task(train), strict=True))
        return lambda texts: list(map(str, model.predict(texts)))

    return _each_task_apart(fit, test)


def neural(name: str, words: WordVectors, epochs: int, train: Reports, test: Reports) -> dict[str, str]:
    taught, held_back = hold_back(train)
    return _each_task_apart(
        lambda task: word_networks.train(NEURAL[name], words, task(taught), task(held_back), epochs), test
    )


def fra(train: Reports, test: Reports) -> dict[str, str]:
    """Where the data has no current behavior, it counts as explanation."""
    has_current = any(row.role == Role.CURRENT_BEHAVIOR for report in train for row in report.rows)
    labels = {}
    for report in test:
        for identifier, place, row in report.scored_rows():
            role = rules.annotate(row.text, place)
            labels[identifier] = str(role if has_current or role != Role.CURRENT_BEHAVIOR else Role.EXPLANATION)
    return labels


def train_cnc(data: Path, words: WordVectors, epochs: int) -> Classifier:
    """On Huang et al.'s sentences: a file for each project and intention. Their quotation marks are not UTF-8."""
    sentences = [
        (line, path.name)
        for path in sorted((data / "intention").glob("*/*"))
        for line in path.read_text(encoding="utf-8", errors="replace").splitlines()
        if line.strip()
    ]
    taught, held_back = train_test_split(sentences, test_size=0.1, random_state=0)
    return word_networks.train(partial(TextCnn, normalized=True), words, taught, held_back, epochs)


def cnc(intentions_of: Classifier, test: Reports) -> dict[str, str]:
    """A report is a requirement if any of its sentences is a feature request."""
    return {
        report.id: REQUIREMENT if "feature request" in intentions_of([row.text for row in report.rows]) else OTHER
        for report in test
    }


def _each_task_apart(fit: Callable[[Callable[[Reports], Labelled]], Classifier], test: Reports) -> dict[str, str]:
    labels: dict[str, str] = {}
    if reports := {report.id: _text(report) for report in test if report.kind}:
        labels |= zip(reports, fit(_discovery)(list(reports.values())), strict=True)
    if sentences := {identifier: row.text for report in test for identifier, _, row in report.scored_rows()}:
        labels |= zip(sentences, fit(_annotation)(list(sentences.values())), strict=True)
    return labels


def _discovery(reports: Reports) -> Labelled:
    return [(_text(report), report.verdict) for report in reports]


def _annotation(reports: Reports) -> Labelled:
    return [(row.text, str(row.role)) for report in reports for _, _, row in report.scored_rows()]


def _text(report: Report) -> str:
    return " ".join(row.text for row in report.rows)

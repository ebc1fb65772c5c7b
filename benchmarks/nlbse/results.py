"""Keeps each model's answers in one file, and draws the table of README.md from it."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import fmean

from benchmarks.nlbse import measures
from benchmarks.papers.folds import Table, read_table, write_table
from benchmarks.papers.layout import markdown
from benchmarks.papers.options import RESULTS
from threadsift import Thread

PAGE = Path(__file__).with_name("README.md")
FILE_NAME = "nlbse24.csv"

REPOSITORIES = ("facebook/react", "tensorflow/tensorflow", "microsoft/vscode", "bitcoin/bitcoin", "opencv/opencv")
# From the competition's repository: output/fasttext/, output/roberta/, and for SetFit the README.
_PUBLISHED = {
    "fastText, published": (0.7876, 0.7063, 0.7275, 0.6618, 0.7088),
    "RoBERTa, published": (0.8441, 0.85845, 0.7643, 0.7526, 0.7422),
    "SetFit, published": (0.8718, 0.8644, 0.8262, 0.7555, 0.8173),
}
_NAMES = {
    "bundled": "The bundled model, as it is",
    "words": "TF-IDF and logistic regression",
    "minilm@0": "Our network on MiniLM, seed 0",
    "minilm@1": "Our network on MiniLM, seed 1",
    "e5@0": "Our network on E5",
    "networks": "Ensemble of those three networks",
    "networks_and_words": "Ensemble of the three and TF-IDF",
}
_TABLE = re.compile(r"(?<=<!-- table: nlbse24 -->\n)(?:\|.*\n)*")


def rows_of(issues: Sequence[Thread], answers: Mapping[str, Sequence[str]]) -> Table:
    return [
        {"row": issue.id, "repository": str(issue.project), "label": str(issue.kind)}
        | {model: str(labels[place]) for model, labels in answers.items()}
        for place, issue in enumerate(issues)
    ]


def keep(rows: Table, folder: Path) -> Table:
    """Other models' answers on the same issues stay. The page follows the committed file."""
    path = folder / FILE_NAME
    earlier = read_table(path) if path.exists() else []
    if _cases(earlier) == _cases(rows):
        rows = [old | new for old, new in zip(earlier, rows, strict=True)]
    write_table(path, rows)
    if folder.resolve() == RESULTS.resolve():
        PAGE.write_text(with_table(PAGE.read_text(encoding="utf-8"), rows), encoding="utf-8")
    return rows


def with_table(page: str, rows: Table) -> str:
    return _TABLE.sub(table(rows, _PUBLISHED), page)


def table(rows: Table, published: Mapping[str, Sequence[float]] = {}) -> str:
    lines = [_line(name, figures, "–") for name, figures in published.items()]
    for column, name in _NAMES.items():
        if column in rows[0]:
            figures = measures.by_repository(rows, column)
            low, high = measures.interval(rows, column)
            lines.append(_line(name, [figures[one] for one in REPOSITORIES], f"{low:.3f}–{high:.3f}"))
    return markdown(["Macro F1", "Mean", "95% interval", *(one.partition("/")[2] for one in REPOSITORIES)], lines)


def _line(name: str, figures: Sequence[float], interval: str) -> list[str]:
    return [name, f"{fmean(figures):.3f}", interval, *(f"{figure:.3f}" for figure in figures)]


def _cases(rows: Table) -> list[tuple[str, str, str]]:
    return [(row["row"], row["repository"], row["label"]) for row in rows]

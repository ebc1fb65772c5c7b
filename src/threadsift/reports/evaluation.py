"""A model's scores by class for the terminal, and its confusion matrices as CSV."""

import csv
import io
from collections.abc import Mapping

from rich.console import Console

from threadsift.evaluation import Confusion

_TITLES = {"kind": "Kind", "role": "Role", "info_type": "Information type"}


def print_evaluation(confusions: Mapping[str, Confusion], console: Console) -> None:
    for index, (task, confusion) in enumerate(confusions.items()):
        console.line(1 if index else 0)
        console.out(f"{_TITLES[task]:<22} Precision  Recall     F1   Labels", style="bold")
        for label, s in confusion.by_class.items():
            console.out(f"{label:<22} {s.precision:>9.3f} {s.recall:>7.3f} {s.f1:>6.3f} {s.count:>8,}")
        console.out(
            f"Accuracy {confusion.accuracy:.3f}, weighted F1 {confusion.weighted_f1:.3f}, "
            f"macro F1 {confusion.macro_f1:.3f}, on {confusion.counts.total():,} labels."
        )
        if confusion.missed:
            cause = "the model abstained" if task == "kind" else "no sentence was found there, or the model abstained"
            console.out(f"{confusion.missed:,} of them count as wrong because {cause}.")


def confusion_csv(confusions: Mapping[str, Confusion]) -> str:
    """A matrix for each task, with an empty row between: right labels down, answers across."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    for index, (task, confusion) in enumerate(confusions.items()):
        writer.writerows([[]] * bool(index) + [[task, *confusion.answers]])
        for label in confusion.labels:
            writer.writerow([label, *(confusion.counts[label, answer] for answer in confusion.answers)])
    return text.getvalue()

"""A model's scores by class, or beside another's, for the terminal, and its confusion matrices as CSV."""

import csv
import io
from collections.abc import Mapping

from rich.console import Console

from threadsift.evaluation.comparison import MEASURES, Change
from threadsift.evaluation.scores import Confusion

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


def print_changes(changes: Mapping[str, Change], unchanged: Mapping[str, float], console: Console) -> None:
    """Before and after for the tasks that have labels, and for the others how many answers stayed."""
    for task, change in changes.items():
        name, measure = MEASURES[task]
        console.out(f"{_TITLES[task]:<25} Before   After   Labels", style="bold")
        for label, after in change.after.by_class.items():
            if after.count:
                before = change.before.by_class[label]
                console.out(f"{label + ' F1':<25} {before.f1:>6.3f} {after.f1:>7.3f} {after.count:>8,}")
        figures = f"{measure(change.before):>6.3f} {measure(change.after):>7.3f} {change.after.counts.total():>8,}"
        console.out(f"{name[0].upper() + name[1:]:<25} {figures}   {change.verdict}\n")
    if untaught := [task for task in unchanged if task not in changes]:
        for task in untaught:
            console.out(f"{_TITLES[task]}: no labels to score by; {unchanged[task]:.1%} of the answers are as before.")
        console.line()


def confusion_csv(confusions: Mapping[str, Confusion]) -> str:
    """A matrix for each task, with an empty row between: right labels down, answers across."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    for index, (task, confusion) in enumerate(confusions.items()):
        writer.writerows([[]] * bool(index) + [[task, *confusion.answers]])
        for label in confusion.labels:
            writer.writerow([label, *(confusion.counts[label, answer] for answer in confusion.answers)])
    return text.getvalue()

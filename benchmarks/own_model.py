"""What the benchmarks of `threadsift train` share."""

import csv
import json
import os
import subprocess
import sys
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from benchmarks.analyzed import RESULTS
from benchmarks.command import THREADSIFT
from threadsift import Analysis, Analyzer, Thread
from threadsift.core.labels import LABELS
from threadsift.core.records import to_record
from threadsift.evaluation.scores import Confusion, evaluate


def write_threads(path: Path, threads: Iterable[Thread]) -> Path:
    path.write_text("".join(json.dumps(to_record(thread)) + "\n" for thread in threads))
    return path


def train(*arguments: object) -> float:
    """Runs the installed command, and gives its CPU time in seconds."""
    before = os.times()
    subprocess.run([THREADSIFT, "train", *map(str, arguments)], stdout=sys.stderr, check=True)
    after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system


def judge(model: Path | None, threads: Sequence[Thread]) -> list[Analysis]:
    return list(Analyzer(model).analyze(threads))


def confusions(right: Sequence[Thread], answers: Sequence[Thread]) -> dict[str, Confusion]:
    return evaluate(zip(right, answers, strict=True), LABELS)


def report(name: str, columns: Sequence[Mapping[str, object]]) -> None:
    """Prints a Markdown table with a row for each key, and saves it among the results."""
    keys = dict.fromkeys(key for column in columns for key in column)
    rows = [[key, *(_shown(column.get(key, "")) for column in columns)] for key in keys]
    for row in [rows[0], ["---"] * len(rows[0]), *rows[1:]]:
        print("|", " | ".join(row), "|")
    with (RESULTS / f"{name}.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, lineterminator="\n").writerows(rows)


def _shown(value: object) -> str:
    return f"{value:.3f}" if isinstance(value, float) else str(value)

"""Runs an experiment fold by fold, and keeps its predictions in a CSV file with a column for each model.

A finished fold is kept under --runs, so a stopped experiment goes on where it was. The same command can run several
times side by side: each takes the folds that no other has.
"""

import csv
import hashlib
import io
import json
import time
from argparse import Namespace
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from threadsift.core.files import replacing
from threadsift.training.fit.fitting import CONSOLE, progress_bar

Table = list[dict[str, str]]
Predictions = Mapping[str, str]
"""A label for each row id."""


@dataclass(frozen=True)
class Job:
    model: str
    fold: str
    settings: object  # a kept fold is used again only if these are the same
    run: Callable[[], Predictions]
    seed: int | None = None  # for a model that is run with several

    @property
    def column(self) -> str:
        return self.model if self.seed is None else f"{self.model}@{self.seed}"


def run_jobs(name: str, rows: Table, jobs: Sequence[Job], options: Namespace, *, waits: bool = False) -> None:
    """`rows` are the cases to predict, each with its id under "row" and its right "label".

    With `waits`, a fold that another process has taken is waited for.
    """
    folder: Path = options.runs / name
    folder.mkdir(parents=True, exist_ok=True)
    cases = json.dumps(rows)
    paths = {job: folder / f"{job.column}-{job.fold}-{_digest(cases, job.settings)}.json" for job in jobs}
    if unknown := set(options.folds or ()) - {job.fold for job in jobs}:
        raise SystemExit(f"No fold is called {unknown.pop()}. There are: {', '.join(sorted({j.fold for j in jobs}))}.")
    wanted = [job for job in jobs if _is_asked(job.model, options.models) and _is_asked(job.fold, options.folds)]
    with progress_bar() as bar:
        for job in bar.track(wanted, description=name):
            if _run_once(job, paths[job], waits):
                _write(options.results / f"{name}.csv", rows, paths, folder)
    _write(options.results / f"{name}.csv", rows, paths, folder)


def read_table(path: Path) -> Table:
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def write_table(path: Path, rows: Sequence[Mapping[str, object]]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    text = io.StringIO()
    writer = csv.DictWriter(text, list(dict.fromkeys(key for row in rows for key in row)), lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    _save(path, text.getvalue())


def _save(path: Path, text: str) -> None:
    with replacing(path) as file:
        file.write(text.encode())


def _is_asked(name: str, asked: Sequence[str] | None) -> bool:
    return asked is None or name in asked


def _run_once(job: Job, path: Path, waits: bool) -> bool:
    try:
        with FileLock(path.with_suffix(".lock"), blocking=waits):
            if path.exists():
                return False
            start = time.monotonic()
            _save(path, json.dumps(job.run()))
    except Timeout:
        return False
    CONSOLE.print(f"{job.column}, fold {job.fold}: {time.monotonic() - start:.0f} s", highlight=False, markup=False)
    return True


def _write(path: Path, rows: Table, paths: Mapping[Job, Path], folder: Path) -> None:
    """Predictions that were not made again stay, so that one model can be checked without running the others."""
    with FileLock(folder / "table.lock"):
        earlier = read_table(path) if path.exists() else []
        is_same = len(earlier) == len(rows) and all(a.items() <= b.items() for a, b in zip(rows, earlier, strict=True))
        blanks = dict.fromkeys((job.column for job in paths), "")
        by_id = {row["row"]: row | blanks for row in rows}
        for row in earlier if is_same else []:
            by_id[row["row"]] |= row
        for job, kept in paths.items():
            for identifier, label in (json.loads(kept.read_text()) if kept.exists() else {}).items():
                by_id[identifier][job.column] = label
        write_table(path, list(by_id.values()))


def _digest(*things: object) -> str:
    return hashlib.sha256(repr(things).encode()).hexdigest()[:10]

"""One run: plans the shards, has the unfinished ones analyzed, and counts what the folder then holds."""

import hashlib
import json
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass, field
from importlib.metadata import version
from pathlib import Path
from typing import Any

from threadsift.cluster import folder
from threadsift.cluster.inputs import Input, cut_inputs, find_inputs, shard_records
from threadsift.cluster.places import Place
from threadsift.cluster.shards import Cut, Shard
from threadsift.cluster.worker import Job, Task
from threadsift.model.analyzer import Analyzer
from threadsift.model.manifest import BUNDLED_FOLDER, FILES
from threadsift.reports.untrusted import inert
from threadsift.sources import Hints, Selection, Tally, Watcher
from threadsift.sources.reading import Skip
from threadsift.sources.results import Plan, PlannedFile, Receipt

Runner = Callable[[Job], Generator[str, None, None]]
"""As each task ends, yields why it failed, or ""."""


@dataclass
class Outcome:
    """`tally` and `problems` are of the whole folder, with the shards of earlier runs."""

    folder: str
    tally: Tally = field(default_factory=Tally)
    problems: list[str] = field(default_factory=list)  # bad records
    failures: list[str] = field(default_factory=list)  # why shards are unfinished
    shards: int = 0
    finished_before: int = 0
    unfinished: int = 0
    internal_errors: int = 0

    def add(self, receipt: Receipt) -> None:
        self.tally.threads += receipt.threads
        self.tally.comments += receipt.comments
        self.tally.absent_comments += receipt.absent_comments
        self.tally.skipped.update({Skip[name]: count for name, count in receipt.skipped.items()})
        self.tally.left_out.update(receipt.left_out)
        self.tally.warnings += receipt.warnings
        self.internal_errors += receipt.internal_errors
        self.problems += map(inert, receipt.problems)


def analyze_into(
    output: str,
    sources: Sequence[str],
    runner: Runner,
    *,
    model: Path | None,
    hints: Hints,
    selection: Selection,
    keeps_vectors: bool,
    watcher: Watcher,
) -> Outcome:
    target = Place.of(output)
    outcome, inputs = Outcome(target.name), find_inputs(sources, target)
    model_id = Analyzer(model, jobs=1).model_id  # a damaged model is told here, and not by every actor
    model_files = {name: ((model or BUNDLED_FOLDER) / name).read_bytes() for name in FILES}
    settings = _settings(model_id, model_files, hints, selection)
    if earlier := folder.earlier_plan(target):
        folder.check_same_job(target, earlier, settings, {found.file.name for found in inputs})

    records = earlier.shard_records if earlier else shard_records(inputs)
    plan, tasks = _planned(list(cut_inputs(inputs, records, hints.encoding, outcome.tally, watcher)), settings, records)
    if not tasks and not plan.problems:
        return outcome
    folder.adopt(target, plan)
    waiting = folder.unfinished(target, plan)
    outcome.shards, outcome.finished_before = len(tasks), len(tasks) - len(waiting)
    if waiting:
        job = Job(
            tasks=[task for task in tasks if task.key in waiting],
            output=target,
            model=model_files,
            hints=hints,
            selection=selection,
            keeps_vectors=keeps_vectors,
            version=version("threadsift"),
        )
        watcher.progress("shards", outcome.finished_before, len(tasks))
        with closing(runner(job)) as endings:
            for done, failure in enumerate(endings, start=outcome.finished_before + 1):
                watcher.progress("shards", done, len(tasks))
                outcome.failures += [failure] if failure else []
        folder.tidy(target, plan)
        waiting = folder.unfinished(target, plan)

    outcome.unfinished, outcome.problems = len(waiting), list(map(inert, plan.problems))
    for receipt in folder.receipts(target, [task.key for task in tasks if task.key not in waiting]):
        outcome.add(receipt)
    outcome.tally.skipped[Skip.BAD_RECORD] = len(outcome.problems)
    folder.list_problems(target, outcome.problems)
    return outcome


def _settings(model_id: str, model_files: dict[str, bytes], hints: Hints, selection: Selection) -> dict[str, Any]:
    """Under the names that a message gives them. Two models can have one id."""
    weights = hashlib.sha256(b"".join(model_files.values())).hexdigest()[:16]
    return {
        "version of threadsift": version("threadsift"),
        "model": f"{model_id}, with checksum {weights}",
        "--state": selection.state,
        "--since": selection.since and selection.since.isoformat(timespec="seconds"),
        **{f"--{name.replace('_', '-')}": value for name, value in asdict(hints).items()},
    }


def _planned(cuts: list[tuple[Input, Cut]], settings: dict[str, Any], records: int) -> tuple[Plan, list[Task]]:
    files = [
        PlannedFile(name=found.file.name, short_name=found.short_name, keys=[_key(s, settings) for s in cut.shards])
        for found, cut in cuts
    ]
    problems = [problem for _, cut in cuts for problem in cut.problems]
    plan = Plan(settings=settings, shard_records=records, files=files, problems=problems)
    parts = plan.parts
    return plan, [
        Task(shard=shard, short_name=file.short_name, key=key, part=parts[key])
        for file, (_, cut) in zip(files, cuts, strict=True)
        for shard, key in zip(cut.shards, file.keys, strict=True)
    ]


def _key(shard: Shard, settings: dict[str, Any]) -> str:
    """Stands for everything that a shard's part and receipt depend on."""
    facts = [settings, shard.file.name, shard.first, shard.count, shard.digest, getattr(shard, "encoding", None)]
    return hashlib.sha256(json.dumps(facts).encode()).hexdigest()[:24]

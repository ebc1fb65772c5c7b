"""Turns shards into parts, with one model on one core. It knows nothing of Ray."""

import os
import platform
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

from pyarrow.fs import FileType

from threadsift.cluster.lines import Lines, LineShard
from threadsift.cluster.places import Place
from threadsift.cluster.rows import Rows, RowShard
from threadsift.cluster.shards import Shard
from threadsift.core.errors import TEXT_FAULTS, ThreadsiftError, is_internal_error
from threadsift.core.memory import Memory, remembering_in
from threadsift.core.records import to_record
from threadsift.core.threads import Analysis, Thread
from threadsift.digest.ahead import encode_ahead
from threadsift.model.analyzer import Analyzer
from threadsift.reports.json_lines import json_line
from threadsift.sources import Hints, Selection, Tally
from threadsift.sources.combining import with_id
from threadsift.sources.reading import Origin, Run
from threadsift.sources.results import PLAN_FILE, VECTORS_FOLDER, Receipt, receipt_name
from threadsift.sources.selection import selected
from threadsift.store.shipped import Shipment


@dataclass(frozen=True, kw_only=True)
class Task:
    shard: Shard
    short_name: str
    key: str
    part: str


@dataclass(frozen=True, kw_only=True)
class Job:
    """All that a worker needs. The model comes along, so that no other node needs its folder."""

    tasks: list[Task]
    output: Place
    model: dict[str, bytes]  # by file name
    hints: Hints
    selection: Selection
    keeps_vectors: bool
    version: str


class Worker:
    def __init__(self, job: Job) -> None:
        self._job = job
        self._open: Lines | Rows | None = None
        with tempfile.TemporaryDirectory() as folder:
            for name, content in job.model.items():
                Path(folder, name).write_bytes(content)
            self._analyzer = Analyzer(folder, jobs=1)

    def attempt(self, index: int) -> str:
        """Why the task failed, or "". It may well be done twice, and then writes the same part again."""
        task = self._job.tasks[index]
        try:
            self._check_node()
            self._analyze(task)
        except Exception as error:  # the other shards go on
            self._open = None
            cause = str(error) if isinstance(error, ThreadsiftError) else f"{task.shard.file.name}: {error!r}."
            return self._job.output.scrubbed(task.shard.file.scrubbed(f"on {platform.node()}, {cause}"))
        return ""

    def _check_node(self) -> None:
        if (own := version("threadsift")) != self._job.version:
            raise ThreadsiftError(f"threadsift has version {own}. Install {self._job.version} on every node.")
        if (self._job.output / PLAN_FILE).info().type != FileType.File:
            raise ThreadsiftError(f"{self._job.output.name} is not there. Name a folder that all the nodes share.")

    def _analyze(self, task: Task) -> None:
        receipt, tally = Receipt(worker=f"{platform.node()}:{os.getpid()}", began=time.time()), Tally()
        origin = Origin(task.shard.file.name, None, task.short_name, Run(self._job.hints, tally))
        threads = map(with_id, self._threads(task.shard, origin, receipt.problems))

        analyses: list[Analysis] = []

        def lines() -> Iterator[bytes]:
            wanted = selected(threads, self._job.selection, tally)
            for analysis in self._analyzer.judge(wanted, Memory(), keep_analyzed=False):
                analyses.append(analysis)
                receipt.threads += 1
                receipt.comments += len(analysis.comments)
                if is_internal_error(analysis.abstained):  # the analyzer's own warning stays in the actor's log
                    receipt.internal_errors += 1
                    tally.warnings.append(f"thread {analysis.id!r:.80} is not judged, {analysis.abstained}")
                yield f"{json_line(to_record(analysis))}\n".encode()

        (self._job.output / task.part).write(lines())
        if self._job.keeps_vectors:
            (self._job.output / f"{VECTORS_FOLDER}/{task.key}").write([_vectors_for_a_digest(analyses)])
        receipt.skipped = {why.name: count for why, count in tally.skipped.items() if count}
        receipt.left_out, receipt.absent_comments = dict(tally.left_out), tally.absent_comments
        place = f"{origin.name}, records {task.shard.first} to {task.shard.first + task.shard.count - 1}"
        receipt.warnings = [said if said.startswith(origin.name) else f"{place}: {said}" for said in tally.warnings]
        receipt.ended = time.time()
        (self._job.output / receipt_name(task.key)).write([receipt.to_json()])

    def _threads(self, shard: Shard, origin: Origin, problems: list[str]) -> Iterator[Thread]:
        if not self._open or self._open.file != shard.file:
            with shard.file.explained("read"):
                self._open = Lines(shard.file) if isinstance(shard, LineShard) else Rows(shard.file)
        match self._open, shard:
            case Lines() as lines, LineShard() as of_lines:
                return lines.threads(of_lines, origin, problems)
            case Rows() as rows, RowShard() as of_rows:
                return rows.threads(of_rows, origin, problems)
        raise shard.changed()


def _vectors_for_a_digest(analyses: list[Analysis]) -> bytes:
    with remembering_in(shipment := Shipment()), suppress(*TEXT_FAULTS):  # the part is whole without them
        encode_ahead(analyses)
    return shipment.packed()

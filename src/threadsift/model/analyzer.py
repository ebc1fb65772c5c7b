"""Threads in, analyses out, in order and in bounded memory."""

import logging
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, fields
from itertools import zip_longest
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from threadsift.core.errors import INTERNAL_ERROR, TEXT_FAULTS, fault
from threadsift.core.labels import LABELS, InfoType, Kind, Role
from threadsift.core.threads import Analysis, Sentence, Thread
from threadsift.model import inputs
from threadsift.model.cores import default_jobs
from threadsift.model.inputs import Floats, Tokens, Unit
from threadsift.model.manifest import BUNDLED_FOLDER
from threadsift.model.runtime import Runtime, equal_length_batches
from threadsift.model.screening import Abstention, screened_units

Given = Thread | Mapping[str, Any] | str

_Item = TypeVar("_Item")
_Verdict = tuple[Any, dict[str, float]]  # the best label, and the score of each
_MEMBERS: dict[str, list[Any]] = {"kind": list(Kind), "role": list(Role), "info_type": list(InfoType)}
_THREAD_KEYS = [field.name for field in fields(Thread)]

# Sentences are batched across a window of threads. The first is small, so that output starts at once.
_FIRST_WINDOW = 128
_LARGEST_WINDOW = 4096
_MOST_REMEMBERED = 20_000
_CHARACTERS_AS_ONE_SENTENCE = 4000  # logs make no sentences, but take memory while they wait


@dataclass(frozen=True)
class _Job:
    """A thread that waits for its sentence vectors."""

    thread: Thread
    units: list[Unit]
    tokens: list[Tokens]


_Window = list[_Job | Analysis]
_Encoding = dict[Tokens, Future[dict[Tokens, Floats]]]  # the batch that holds each sentence


class Analyzer:
    """Judges threads with the bundled model, or with the one in the folder `model`.

    `jobs` is the number of cores to use: by default those that the process is allowed, up to 8. It changes no result.
    """

    def __init__(self, model: str | os.PathLike[str] | None = None, *, jobs: int | None = None) -> None:
        if jobs is not None and jobs < 1:
            raise ValueError(f"jobs must be 1 or more, not {jobs}")
        self.jobs = jobs or default_jobs()
        self._runtime = Runtime(Path(model or BUNDLED_FOLDER))

    @property
    def thresholds(self) -> Mapping[str, float]:
        """The scores that the model's manifest names, such as `confident_request`."""
        return self._runtime.manifest.thresholds

    @property
    def model_id(self) -> str:
        """What each of its analyses carries as `model`."""
        return self._runtime.manifest.id

    @property
    def labels(self) -> Mapping[str, Sequence[str]]:
        """By task, the labels that the model learned. For a task with none, it gives None."""
        return self._runtime.manifest.labels

    def analyze(self, threads: Given | Iterable[Given], *, keep_analyzed: bool = False) -> Iterator[Analysis]:
        """An analysis for each thread, in order. With `keep_analyzed`, one that is an `Analysis` passes as it is.

        A thread may be a dict in the thread format, or a string, which is its body. Without an id, it gets its place.
        If `threads` raises, the analyses of all the threads before that point come out first.
        """
        failures: list[Exception] = []
        prepared = (
            thread if keep_analyzed and isinstance(thread, Analysis) else self._prepare(thread)
            for thread in _as_threads(threads)
        )
        pool = ThreadPoolExecutor(self.jobs)
        try:
            # One window is parsed while the one before it is encoded.
            waiting: tuple[_Window, _Encoding] = [], {}
            recent: _Encoding = {}
            for window in _windows(_until_failure(prepared, failures)):
                encoding = self._submit(window, pool, recent)
                if self.jobs == 1:
                    wait(encoding.values())  # to parse meanwhile would take a second core
                yield from self._finish(*waiting)
                waiting = window, encoding
                if len(encoding) > _MOST_REMEMBERED:  # a huge thread must be gone before the next is read
                    recent.clear()
                    yield from self._finish(*waiting)
            yield from self._finish(*waiting)
        finally:
            pool.shutdown(cancel_futures=True)
        if failures:
            raise failures[0]

    def _prepare(self, thread: Thread) -> _Job | Analysis:
        try:
            units = screened_units(thread, self._runtime)
            tokens = [self._runtime.tokens_of(inputs.encoder_text(unit.segment)) for unit in units]
        except Abstention as reason:
            return self._analysis(thread, kind=None, sentences=(), abstained=str(reason))
        except TEXT_FAULTS as error:
            logging.getLogger("threadsift").warning(
                "threadsift: thread %.80r is not judged: %s", thread.id, fault(error)
            )
            return self._analysis(thread, kind=None, sentences=(), abstained=f"{INTERNAL_ERROR}: {fault(error)}")
        return _Job(thread, units, tokens)

    def _submit(self, window: _Window, pool: ThreadPoolExecutor, recent: _Encoding) -> _Encoding:
        """Start on the sentences that were not met lately. Templates and "+1" repeat all through a tracker."""
        if len(recent) > _MOST_REMEMBERED:
            recent.clear()
        sentences = [tokens for job in window if isinstance(job, _Job) for tokens in job.tokens]
        for batch in equal_length_batches(tokens for tokens in sentences if tokens not in recent):
            recent.update(dict.fromkeys(batch, pool.submit(self._runtime.encode, batch)))
        return {tokens: recent[tokens] for tokens in sentences}

    def _finish(self, window: _Window, encoding: _Encoding) -> Iterator[Analysis]:
        """Leaves both empty."""
        vectors = {tokens: batch.result()[tokens] for tokens, batch in encoding.items()}
        encoding.clear()
        for job in window:
            yield self._judge(job, vectors) if isinstance(job, _Job) else job
        window.clear()

    def _judge(self, job: _Job, vectors: Mapping[Tokens, Floats]) -> Analysis:
        features, opening = inputs.position_features(job.units), inputs.opening_length(job.units)
        scores = self._runtime.read(
            np.array([vectors[tokens] for tokens in job.tokens]),
            features,
            features if opening == len(job.units) else inputs.position_features(job.units[:opening]),
        )
        kind, kind_scores = next(self._verdicts("kind", scores.kind[None]), (None, {}))
        sentences = _sentences(
            job.units, self._verdicts("role", scores.role), self._verdicts("info_type", scores.info_type)
        )
        return self._analysis(job.thread, kind=kind, scores=kind_scores, sentences=tuple(sentences))

    def _verdicts(self, task: str, rows: Floats) -> Iterator[_Verdict]:
        """One for each row, or none at all for a task that the model did not learn."""
        if self.labels[task]:
            names, members = LABELS[task], _MEMBERS[task]
            rounded = rows.astype(float).round(4)
            for best, row in zip(rounded.argmax(axis=1).tolist(), rounded.tolist(), strict=True):
                yield members[best], dict(zip(names, row, strict=True))

    def _analysis(self, thread: Thread, **results: Any) -> Analysis:
        given = {key: getattr(thread, key) for key in _THREAD_KEYS}
        return Analysis(**given | results, model=self.model_id)


def _as_threads(given: Given | Iterable[Given]) -> Iterator[Thread]:
    for place, item in enumerate([given] if isinstance(given, Thread | Mapping | str) else given, start=1):
        if isinstance(item, Thread):
            yield item
        elif isinstance(item, str):
            yield Thread(id=str(place), body=item)
        elif isinstance(item, Mapping):
            yield Thread.from_dict({"id": place, **item})
        else:
            raise TypeError(f"Item {place} must be a Thread, a dict or a string, not {type(item).__name__}.")


def _sentences(units: list[Unit], roles: Iterable[_Verdict], types: Iterable[_Verdict]) -> Iterator[Sentence]:
    """A task's verdicts stop where its labels do: roles end with the opening post."""
    for unit, role, info_type in zip_longest(units, roles, types):
        if not (segment := unit.segment).is_heading:
            yield Sentence(
                part=unit.part,
                start=segment.start,
                end=segment.end,
                text=segment.text,
                role=role[0] if role else None,
                info_type=info_type[0] if info_type else None,
                scores={task: found[1] for task, found in (("role", role), ("info_type", info_type)) if found},
            )


def _windows(jobs: Iterable[_Job | Analysis]) -> Iterator[_Window]:
    window: _Window = []
    size, filled = _FIRST_WINDOW, 0
    for job in jobs:
        window.append(job)
        thread, sentences = (job.thread, job.units) if isinstance(job, _Job) else (job, job.sentences)
        characters = len(thread.title or "") + sum(len(post.body or "") for post in [thread, *thread.comments])
        filled += max(1, len(sentences), characters // _CHARACTERS_AS_ONE_SENTENCE)
        if filled >= size:
            yield window
            window, size, filled = [], min(2 * size, _LARGEST_WINDOW), 0
    yield window


def _until_failure(items: Iterable[_Item], failures: list[Exception]) -> Iterator[_Item]:
    try:
        yield from items
    except Exception as error:
        failures.append(error)

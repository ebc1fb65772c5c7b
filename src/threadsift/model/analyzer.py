"""Threads in, analyses out, in order and in bounded memory."""

import logging
import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, fields, replace
from itertools import groupby
from operator import attrgetter
from pathlib import Path
from typing import Any, TypeVar, cast

import numpy as np

from threadsift.core.errors import INTERNAL_ERROR, TEXT_FAULTS, fault
from threadsift.core.labels import Kind
from threadsift.core.memory import Memory, memory_in_use
from threadsift.core.overlap import best_overlaps
from threadsift.core.threads import OPENING_PARTS, Analysis, Sentence, Thread
from threadsift.model import inputs
from threadsift.model.cores import default_jobs
from threadsift.model.encoders import Encoder, equal_length_batches, sentence_encoder
from threadsift.model.findings import Findings, SentenceTable, pack_findings, unpack_findings
from threadsift.model.inputs import Floats, Tokens, Unit
from threadsift.model.language import ENGLISH, is_english_comment
from threadsift.model.manifest import BUNDLED_FOLDER, bundled_manifest
from threadsift.model.nearby_languages import blocks_of, nearby_languages
from threadsift.model.runtime import Runtime, read_card
from threadsift.model.screening import Abstention, screened

Given = Thread | Mapping[str, Any] | str

_Item = TypeVar("_Item")
_Text = tuple[Encoder, Tokens]
_THREAD_KEYS = [field.name for field in fields(Thread) if field.name not in ("kind", "sentences")]
_thread_values = attrgetter(*_THREAD_KEYS)

# Sentences are batched across a window of threads. The first is small, so that output starts at once.
_FIRST_WINDOW = 128
_LARGEST_WINDOW = 4096
_MOST_REMEMBERED = 20_000
_CHARACTERS_AS_ONE_SENTENCE = 4000  # logs make no sentences, but take memory while they wait


@dataclass(frozen=True)
class _Job:
    """A thread that waits for its sentence vectors."""

    thread: Thread
    key: bytes
    units: list[Unit]
    language: str
    for_labels: list[_Text]  # none if the thread keeps the labels that it has
    for_card: list[_Text]  # none in a language that only a team's own model knows


_Window = list[_Job | Analysis]
_Encoding = dict[_Text, Future[dict[Tokens, Floats]]]  # the batch that holds each sentence


class Analyzer:
    """Judges threads with the bundled model, or with the one in the folder `model`.

    `jobs` is the number of cores to use: by default those that the process is allowed, up to 8. It changes no result.
    """

    def __init__(self, model: str | os.PathLike[str] | None = None, *, jobs: int | None = None) -> None:
        if jobs is not None and jobs < 1:
            raise ValueError(f"jobs must be 1 or more, not {jobs}")
        self.jobs = jobs or default_jobs()
        self._runtime = Runtime(Path(model or BUNDLED_FOLDER))
        self.languages = (self._runtime.manifest if self._runtime.own_encoder else bundled_manifest()).languages

    @property
    def thresholds(self) -> Mapping[str, float]:
        """Those of the model's manifest, such as `confident_request`, and the bundled model's for the rest."""
        return bundled_manifest().thresholds | self._runtime.manifest.thresholds

    @property
    def model_id(self) -> str:
        """What each of its analyses carries as `model`."""
        return self._runtime.manifest.id

    @property
    def labels(self) -> Mapping[str, Sequence[str]]:
        """By task, the labels that the model learned. For a task with none, it gives None."""
        return self._runtime.manifest.labels

    def analyze(self, threads: Given | Iterable[Given], *, keep_analyzed: bool = False) -> Iterator[Analysis]:
        """An analysis for each thread, in order. With `keep_analyzed`, one that is an `Analysis` keeps its labels.

        A thread may be a dict in the thread format, or a string, which is its body. Without an id, it gets its place.
        If `threads` raises, the analyses of all the threads before that point come out first.
        """
        for analysis in self.judge(threads, memory_in_use(), keep_analyzed=keep_analyzed):
            is_unmade = isinstance(analysis.sentences, SentenceTable)
            yield replace(analysis, sentences=tuple(analysis.sentences)) if is_unmade else analysis

    def judge(self, threads: Given | Iterable[Given], memory: Memory, *, keep_analyzed: bool) -> Iterator[Analysis]:
        """As `analyze`, but new sentences stay in a `SentenceTable`, and what `memory` has is not read again."""
        failures: list[Exception] = []
        blocks = blocks_of(_until_failure(_as_threads(threads), failures))
        prepared = (job for block in blocks for job in self._jobs(block, memory, keep_analyzed))
        pool = ThreadPoolExecutor(self.jobs)
        try:
            # One window is parsed while the one before it is encoded.
            waiting: tuple[_Window, _Encoding] = [], {}
            recent: _Encoding = {}
            for window in _windows(_until_failure(prepared, failures)):
                encoding = self._submit(window, pool, recent)
                if self.jobs == 1:
                    wait(encoding.values())  # to parse meanwhile would take a second core
                yield from self._finish(*waiting, memory)
                waiting = window, encoding
                if len(encoding) > _MOST_REMEMBERED:  # a huge thread must be gone before the next is read
                    recent.clear()
                    yield from self._finish(*waiting, memory)
            yield from self._finish(*waiting, memory)
        finally:
            pool.shutdown(cancel_futures=True)
            memory.rest()
        if failures:
            raise failures[0]

    def _jobs(self, block: list[Thread], memory: Memory, keep_analyzed: bool) -> Iterator[_Job | Analysis]:
        are_kept = [keep_analyzed and _is_judged(thread) for thread in block]
        if all(are_kept) and all(map(_lacks_nothing, block)):
            yield from cast(list[Analysis], block)
            return
        given = list(zip(block, nearby_languages(block, memory), are_kept, strict=True))
        keys = [memory.key_of((self._runtime.fingerprint, _content(thread), *rest)) for thread, *rest in given]
        for (thread, nearby, is_kept), key, known in zip(given, keys, memory.recall(keys), strict=True):
            if is_kept and _lacks_nothing(thread):
                yield cast(Analysis, thread)
            elif known:
                yield self._analysis(thread, unpack_findings(known), key, is_kept)
            else:
                yield self._prepare(thread, nearby, key, is_kept, memory)

    def _prepare(
        self, thread: Thread, nearby: Collection[str], key: bytes, is_kept: bool, memory: Memory
    ) -> _Job | Analysis:
        try:
            units, language = screened(thread, bundled_manifest().languages if is_kept else self.languages, nearby)
            texts = [inputs.encoder_text(unit.segment) for unit in units]
            for_card = _for_bundled(units, texts, language) if language in bundled_manifest().languages else []
            own = self._runtime.own_encoder
            for_labels = [(own, own.tokens_of(text)) for text in texts] if own else for_card
        except Abstention as reason:
            memory.keep(key, pack_findings(findings := Findings(str(reason))))
            return self._analysis(thread, findings, key, is_kept)
        except TEXT_FAULTS as error:
            logging.getLogger("threadsift").warning(
                "threadsift: thread %.80r is not judged: %s", thread.id, fault(error)
            )
            return self._analysis(thread, Findings(f"{INTERNAL_ERROR}: {fault(error)}"))
        return _Job(thread, key, units, language, [] if is_kept else for_labels, for_card)

    def _submit(self, window: _Window, pool: ThreadPoolExecutor, recent: _Encoding) -> _Encoding:
        """Start on the sentences that were not met lately. Templates and "+1" repeat all through a tracker."""
        if len(recent) > _MOST_REMEMBERED:
            recent.clear()
        texts = dict.fromkeys(text for job in window if isinstance(job, _Job) for text in job.for_labels + job.for_card)
        new: defaultdict[Encoder, list[Tokens]] = defaultdict(list)
        for encoder, tokens in (text for text in texts if text not in recent):
            new[encoder].append(tokens)
        for encoder, sentences in new.items():
            for batch in equal_length_batches(sentences):
                recent.update(
                    dict.fromkeys([(encoder, tokens) for tokens in batch], pool.submit(encoder.encode, batch))
                )
        return {text: recent[text] for text in texts}

    def _finish(self, window: _Window, encoding: _Encoding, memory: Memory) -> Iterator[Analysis]:
        """Leaves both empty."""
        vectors = {text: batch.result()[text[1]] for text, batch in encoding.items()}
        encoding.clear()
        for job in window:
            if isinstance(job, _Job):
                memory.keep(job.key, pack_findings(findings := self._read(job, vectors)))
                yield self._analysis(job.thread, findings, job.key, is_kept=not job.for_labels)
            else:
                yield job
        window.clear()

    def _read(self, job: _Job, vectors: Mapping[_Text, Floats]) -> Findings:
        features, opening = inputs.position_features(job.units), inputs.opening_length(job.units)
        rows, labels = np.array([vectors[text] for text in job.for_card]), {}
        if job.for_labels:
            scores = self._runtime.read(
                rows if job.for_labels is job.for_card else np.array([vectors[text] for text in job.for_labels]),
                features,
                features if opening == len(job.units) else inputs.position_features(job.units[:opening]),
            )
            labels = {task: found for task, found in scores._asdict().items() if self.labels[task]}
        card = read_card(rows, features) if job.for_card else None
        return Findings.of(job.thread, job.units, job.language, labels, card)

    def _analysis(self, thread: Thread, findings: Findings, key: bytes = b"", is_kept: bool = False) -> Analysis:
        sentences = () if findings.abstained else SentenceTable(thread, findings, key)
        told: dict[str, Any] = {"language": findings.language, "outcome_scores": findings.outcome_scores}
        if is_kept and isinstance(thread, Analysis):
            scored = tuple(_with_card_scores(thread.sentences, sentences))
            return thread if findings.abstained else replace(thread, sentences=scored, **told)
        scores = findings.kind_scores
        return Analysis(
            **dict(zip(_THREAD_KEYS, _thread_values(thread), strict=True)),
            **told,
            kind=Kind(max(scores, key=scores.__getitem__)) if scores else None,
            scores=scores,
            sentences=sentences,
            abstained=findings.abstained,
            model=self.model_id,
        )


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


def _is_judged(thread: Thread) -> bool:
    """One that another model left for its language is tried again."""
    return isinstance(thread, Analysis) and not (thread.abstained or "").startswith("unknown language")


def _lacks_nothing(thread: Thread) -> bool:
    """An older release gave no scores for cards."""
    return isinstance(thread, Analysis) and bool(thread.outcome_scores or not thread.kind)


def _content(thread: Thread) -> object:
    """All that `screened` looks at. Votes, labels and states may change freely."""
    comments = [(comment.body, comment.author, comment.is_bot) for comment in thread.comments]
    return str(thread.markup), thread.title, thread.body, thread.author, comments


def _for_bundled(units: Sequence[Unit], texts: Sequence[str], language: str) -> list[_Text]:
    """Post by post, since a comment may be in another language than its thread."""
    found: list[_Text] = []
    for part, group in groupby(zip(units, texts, strict=True), key=lambda pair: pair[0].part):
        post = [text for _, text in group]
        encoder = sentence_encoder(
            is_english=language == ENGLISH and (part in OPENING_PARTS or is_english_comment(post))
        )
        found += [(encoder, encoder.tokens_of(text)) for text in post]
    return found


def _with_card_scores(given: Sequence[Sentence], found: Iterable[Sentence]) -> Iterator[Sentence]:
    overlaps = best_overlaps(found, [(sentence.part, sentence.start, sentence.end) for sentence in given])
    for sentence, ours in zip(given, overlaps, strict=True):
        yield replace(sentence, scores={**sentence.scores, **ours.scores}) if ours else sentence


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

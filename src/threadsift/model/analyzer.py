"""Threads in, analyses out, in order and in bounded memory."""

import logging
import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, fields, replace
from itertools import groupby, zip_longest
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from threadsift.core.errors import INTERNAL_ERROR, TEXT_FAULTS, fault
from threadsift.core.labels import LABELS, CardLine, InfoType, Kind, Outcome, Role
from threadsift.core.overlap import best_overlaps
from threadsift.core.threads import OPENING_PARTS, Analysis, Sentence, Thread
from threadsift.model import inputs
from threadsift.model.cores import default_jobs
from threadsift.model.encoders import Encoder, equal_length_batches, sentence_encoder
from threadsift.model.inputs import Floats, Tokens, Unit
from threadsift.model.language import ENGLISH, is_english_comment
from threadsift.model.manifest import BUNDLED_FOLDER, bundled_manifest
from threadsift.model.nearby_languages import with_nearby_languages
from threadsift.model.runtime import Runtime, read_card
from threadsift.model.screening import Abstention, screened

Given = Thread | Mapping[str, Any] | str

_Item = TypeVar("_Item")
_Verdict = tuple[Any, dict[str, float]]  # the best label, and the score of each
_MEMBERS: dict[str, list[Any]] = {"kind": list(Kind), "role": list(Role), "info_type": list(InfoType)}
_OUTCOMES, _CARD_LINES = [*map(str, Outcome), "none"], list(map(str, CardLine))
_Text = tuple[Encoder, Tokens]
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
        self.languages = (bundled_manifest() if self._runtime.has_bundled_encoder else self._runtime.manifest).languages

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
        failures: list[Exception] = []
        prepared = (
            self._prepare(thread, nearby, keeps_labels=keep_analyzed and _is_judged(thread))
            for thread, nearby in with_nearby_languages(_until_failure(_as_threads(threads), failures))
        )
        pool = ThreadPoolExecutor(self.jobs)
        try:
            # One window is parsed while the one before it is encoded.
            waiting: tuple[_Window, _Encoding] = [], {}
            recent: _Encoding = {}
            for window in _windows(prepared):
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

    def _prepare(self, thread: Thread, nearby: Collection[str], *, keeps_labels: bool) -> _Job | Analysis:
        kept = thread if keeps_labels and isinstance(thread, Analysis) else None
        if kept and (kept.outcome_scores or not kept.kind):
            return kept
        try:
            units, language = screened(thread, bundled_manifest().languages if kept else self.languages, nearby)
            texts = [inputs.encoder_text(unit.segment) for unit in units]
            for_card = _for_bundled(units, texts, language) if language in bundled_manifest().languages else []
            own = self._runtime.encoder
            for_labels = for_card if self._runtime.has_bundled_encoder else [(own, own.tokens_of(t)) for t in texts]
        except Abstention as reason:
            return kept or self._analysis(thread, kind=None, sentences=(), abstained=str(reason))
        except TEXT_FAULTS as error:
            logging.getLogger("threadsift").warning(
                "threadsift: thread %.80r is not judged: %s", thread.id, fault(error)
            )
            return self._analysis(thread, kind=None, sentences=(), abstained=f"{INTERNAL_ERROR}: {fault(error)}")
        return _Job(thread, units, language, [] if kept else for_labels, for_card)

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

    def _finish(self, window: _Window, encoding: _Encoding) -> Iterator[Analysis]:
        """Leaves both empty."""
        vectors = {text: batch.result()[text[1]] for text, batch in encoding.items()}
        encoding.clear()
        for job in window:
            yield self._judge(job, vectors) if isinstance(job, _Job) else job
        window.clear()

    def _judge(self, job: _Job, vectors: Mapping[_Text, Floats]) -> Analysis:
        features, opening = inputs.position_features(job.units), inputs.opening_length(job.units)
        lines: list[dict[str, float]] = []
        results: dict[str, Any] = {"language": job.language}
        if job.for_card:
            rows = np.array([vectors[text] for text in job.for_card])
            outcome, by_unit = (scores.astype(float).round(4).tolist() for scores in read_card(rows, features))
            results["outcome_scores"] = dict(zip(_OUTCOMES, outcome, strict=True))
            lines = [dict(zip(_CARD_LINES, row, strict=True)) for row in by_unit]
        if not job.for_labels and isinstance(job.thread, Analysis):
            found = _sentences(job.units, (), (), lines)
            return replace(job.thread, sentences=tuple(_with_card_scores(job.thread.sentences, found)), **results)
        scores = self._runtime.read(
            rows if job.for_labels is job.for_card else np.array([vectors[text] for text in job.for_labels]),
            features,
            features if opening == len(job.units) else inputs.position_features(job.units[:opening]),
        )
        kind, kind_scores = next(self._verdicts("kind", scores.kind[None]), (None, {}))
        roles, types = self._verdicts("role", scores.role), self._verdicts("info_type", scores.info_type)
        sentences = tuple(_sentences(job.units, roles, types, lines))
        return self._analysis(job.thread, kind=kind, scores=kind_scores, sentences=sentences, **results)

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


def _is_judged(thread: Thread) -> bool:
    """One that another model left for its language is tried again."""
    return isinstance(thread, Analysis) and not (thread.abstained or "").startswith("unknown language")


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


def _sentences(
    units: list[Unit], roles: Iterable[_Verdict], types: Iterable[_Verdict], lines: Iterable[dict[str, float]]
) -> Iterator[Sentence]:
    """A task's verdicts stop where its labels do: roles end with the opening post."""
    for unit, role, info_type, line in zip_longest(units, roles, types, lines):
        if not (segment := unit.segment).is_heading:
            yield Sentence(
                part=unit.part,
                start=segment.start,
                end=segment.end,
                text=segment.text,
                role=role[0] if role else None,
                info_type=info_type[0] if info_type else None,
                scores={task: found[1] for task, found in (("role", role), ("info_type", info_type)) if found}
                | ({"card": line} if line else {}),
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

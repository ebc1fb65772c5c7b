"""Remembers the analyses of synced threads, so that the model reads a text once."""

import hashlib
import json
import time
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import fields
from importlib.metadata import version
from typing import TYPE_CHECKING, Any

from threadsift.core.errors import is_internal_error
from threadsift.core.labels import InfoType, Kind, Role
from threadsift.core.threads import Analysis, Sentence, Thread
from threadsift.store.database import Store, open_store
from threadsift.text.bots import is_automatic

if TYPE_CHECKING:
    from threadsift.model.analyzer import Analyzer

_SAVE_EVERY_SECONDS = 1
_THREAD_KEYS = [field.name for field in fields(Thread) if field.name not in ("kind", "sentences")]
_ROLES = {role.value: role for role in Role}
_INFO_TYPES = {info_type.value: info_type for info_type in InfoType}


def analyze_with_store(analyzer: "Analyzer", threads: Iterable[Thread], *, keep_analyzed: bool) -> Iterator[Analysis]:
    """As `Analyzer.analyze`. Nothing is kept of a thread that the store does not hold, such as one from a file."""
    with open_store() as store:
        cache = _Cache(store, analyzer.model_id)
        keys: deque[bytes | None] = deque()  # for each thread on its way through the model; None if it is not new

        def recalled() -> Iterator[Thread]:
            for thread in threads:
                if keep_analyzed and isinstance(thread, Analysis):
                    keys.append(None)
                    yield thread
                    continue
                key = cache.key_of(thread)
                known = cache.recall(thread, key)
                keys.append(None if known else key)
                yield known or Thread(**_given(thread))

        try:
            for analysis in analyzer.analyze(recalled(), keep_analyzed=True):
                if (key := keys.popleft()) and not is_internal_error(analysis.abstained):
                    cache.add(analysis, key)
                yield analysis
        finally:
            cache.save()


class _Cache:
    def __init__(self, store: Store, model: str) -> None:
        self._store, self._model = store, model
        self._version = version("threadsift")  # how text is split is part of the result
        self._unsaved: list[tuple[str, bytes, str, str | None]] = []
        self._saved_at = time.monotonic()

    def key_of(self, thread: Thread) -> bytes:
        """All that `model.inputs.read_units` looks at. Votes, labels and states may change freely."""
        comments = [
            None if is_automatic(comment) else (comment.body, bool(comment.author) and comment.author == thread.author)
            for comment in thread.comments
        ]
        return hashlib.sha256(
            json.dumps([self._version, thread.markup, thread.title, thread.body, comments]).encode()
        ).digest()

    def recall(self, thread: Thread, key: bytes) -> Analysis | None:
        row = self._store.execute(
            "SELECT results FROM threads JOIN analyses ON thread = number WHERE url = ? AND model = ? AND text_key = ?",
            (thread.url, self._model, key),
        ).fetchone()
        return Analysis(**_given(thread), **_unpacked(row[0]), model=self._model) if row else None

    def add(self, analysis: Analysis, key: bytes) -> None:
        self._unsaved.append((self._model, key, _packed(analysis), analysis.url))
        if time.monotonic() - self._saved_at > _SAVE_EVERY_SECONDS:
            self.save()

    def save(self) -> None:
        if self._unsaved:
            with self._store.transaction():
                self._store.executemany(
                    "REPLACE INTO analyses SELECT number, ?, ?, ? FROM threads WHERE url = ?", self._unsaved
                )
        self._unsaved, self._saved_at = [], time.monotonic()


def _given(thread: Thread) -> dict[str, Any]:
    return {key: getattr(thread, key) for key in _THREAD_KEYS}


def _packed(analysis: Analysis) -> str:
    """Scores are most of an analysis, so their labels are written once and not for each sentence."""
    labels = {task: list(scores) for sentence in analysis.sentences for task, scores in sentence.scores.items()}
    sentences = [
        (s.part, s.start, s.end, s.text, s.role, s.info_type, {task: [*s.scores[task].values()] for task in s.scores})
        for s in analysis.sentences
    ]
    return json.dumps([analysis.kind, analysis.scores, analysis.abstained, labels, sentences], separators=(",", ":"))


def _unpacked(results: str) -> dict[str, Any]:
    kind, kind_scores, abstained, labels, rows = json.loads(results)
    sentences = tuple(
        Sentence(
            part=part,
            start=start,
            end=end,
            text=text,
            role=_ROLES.get(role),
            info_type=_INFO_TYPES.get(info_type),
            scores={task: dict(zip(labels[task], values, strict=True)) for task, values in scores.items()},
        )
        for part, start, end, text, role, info_type, scores in rows
    )
    return {"kind": kind and Kind(kind), "scores": kind_scores, "abstained": abstained, "sentences": sentences}

"""What a model found in a thread, as numbers. The sentences' texts are cut from the thread again when asked for."""

import re
from collections.abc import Iterator, Sequence
from operator import ne
from typing import Any, overload

import msgspec
import numpy as np
from numpy.typing import NDArray

from threadsift.core.labels import LABELS, CardLine, InfoType, Outcome, Role
from threadsift.core.threads import OPENING_PARTS, Part, Sentence, Thread
from threadsift.model.inputs import Floats, Unit
from threadsift.model.runtime import CardScores, Scores
from threadsift.text import masks

_STEPS = 10_000  # scores have four decimals
_SCORES = (np.arange(_STEPS + 1) / _STEPS).astype(object)  # one float for each, which all sentences share
_NAMES = LABELS | {"card": list(map(str, CardLine)), "outcome": [*map(str, Outcome), "none"]}
_MEMBERS: dict[str, list[Any]] = {"role": list(Role), "info_type": list(InfoType)}
_CHANGED = re.compile(b"\x01+")

_Patch = tuple[int, int, str]  # a stretch of markup in a sentence, and the mark or the space that stands for it


class Findings(msgspec.Struct, array_like=True, frozen=True, gc=False):
    abstained: str | None = None
    language: str | None = None
    kind_scores: dict[str, float] = {}
    outcome_scores: dict[str, float] = {}
    spans: bytes = b""  # for each sentence: its post (0 is the title), its start and its end
    patches: bytes = b""  # by sentence; packed, since as objects they would take more memory than all the rest
    scores: dict[str, bytes] = {}  # by task, a row for each sentence; roles end with the opening post
    opening_length: int = 0
    best_lines: tuple[float, ...] = ()  # the highest score of each `CardLine`

    @classmethod
    def of(
        cls, thread: Thread, units: Sequence[Unit], language: str, labels: dict[str, Floats], card: CardScores | None
    ) -> "Findings":
        """`labels` has those of the `Scores` that the model learned."""
        posts, is_sentence = _posts_of(thread), np.array([not unit.segment.is_heading for unit in units])
        sentences = [unit for unit in units if not unit.segment.is_heading]
        spans = [(0 if u.part == "title" else u.part + 1, u.segment.start, u.segment.end) for u in sentences]
        patches = {
            row: _patches(source, unit.segment.masked)
            for row, (unit, (post, start, end)) in enumerate(zip(sentences, spans, strict=True))
            if (source := posts[post][start:end]) != unit.segment.masked
        }
        by_unit = {task: labels[task] for task in Scores._fields[1:] if task in labels}
        steps = {
            task: _in_steps(scores[is_sentence[: len(scores)]])
            for task, scores in (by_unit | ({"card": card.line} if card else {})).items()
        }
        return cls(
            language=language,
            kind_scores=_named("kind", labels["kind"]) if "kind" in labels else {},
            outcome_scores=_named("outcome", card.outcome) if card else {},
            spans=np.array(spans, np.int32).tobytes(),
            patches=msgspec.msgpack.encode(patches),
            scores={task: rows.tobytes() for task, rows in steps.items()},
            opening_length=sum(unit.part in OPENING_PARTS for unit in sentences),
            best_lines=tuple(_SCORES[steps["card"].max(axis=0)]) if card else (),
        )


pack_findings, unpack_findings = msgspec.msgpack.encode, msgspec.msgpack.Decoder(Findings).decode
_unpack_patches = msgspec.msgpack.Decoder(dict[int, list[_Patch]]).decode


class SentenceTable(Sequence[Sentence]):
    """A thread's sentences, made when they are asked for. The columns of some `rows` are much quicker to get."""

    __slots__ = "_posts", "findings", "key"

    def __init__(self, thread: Thread, findings: Findings, key: bytes = b"") -> None:
        """A `key` stands for the thread's text and the model."""
        self._posts, self.findings, self.key = _posts_of(thread), findings, key

    def __len__(self) -> int:
        return len(self.findings.spans) // 12

    @overload
    def __getitem__(self, place: int) -> Sentence: ...
    @overload
    def __getitem__(self, place: slice) -> Sequence[Sentence]: ...
    def __getitem__(self, place: int | slice) -> Sentence | Sequence[Sentence]:
        return tuple(self)[place]

    def __iter__(self) -> Iterator[Sentence]:
        rows = range(len(self))
        scores: list[dict[str, dict[str, float]]] = [{} for _ in rows]
        for task in self.findings.scores:
            names = _NAMES[task]
            for own, row in zip(scores, self.scores(task, rows), strict=False):
                own[task] = dict(zip(names, row))  # noqa: B905 (a check would take a tenth of the time)
        columns = *self.spans(rows), self.texts(rows), self.best("role", rows)[0], self.best("info_type", rows)[0]
        for part, start, end, text, role, info_type, own in zip(*columns, scores, strict=True):
            yield Sentence(part=part, start=start, end=end, text=text, role=role, info_type=info_type, scores=own)

    def spans(self, rows: range) -> tuple[list[Part], list[int], list[int]]:
        posts, starts, ends = self._spans(rows)
        return [post - 1 if post else "title" for post in posts], starts, ends

    def texts(self, rows: range) -> list[str]:
        posts, patches = self._posts, _unpack_patches(self.findings.patches)
        return [
            masks.visible(_patched(posts[post][start:end], patches[row]) if row in patches else posts[post][start:end])
            for row, post, start, end in zip(rows, *self._spans(rows), strict=True)
        ]

    def scores(self, task: str, rows: range) -> list[list[float]]:
        found: list[list[float]] = _SCORES[self._steps(task, rows)].tolist()
        return found

    def best(self, task: str, rows: range) -> tuple[list[Any], list[float]]:
        """The labels and their scores. None and 0 where the task gives no label."""
        steps = self._steps(task, rows)
        if not len(steps):
            return [None] * len(rows), [0.0] * len(rows)
        labels, lacking = map(_MEMBERS[task].__getitem__, steps.argmax(axis=1).tolist()), len(rows) - len(steps)
        return [*labels, *[None] * lacking], _SCORES[steps.max(axis=1)].tolist() + [0.0] * lacking

    def _spans(self, rows: range) -> tuple[list[int], list[int], list[int]]:
        numbers = memoryview(self.findings.spans).cast("i")[3 * rows.start : 3 * rows.stop].tolist()
        return numbers[::3], numbers[1::3], numbers[2::3]

    def _steps(self, task: str, rows: range) -> NDArray[np.uint16]:
        steps = np.frombuffer(self.findings.scores.get(task, b""), np.uint16)
        return steps.reshape(-1, len(_NAMES[task]))[rows.start : rows.stop]


def _posts_of(thread: Thread) -> tuple[str, ...]:
    return thread.title or "", thread.body or "", *[comment.body or "" for comment in thread.comments]


def _in_steps(scores: Floats) -> NDArray[np.uint16]:
    return np.asarray(np.rint(scores.astype(float) * _STEPS), np.uint16)


def _named(task: str, scores: Floats) -> dict[str, float]:
    return dict(zip(_NAMES[task], _SCORES[_in_steps(scores)].tolist(), strict=True))


def _patches(source: str, masked: str) -> list[_Patch]:
    changes = (change.span() for change in _CHANGED.finditer(bytes(map(ne, source, masked))))
    return [(start, end, masked[start:end].replace(masks.HIDDEN, "")) for start, end in changes]


def _patched(source: str, patches: list[_Patch]) -> str:
    pieces: list[str] = []
    copied = 0
    for start, end, shown in patches:
        pieces += source[copied:start], shown
        copied = end
    return "".join(pieces) + source[copied:]

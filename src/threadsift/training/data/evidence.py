"""Finds the labels that a person stands behind, in a tracker or in corrected `analyze` output. No PyTorch here.

`analyze` labels everything, and nothing shows whether anyone read a label that still has the highest score.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import Any

from threadsift.core.corrections import is_predicted
from threadsift.core.labels import Kind
from threadsift.core.threads import Analysis, Sentence, Thread
from threadsift.core.tracker_labels import KindMap, labels_of, names_of

ThreadKey = tuple[str | None, str]  # its project and id


class Predictions(Enum):
    """What becomes of a prediction that nobody corrected."""

    DROPPED = auto()
    KEPT = auto()  # unless the tracker's label says otherwise
    REVIEWED = auto()  # a person's word, like a correction


@dataclass
class Evidence:
    threads: list[Thread] = field(default_factory=list)
    """All that were read, each with only the labels that count."""

    mapped: Counter[tuple[str, Kind]] = field(default_factory=Counter)
    unmapped: Counter[str] = field(default_factory=Counter)
    names: set[str] = field(default_factory=set)  # by which a map would find a label that was met
    by_tracker: set[ThreadKey] = field(default_factory=set)  # threads whose kind it gave
    by_default: int = 0  # threads that got the map's `unlabelled`
    conflicting: int = 0  # threads whose labels name two kinds
    corrected: Counter[str] = field(default_factory=Counter)  # by task, as is the next
    uncorrected: Counter[str] = field(default_factory=Counter)

    def weigh(self, thread: Thread, kinds: KindMap, predictions: Predictions) -> Thread:
        """The thread with only the labels that count. It is tallied, and not kept."""
        self.names.update(*map(names_of, labels_of(thread)))
        sentences = tuple(thread.sentences)
        for task in ("role", "info_type"):
            sentences = self._sentences(sentences, task, predictions)
        return replace(thread, kind=self._kind(thread, kinds, predictions), sentences=sentences)

    def _kind(self, thread: Thread, kinds: KindMap, predictions: Predictions) -> Kind | None:
        scores = thread.scores if isinstance(thread, Analysis) else {}
        if thread.kind and not is_predicted(thread.kind, scores):
            self.corrected["kind"] += bool(scores)
            return thread.kind
        if not (thread.kind and predictions is Predictions.REVIEWED):
            labels = labels_of(thread)
            deciding = kinds.deciding(labels)
            self.unmapped.update(label for label in labels if not kinds.kind_of(label))
            if len(set(deciding.values())) > 1:
                self.conflicting += 1
            elif deciding:
                self.mapped.update(deciding.items())
                self.by_tracker.add((thread.project, thread.id))
                return next(iter(deciding.values()))
            elif kinds.unlabelled:
                self.by_default += 1
                self.by_tracker.add((thread.project, thread.id))
                return kinds.unlabelled
        self.uncorrected["kind"] += bool(thread.kind)
        return None if predictions is Predictions.DROPPED else thread.kind

    def _sentences(self, sentences: tuple[Sentence, ...], task: str, predictions: Predictions) -> tuple[Sentence, ...]:
        """Whoever corrects one sentence of a post has read those beside it."""
        scored = [s for s in sentences if getattr(s, task) and s.scores.get(task)]
        corrected = [s for s in scored if not is_predicted(getattr(s, task), s.scores[task])]
        read = set(map(_post, corrected))
        unread = {id(s) for s in scored if _post(s) not in read}
        self.corrected[task] += len(corrected)
        self.uncorrected[task] += len(unread)
        if predictions is not Predictions.DROPPED:
            return sentences
        blank: dict[str, Any] = {task: None}
        return tuple(replace(s, **blank) if id(s) in unread else s for s in sentences)


def gather(threads: Iterable[Thread], kinds: KindMap, predictions: Predictions) -> Evidence:
    evidence = Evidence()
    evidence.threads = [evidence.weigh(thread, kinds, predictions) for thread in threads]
    return evidence


def _post(sentence: Sentence) -> int:
    return 0 if sentence.part == "title" else sentence.part

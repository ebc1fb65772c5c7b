"""Tells the labels that a person gave from those that a model did."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from threadsift.core.threads import Analysis, Sentence, Thread


def has_labels(thread: Thread) -> bool:
    return bool(thread.kind) or any(sentence.role or sentence.info_type for sentence in thread.sentences)


def has_corrections(thread: Thread) -> bool:
    """Whether a person changed one of the labels that `analyze` gave."""
    return _has_corrected_kind(thread) or any(map(_is_corrected, thread.sentences))


def with_corrections(newer: Analysis, corrected: Analysis | None, say: Callable[[str], None]) -> Analysis:
    """Carries a person's labels over from an older copy of the thread: its kind, and those of its unchanged posts."""
    if not corrected:
        return newer
    if _has_corrected_kind(corrected) and not _has_corrected_kind(newer):
        newer = replace(newer, kind=corrected.kind, scores=corrected.scores, abstained=None)
    parts = {s.part for s in corrected.sentences if _is_corrected(s)}
    parts -= {s.part for s in newer.sentences if _is_corrected(s)}
    kept = {part for part in parts if corrected.text_of(part) == newer.text_of(part)}
    but = ", but for a post that now reads differently. That post is judged anew" if kept != parts else ""
    say(f"Thread {newer.id} has a newer copy. Its edits are kept{but}.")
    sentences = [s for s in newer.sentences if s.part not in kept] + [s for s in corrected.sentences if s.part in kept]
    return replace(newer, sentences=tuple(sentences))


def _has_corrected_kind(thread: Thread) -> bool:
    return isinstance(thread, Analysis) and _differs(thread.kind, thread.scores)


def _is_corrected(sentence: Sentence) -> bool:
    return any(_differs(getattr(sentence, task), sentence.scores.get(task, {})) for task in ("role", "info_type"))


def _differs(label: str | None, scores: Mapping[str, float]) -> bool:
    return bool(label and scores and not is_predicted(label, scores))


def is_predicted(label: str, scores: Mapping[str, float]) -> bool:
    return label in scores and scores[label] == max(scores.values())

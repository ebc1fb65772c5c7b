"""Tells the labels that a person gave from those that a model did."""

from collections.abc import Mapping

from threadsift.core.threads import Analysis, Thread


def has_labels(thread: Thread) -> bool:
    return bool(thread.kind) or any(sentence.role or sentence.info_type for sentence in thread.sentences)


def has_corrections(thread: Thread) -> bool:
    """Whether a person changed one of the labels that `analyze` gave."""
    scored = [(thread.kind, thread.scores if isinstance(thread, Analysis) else {})]
    scored += [(getattr(s, task), s.scores.get(task, {})) for s in thread.sentences for task in ("role", "info_type")]
    return any(label and scores and not is_predicted(label, scores) for label, scores in scored)


def is_predicted(label: str, scores: Mapping[str, float]) -> bool:
    return label in scores and scores[label] == max(scores.values())

"""The JSON form of the data types: one format for input, output, training data and corrections."""

import re
from collections.abc import Mapping
from dataclasses import fields
from enum import StrEnum
from operator import attrgetter
from typing import Any, TypeVar

from threadsift.core.labels import InfoType, Kind, Markup, Role
from threadsift.core.threads import Analysis, Part, Post, Sentence, Thread

Record = Mapping[str, Any]
_Label = TypeVar("_Label", bound=StrEnum)
_Value = TypeVar("_Value")

_TYPE_NAMES: dict[type, str] = {
    str: "text",
    int: "a whole number",
    float: "a number",
    bool: "true or false",
    list: "a list",
    dict: "an object",
}
_POST_KEYS = [field.name for field in fields(Post) if field.name != "body"]
_SENTENCE_KEYS = [field.name for field in fields(Sentence)]
_sentence_values = attrgetter(*_SENTENCE_KEYS)
_THREAD_KEYS = ["project", "state", "state_reason", "updated_at", "closed_at"]
# Trackers' own records have these keys too, with objects in them. Those are passed over, not refused.
_TRACKER_KEYS = ["issue_type", "milestone", "duplicate_of", "pull_request"]


class RecordError(ValueError):
    """A record breaks the format. The message names the key; the reader adds the file and line."""


def from_record(record: Record) -> Thread:
    """Read a thread. One that has `model` is an `Analysis`."""
    identifier = name_at(record, "id")
    if not identifier:
        raise RecordError('it has no "id"')
    state = value_at(record, "state", str)
    labels = None if record.get("labels") is None else tuple(items_at(record, "labels", str))
    shared: dict[str, Any] = {
        **_post_fields(record),
        **{key: name_at(record, key) for key in _THREAD_KEYS},
        **{key: name_at(record, key) for key in _TRACKER_KEYS if type(record.get(key)) in (str, int, float)},
        "components": _names_at(record, "components"),
        "id": identifier,
        "title": value_at(record, "title", str),
        "markup": _label_at(record, "markup", Markup) or Markup.MARKDOWN,
        "state": state and state.strip().lower(),
        "labels": labels,
        "comments": tuple(Post(**_post_fields(comment)) for comment in items_at(record, "comments", dict)),
        "kind": _label_at(record, "kind", Kind),
        "sentences": tuple(map(_sentence, items_at(record, "sentences", dict))),
    }
    model = record.get("model")
    # Feedback about devices can have a "model" of its own.
    if not (model and isinstance(model, str) and ("kind" in record or "abstained" in record)):
        return Thread(**shared)
    scores = _scores_at(record, "scores")
    abstained = value_at(record, "abstained", str)
    if shared["kind"] or abstained:
        shared["kind"] = _corrected_kind(shared["kind"], value_at(record, "is_requirement", bool), scores)
    return Analysis(
        **shared,
        model=model,
        scores=scores,
        abstained=None if shared["kind"] else abstained,
        language=value_at(record, "language", str),
        outcome_scores=_scores_at(record, "outcome_scores"),
    )


def to_record(thread: Thread) -> dict[str, Any]:
    """A thread as plain JSON values. Optional keys that have no value are left out."""
    record = {
        "id": thread.id,
        "title": thread.title,
        "body": thread.body,
        "markup": thread.markup,
        **_present(thread, _POST_KEYS + _THREAD_KEYS),
        **({} if thread.labels is None else {"labels": list(thread.labels)}),
        **({"components": list(thread.components)} if thread.components else {}),
        **{key: value for key in _TRACKER_KEYS if (value := getattr(thread, key))},
        "comments": [{"body": comment.body, **_present(comment, _POST_KEYS)} for comment in thread.comments],
        "kind": thread.kind,
    }
    if isinstance(thread, Analysis):
        record |= {
            "is_requirement": thread.is_requirement,
            "scores": thread.scores,
            "model": thread.model,
            "abstained": thread.abstained,
            "language": thread.language,
            "outcome_scores": thread.outcome_scores,
        }
    return record | {
        "sentences": [dict(zip(_SENTENCE_KEYS, _sentence_values(s), strict=True)) for s in thread.sentences]
    }


def value_at(record: Record, key: str, expected: type[_Value]) -> _Value | None:
    value = record.get(key)
    if value is None or type(value) is expected:
        return value
    if expected is int and type(value) is float and value.is_integer():
        value = int(value)  # data frames write 3 as 3.0
    if expected is int and type(value) is str and re.fullmatch(r"\d{1,18}", value.strip()):
        value = int(value)  # and converters from CSV as "3"
    if isinstance(value, StrEnum):
        value = str(value)
    if type(value) is expected:
        return value
    found = _TYPE_NAMES.get(type(value), type(value).__name__)
    raise RecordError(f'"{key}" must be {_TYPE_NAMES[expected]}, not {found}')


def items_at(record: Record, key: str, expected: type[_Value]) -> list[_Value]:
    items = value_at(record, key, list) or []
    if any(type(item) is not expected for item in items):
        raise RecordError(f'each item of "{key}" must be {_TYPE_NAMES[expected]}')
    return items


def name_at(record: Record, key: str) -> str | None:
    """Text, or a number read as text."""
    value = record.get(key)
    if value is None or type(value) is str:
        return value
    if type(value) is float and value.is_integer():
        value = int(value)
    return str(value) if type(value) in (int, float) else value_at(record, key, str)


def _names_at(record: Record, key: str) -> tuple[str, ...] | None:
    names = record.get(key)
    return tuple(names) if names and type(names) is list and all(type(name) is str for name in names) else None


def _label_at(record: Record, key: str, labels: type[_Label]) -> _Label | None:
    value = value_at(record, key, str)
    try:
        return labels(value.strip().lower()) if value else None
    except ValueError:
        raise RecordError(f'"{key}" must be one of {", ".join(labels)}, not {value!r:.40}') from None


def _scores_at(record: Record, key: str) -> dict[str, float]:
    scores = value_at(record, key, dict) or {}
    if not {int, float}.issuperset(map(type, scores.values())):
        raise RecordError(f'"{key}" must map labels to numbers')
    return scores


def _post_fields(record: Record) -> dict[str, Any]:
    return {
        "body": value_at(record, "body", str),
        "author_association": value_at(record, "author_association", str),
        "url": value_at(record, "url", str),
        "author": name_at(record, "author"),
        "created_at": name_at(record, "created_at"),
        "is_bot": value_at(record, "is_bot", bool),
        "reactions": value_at(record, "reactions", int),
    }


def _sentence(record: Record) -> Sentence:
    """Offsets are not checked against the text: whoever edits a thread may well want it analyzed afresh."""
    part: Part | None = "title" if record.get("part") == "title" else value_at(record, "part", int)
    start, end = value_at(record, "start", int), value_at(record, "end", int)
    if part is None or start is None or end is None or (part != "title" and part < 0):
        raise RecordError('each sentence needs a "part" ("title", or 0 and up), a "start" and an "end"')
    scores = value_at(record, "scores", dict) or {}
    return Sentence(
        part=part,
        start=start,
        end=end,
        text=value_at(record, "text", str),
        role=_label_at(record, "role", Role),
        info_type=_label_at(record, "info_type", InfoType),
        scores={head: _scores_at(scores, head) for head in scores},
    )


def _corrected_kind(kind: Kind | None, is_requirement: bool | None, scores: dict[str, float]) -> Kind | None:
    """Where `kind` and `is_requirement` disagree, the one that left the scores is a person's correction."""
    kind_is_the_models = kind is None or (kind in scores and scores[kind] == max(scores.values()))
    if is_requirement is None or is_requirement == (kind == Kind.FEATURE) or not kind_is_the_models:
        return kind
    if is_requirement:
        return Kind.FEATURE
    return max((other for other in Kind if other != Kind.FEATURE), key=lambda other: scores.get(other, 0))


def _present(source: Post, keys: list[str]) -> dict[str, Any]:
    return {key: value for key in keys if (value := getattr(source, key)) is not None}

"""The wide corpus, which is already in our format, and the labels that this project adds to it."""

import gzip
import json
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from threadsift.core.labels import Role
from threadsift.core.records import from_record
from threadsift.core.threads import Thread

_SPAN_KEYS = ("part", "start", "end", "role", "info_type")
_FEWEST_WORDS_IN_TEMPLATE_SENTENCE = 6


def read_records(data: Path, name: str) -> Iterator[dict[str, Any]]:
    with gzip.open(data / "corpus" / f"{name}.jsonl.gz") as lines:
        yield from map(json.loads, lines)


def read_added_labels(path: Path) -> dict[str, dict[str, Any]]:
    """By thread id, the keys that replace those of its record in `issues-train`."""
    added = {}
    for row in map(json.loads, gzip.decompress(path.read_bytes()).splitlines()):
        spans = [dict(zip(_SPAN_KEYS, span, strict=True)) for span in row.get("spans", [])]
        added[row["id"]] = {"kind": row["kind"], "sentences": spans}
    return added


def for_training(record: Mapping[str, Any]) -> Thread:
    """A span with no label is not prose. Where one reads like a sentence, it is taught as trivia, so that
    template text which gets past the splitter is never taken for an ask or a reason."""
    thread = from_record(record)
    sentences = []
    for span in thread.sentences:
        words = thread.text_of(span.part)[span.start : span.end].split()
        is_template = span.part == 0 and not span.info_type and len(words) >= _FEWEST_WORDS_IN_TEMPLATE_SENTENCE
        sentences.append(replace(span, role=Role.TRIVIA) if is_template else span)
    return replace(thread, sentences=tuple(sentences))

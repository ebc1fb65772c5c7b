"""Analyses as JSON records, each with its nearest others."""

import json
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from threadsift.core.errors import ThreadsiftError
from threadsift.core.records import to_record
from threadsift.core.threads import OPENING_PARTS, Analysis
from threadsift.digest import Entry, similar_threads, with_templates_marked
from threadsift.reports.json_lines import json_line


def with_similar(
    analyses: Iterable[Analysis], count: int, jobs: int | None, one_product: bool
) -> Iterator[dict[str, Any]]:
    """The records wait on disk until the last thread is known. A broken source loses none of those before it."""
    entries, failure = [], None
    with tempfile.TemporaryFile("w+", encoding="ascii") as waiting:
        try:
            for analysis in analyses:
                print(json_line(to_record(analysis)), file=waiting)
                opening = tuple(sentence for sentence in analysis.sentences if sentence.part in OPENING_PARTS)
                entries.append(Entry.of(replace(analysis, comments=(), sentences=opening)))
        except ThreadsiftError as error:
            failure = error
        entries = with_templates_marked(entries)
        similar = similar_threads(entries, count, jobs, one_product=one_product)
        waiting.seek(0)
        for entry, near, line in zip(entries, similar, waiting, strict=True):
            matches = [] if entry.thread.abstained else near
            yield json.loads(line) | {"similar": [{"id": m.entry.thread.id, "score": m.score} for m in matches]}
    if failure:
        raise failure

"""`threadsift analyze`."""

import json
import sys
import tempfile
from argparse import Namespace
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from threadsift.cli.inputs import read_analyses
from threadsift.cli.streams import plain_output, with_progress
from threadsift.core.errors import ThreadsiftError, is_internal_error
from threadsift.core.records import to_record
from threadsift.core.threads import OPENING_PARTS, Analysis
from threadsift.model.analyzer import Analyzer
from threadsift.sources.reading import Skip, Tally, counted

_MOST_SENTENCES_AT_ONCE = 10_000


def run(options: Namespace) -> None:
    with plain_output():
        if options.ray or options.output:
            from threadsift.cli.on_ray import analyze_on_ray

            analyze_on_ray(options)
            return
        tally, faults = Tally(), 0
        analyses = read_analyses(options, Analyzer(options.model), keep_analyzed=False, tally=tally)
        analyses = with_progress(analyses, shown=bool(options.similar) or not sys.stdout.isatty())
        for record in _with_similar(analyses, options.similar) if options.similar else map(to_record, analyses):
            _write(record)
            faults += is_internal_error(record["abstained"])
            del record  # it may be huge, and the next one too
        if faults := faults + tally.skipped[Skip.BAD_RECORD]:
            failed = counted(faults, "thread", "threads")
            raise ThreadsiftError(f"could not analyze {failed}: see the warnings above. All the others are written.")


def _write(record: dict[str, Any]) -> None:
    if len(record["sentences"]) <= _MOST_SENTENCES_AT_ONCE:
        print(json.dumps(record), flush=True)
    else:  # slower, but the line is never in memory as a whole
        json.dump(record, sys.stdout)
        print(flush=True)


def _with_similar(analyses: Iterable[Analysis], count: int) -> Iterator[dict[str, Any]]:
    """The records wait on disk until the last thread is known. A broken source loses none of those before it."""
    from threadsift.digest import Entry, SimilarThreads, with_templates_marked  # a plain run never needs it

    entries, failure = [], None
    with tempfile.TemporaryFile("w+", encoding="ascii") as waiting:
        try:
            for analysis in analyses:
                print(json.dumps(to_record(analysis)), file=waiting)
                opening = tuple(sentence for sentence in analysis.sentences if sentence.part in OPENING_PARTS)
                entries.append(Entry.of(replace(analysis, comments=(), sentences=opening)))
        except ThreadsiftError as error:
            failure = error
        entries = with_templates_marked(entries)
        similar = SimilarThreads(entries)
        waiting.seek(0)
        for entry, line in zip(entries, waiting, strict=True):
            matches = [] if entry.thread.abstained else similar.nearest(entry, count)
            yield json.loads(line) | {"similar": [{"id": m.entry.thread.id, "score": m.score} for m in matches]}
    if failure:
        raise failure

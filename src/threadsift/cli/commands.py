"""The commands: call, print. Their arguments are declared in `arguments`."""

import json
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from threadsift.cli.streams import output, warn, with_progress
from threadsift.digest import make_digest
from threadsift.errors import ThreadsiftError
from threadsift.model.analyzer import Analyzer
from threadsift.records import to_record
from threadsift.reports.terminal_digest import print_digest
from threadsift.reports.terminal_thread import print_thread
from threadsift.sources import read, source_name
from threadsift.threads import Thread


def digest(sources: list[str], model: Path | None) -> None:
    with output() as console:
        analyzer = Analyzer(model)
        analyses = with_progress(analyzer.analyze(_read_all(sources), keep_analyzed=True))
        print_digest(make_digest(analyses, unsure_below=analyzer.thresholds.get("confident_request", 0)), console)


def analyze(sources: list[str], model: Path | None) -> None:
    with output():
        analyses = Analyzer(model).analyze(_read_all(sources))
        for analysis in with_progress(analyses, shown=not sys.stdout.isatty()):
            print(json.dumps(to_record(analysis)), flush=True)


def show(source: str, thread_id: str | None, model: Path | None) -> None:
    with output() as console:
        threads = _select(_read_all([source]), thread_id, source_name(source))
        for index, analysis in enumerate(Analyzer(model).analyze(threads, keep_analyzed=True)):
            console.line(2 if index else 0)
            print_thread(analysis, console)


def _read_all(sources: list[str]) -> Iterator[Thread]:
    """An empty source is a warning beside others, and an error alone."""
    empty = []
    for source in sources:
        thread = None
        for thread in read(source):
            yield thread
        if thread is None:
            empty.append(f"{source_name(source)} is empty: it holds no threads.")
    if len(empty) == len(sources):
        raise ThreadsiftError(" ".join(empty))
    for message in empty:
        warn(message)


def _select(threads: Iterable[Thread], wanted: str | None, source: str) -> list[Thread]:
    """The threads with that id (projects can share one), or the only thread."""
    matches: list[Thread] = []
    first_ids: list[str] = []
    for thread in threads:
        if len(first_ids) < 3:
            first_ids.append(thread.id)
        if wanted in (None, thread.id, thread.url, f"#{thread.id}", f"{thread.project}#{thread.id}"):
            matches.append(thread)
        if wanted is None and len(matches) > 1:
            raise ThreadsiftError(f"{source} has several threads. Add the id of one, such as {first_ids[0]}.")
    if not matches:
        raise ThreadsiftError(f"{source} has no thread {wanted}. Its ids begin: {', '.join(first_ids)}.")
    return matches

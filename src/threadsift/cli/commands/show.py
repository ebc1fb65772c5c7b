"""`threadsift show`."""

from argparse import Namespace
from collections.abc import Iterable

from threadsift.cli.inputs import inputs_of
from threadsift.cli.streams import output
from threadsift.core.errors import ThreadsiftError
from threadsift.core.threads import Thread
from threadsift.marking.file import decisions_path, read_marks
from threadsift.model.analyzer import Analyzer
from threadsift.reports.terminal_thread import print_thread
from threadsift.sources import source_name


def run(options: Namespace) -> None:
    with output() as console:
        marks = read_marks(decisions_path(options.decisions))
        found = inputs_of(options).threads(one_thread=True, thread_id=options.thread_id)
        threads = _select(found, options.thread_id, source_name(options.sources[0]))
        for index, analysis in enumerate(
            Analyzer(options.model, jobs=options.jobs).analyze(threads, keep_analyzed=True)
        ):
            console.line(2 if index else 0)
            print_thread(marks.obeyed(analysis), console, options.only)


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

"""From a command's source arguments to threads and analyses."""

from argparse import Namespace
from collections.abc import Iterator

from threadsift.cli.streams import warn
from threadsift.errors import ThreadsiftError
from threadsift.model.analyzer import Analyzer
from threadsift.sources import Hints, Tally, read, source_name
from threadsift.threads import Analysis, Thread

_MOST_WARNINGS = 10


def read_threads(options: Namespace) -> Iterator[Thread]:
    """Ends with a line that counts what was read and skipped. To find no thread at all is an error."""
    hints = Hints(
        title_column=options.title_column,
        body_column=options.body_column,
        date_order=options.date_order,
        encoding=options.encoding,
    )
    tally = Tally()
    yield from read(*options.sources, hints=hints, tally=tally)
    for message in tally.warnings[:_MOST_WARNINGS]:
        warn(message)
    if len(tally.warnings) > _MOST_WARNINGS:
        warn(f"and {len(tally.warnings) - _MOST_WARNINGS:,} more warnings. Name a file alone to see its own.")
    empty = [f"{name} is empty: it holds no threads." for name in tally.empty_sources]
    if not tally.threads:
        if empty and not tally.skips():
            raise ThreadsiftError(" ".join(empty))
        names = ", ".join(map(source_name, options.sources))
        raise ThreadsiftError(f"found no threads in {names}; skipped {tally.skips() or 'nothing'}.")
    for message in [*empty, tally.summary()]:
        warn(message)


def read_analyses(options: Namespace, analyzer: Analyzer, *, keep_analyzed: bool) -> Iterator[Analysis]:
    return analyzer.analyze(read_threads(options), keep_analyzed=keep_analyzed)

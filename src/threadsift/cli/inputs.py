"""From a command's source arguments to threads and analyses."""

from argparse import Namespace
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext

from threadsift.cli.streams import warn
from threadsift.core.errors import ThreadsiftError
from threadsift.core.threads import Analysis, Thread
from threadsift.model.analyzer import Analyzer
from threadsift.sources import Hints, Selection, Sync, Tally, Watcher, is_live, read, source_name

_MOST_WARNINGS = 10


def read_threads(options: Namespace, tally: Tally | None = None) -> Iterator[Thread]:
    """Live sources are synced before this returns, so that the sync's bar is gone when the caller shows its own.

    Ends with a line that counts what was read and skipped. To find no thread at all is an error.
    """
    selection = Selection(state=options.state, since=options.since, limit=options.limit)
    tally = tally or Tally()
    with _watching(options.sources) as watcher:
        sync = Sync(
            refresh=options.refresh,
            offline=options.offline,
            one_thread="thread_id" in options,
            thread_id=getattr(options, "thread_id", None),
            watcher=watcher,
        )
        threads = read(*options.sources, hints=hints_of(options), tally=tally, selection=selection, sync=sync)
    return _with_closing_line(threads, tally, options.sources)


def hints_of(options: Namespace) -> Hints:
    return Hints(
        title_column=options.title_column,
        body_column=options.body_column,
        date_order=options.date_order,
        encoding=options.encoding,
        labels_first="map" in options,  # the commands that read labels
    )


def read_analyses(
    options: Namespace, analyzer: Analyzer, *, keep_analyzed: bool, tally: Tally | None = None
) -> Iterator[Analysis]:
    threads = read_threads(options, tally)
    if not any(map(is_live, options.sources)):
        return analyzer.analyze(threads, keep_analyzed=keep_analyzed)
    from threadsift.store.analyses import analyze_with_store

    return analyze_with_store(analyzer, threads, keep_analyzed=keep_analyzed)


def _watching(sources: list[str]) -> AbstractContextManager[Watcher]:
    if not any(map(is_live, sources)):
        return nullcontext(Watcher())
    from threadsift.cli.sync_progress import sync_progress

    return sync_progress()


def _with_closing_line(threads: Iterator[Thread], tally: Tally, sources: list[str]) -> Iterator[Thread]:
    try:
        yield from threads
    except ThreadsiftError:
        if tally.threads:  # the warnings are about what has been written
            _show_warnings(tally)
        raise
    _show_warnings(tally)
    empty = [f"{name} is empty: it holds no threads." for name in tally.empty_sources]
    if not tally.threads:
        if empty and not tally.skips() and not tally.remarks():
            raise ThreadsiftError(" ".join(empty))
        found = f"found no threads in {', '.join(map(source_name, sources))}; skipped {tally.skips() or 'nothing'}."
        raise ThreadsiftError(" ".join([found, *tally.remarks()]))
    for message in [*empty, tally.summary()]:
        warn(message)


def _show_warnings(tally: Tally) -> None:
    for message in tally.warnings[:_MOST_WARNINGS]:
        warn(message)
    if len(tally.warnings) > _MOST_WARNINGS:
        warn(f"and {len(tally.warnings) - _MOST_WARNINGS:,} more warnings. Name a file alone to see its own.")

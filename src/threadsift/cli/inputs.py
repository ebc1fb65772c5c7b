"""From a command's source arguments to threads and analyses."""

from argparse import Namespace
from collections.abc import Iterator

from threadsift.cli.streams import warn
from threadsift.errors import ThreadsiftError
from threadsift.model.analyzer import Analyzer
from threadsift.sources import read, source_name
from threadsift.threads import Analysis, Thread


def read_threads(options: Namespace) -> Iterator[Thread]:
    """An empty source is a warning beside others, and an error alone."""
    empty = []
    for source in options.sources:
        thread = None
        for thread in read(source):
            yield thread
        if thread is None:
            empty.append(f"{source_name(source)} is empty: it holds no threads.")
    if len(empty) == len(options.sources):
        raise ThreadsiftError(" ".join(empty))
    for message in empty:
        warn(message)


def read_analyses(options: Namespace, analyzer: Analyzer, *, keep_analyzed: bool) -> Iterator[Analysis]:
    return analyzer.analyze(read_threads(options), keep_analyzed=keep_analyzed)

"""Makes one counted stream of all the sources of a run."""

import os
from collections.abc import Iterator, Sequence
from itertools import chain

from threadsift.core.threads import Thread
from threadsift.sources.combining import Found, combined
from threadsift.sources.files import read_path
from threadsift.sources.reading import Hints, Run, Tally
from threadsift.sources.selection import Selection, selected
from threadsift.sources.syncing import Sync, is_live


def read_sources(
    sources: Sequence[str | os.PathLike[str]], hints: Hints, tally: Tally, selection: Selection, sync: Sync
) -> Iterator[Thread]:
    is_one_file = len(sources) == 1 and not os.path.isdir(sources[0])  # noqa: PTH112 (Path.is_dir raises on a long URL)
    run = Run(hints, tally, is_one_file=is_one_file, streams=is_one_file)
    found = chain(*(_opened(source, run, selection, sync) for source in sources))
    return _counted(selected(combined(found, run), selection, tally), tally)


def _opened(source: str | os.PathLike[str], run: Run, selection: Selection, sync: Sync) -> Iterator[Found]:
    if not is_live(source):
        return read_path(source, run)
    # Only now, so that reading a file does not wait for the HTTP client.
    from threadsift.sources.sync.reader import read_tracker

    return read_tracker(os.fspath(source), run, selection, sync)


def _counted(threads: Iterator[Thread], tally: Tally) -> Iterator[Thread]:
    for thread in threads:
        tally.threads += 1
        tally.comments += len(thread.comments)
        yield thread

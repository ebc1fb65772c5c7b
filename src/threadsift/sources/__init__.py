"""Files, folders, standard input and live trackers in, threads out."""

import os
from collections.abc import Iterator

from threadsift.core.threads import Thread
from threadsift.sources.reading import Hints, Tally, source_name
from threadsift.sources.selection import Selection
from threadsift.sources.syncing import Sync, Watcher, is_live

__all__ = ["Hints", "Selection", "Sync", "Tally", "Watcher", "is_live", "read", "source_name"]


def read(
    *sources: str | os.PathLike[str],
    hints: Hints | None = None,
    tally: Tally | None = None,
    selection: Selection | None = None,
    sync: Sync | None = None,
) -> Iterator[Thread]:
    """The threads of files, folders, standard input for "-", "owner/repo" on GitHub, or trackers' URLs.

    Each file's format is told from its content, and `hints` settle what it leaves open. Trackers are synced into the
    store before this returns, as `sync` says. `tally` is told what was read and what was left out.
    """
    # On first use, so that `--help` does not wait for the parsers.
    from threadsift.sources.gathering import read_sources

    return read_sources(sources, hints or Hints(), tally or Tally(), selection or Selection(), sync or Sync())

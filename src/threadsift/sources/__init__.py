"""Files, folders and standard input in, threads out."""

import os
from collections.abc import Iterator

from threadsift.sources.reading import Hints, Tally, source_name
from threadsift.threads import Thread

__all__ = ["Hints", "Tally", "read", "source_name"]


def read(*sources: str | os.PathLike[str], hints: Hints | None = None, tally: Tally | None = None) -> Iterator[Thread]:
    """The threads of files, folders, or standard input for "-". Each format is told from its content.

    `hints` settle what a file leaves open, and `tally` is told what was read and what was left out.
    """
    # On first use, so that `--help` does not wait for the parsers.
    from threadsift.sources.files import read_sources

    return read_sources(sources, hints or Hints(), tally or Tally())

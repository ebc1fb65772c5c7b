"""Writes a file whole or not at all."""

import os
import secrets
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO


@contextmanager
def replacing(target: Path) -> Iterator[BinaryIO]:
    """A reader sees the old file or the new one, whatever happens. Its permissions, and a link to it, are kept."""
    real = Path(os.path.realpath(target))
    _remove_abandoned_drafts(real.parent)
    draft = real.with_name(f".threadsift-{secrets.token_hex(8)}.tmp")
    try:
        with draft.open("xb") as file:
            with suppress(OSError):  # a file system without locks
                _lock(file)
            if real.exists():
                shutil.copymode(real, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
            if sys.platform == "win32":
                file.close()
            draft.replace(real)
    finally:
        draft.unlink(missing_ok=True)


def _remove_abandoned_drafts(folder: Path) -> None:
    """Those of runs that were killed. A draft that is being written is locked, or on Windows cannot be removed."""
    for draft in folder.glob(f".threadsift-{'[0-9a-f]' * 16}.tmp"):
        with suppress(OSError):
            with draft.open("rb") as file:
                _lock(file)
            draft.unlink()


def _lock(file: BinaryIO) -> None:
    if sys.platform != "win32":
        import fcntl

        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)

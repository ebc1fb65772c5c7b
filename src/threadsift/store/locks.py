"""Locks between processes. Each is an empty SQLite file, so it works everywhere and ends with its process."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

_PATIENCE = 0.5  # Ctrl-C is not heard while SQLite waits


@contextmanager
def locked(path: Path, on_wait: Callable[[], None] | None = None) -> Iterator[None]:
    create_private(path)
    with closing(sqlite3.connect(path, timeout=_PATIENCE, isolation_level=None)) as lock:
        while not _acquire(lock):
            if on_wait:
                on_wait()
            on_wait = None
        yield


def create_private(path: Path) -> None:
    # Closing any descriptor of a file drops all of the process's locks on it, so one that exists is not opened.
    if not path.exists():
        path.touch(0o600)
    elif path.stat().st_mode & 0o077:
        path.chmod(0o600)


def _acquire(lock: sqlite3.Connection) -> bool:
    try:
        lock.execute("PRAGMA journal_mode = OFF")
        lock.execute("BEGIN IMMEDIATE")
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
            raise
        return False
    return True

"""Analyses and vectors by content, in a file of their own. It holds no text, and no fault in it fails a run."""

import hashlib
import logging
import marshal
import sqlite3
import threading
import time
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from threadsift.core.errors import StoreError
from threadsift.core.memory import Memory
from threadsift.model.fingerprints import code_fingerprint
from threadsift.store.database import delete_database, is_damage, store_path
from threadsift.store.locks import create_private

MOST_BYTES = 1_000_000_000
_SHARE_DROPPED = 0.2
_KEYS_AT_ONCE = 500
_SAVE_EVERY_SECONDS, _SAVE_EVERY_BYTES = 2, 4_000_000
_BUSY_SECONDS, _PAUSE_SECONDS = 1, 30
_SETUP = """
    PRAGMA page_size = 16384;
    PRAGMA auto_vacuum = FULL;
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = NORMAL;
    CREATE TABLE IF NOT EXISTS results (age INTEGER PRIMARY KEY, key BLOB UNIQUE, checksum INTEGER, result BLOB);
"""


def cache_path() -> Path:
    return store_path().with_name("cache.sqlite")


def clear_cache() -> None:
    try:
        delete_database(cache_path())
    except OSError as error:
        raise StoreError(f"Cannot delete {cache_path()}: {error.strerror}.") from None


def cache_if(is_wanted: bool) -> Memory:
    return Cache() if is_wanted else Memory()


def content_key(content: object) -> bytes:
    # Later versions of marshal write equal values in different ways.
    return hashlib.sha256(code_fingerprint() + marshal.dumps(content, 2)).digest()[:16]  # type: ignore[arg-type]


class Cache(Memory):
    """When it is full, the oldest results go. One that is used in the older half of a filling cache is young again."""

    key_of = staticmethod(content_key)

    def __init__(self) -> None:
        self._path, self._lock = cache_path(), threading.RLock()
        self._connection: sqlite3.Connection | None = None
        self._unsaved: dict[bytes, bytes] = {}
        self._unsaved_bytes = self._renewed_below = 0
        self._saved_at = self._paused_until = time.monotonic()

    @property
    def keeps_anything(self) -> bool:
        with self._lock, self._forgiving():
            self._opened()
        return self._connection is not None

    def recall(self, keys: Sequence[bytes]) -> list[bytes | None]:
        with self._lock:
            found, aged = {key: self._unsaved[key] for key in keys if key in self._unsaved}, []
            with self._forgiving():
                for age, key, checksum, result in self._rows(keys):
                    if isinstance(result, bytes) and zlib.crc32(result, zlib.crc32(key)) == checksum:
                        found[key] = result
                        aged += [key] * (age < self._renewed_below)
            for key in aged:
                self.keep(key, found[key])
            return list(map(found.get, keys))

    def keep(self, key: bytes, result: bytes) -> None:
        with self._lock:
            self._unsaved[key] = result
            self._unsaved_bytes += len(result)
            if self._unsaved_bytes > _SAVE_EVERY_BYTES or time.monotonic() > self._saved_at + _SAVE_EVERY_SECONDS:
                self._save()

    def rest(self) -> None:
        with self._lock:
            self._save()
            self._close()

    def _rows(self, keys: Sequence[bytes]) -> Iterator[tuple[int, bytes, object, object]]:
        for start in range(0, len(keys), _KEYS_AT_ONCE):
            if connection := self._opened():
                some = keys[start : start + _KEYS_AT_ONCE]
                query = f"SELECT * FROM results WHERE key IN ({','.join('?' * len(some))})"
                yield from connection.execute(query, some).fetchall()

    def _save(self) -> None:
        rows = [(key, zlib.crc32(result, zlib.crc32(key)), result) for key, result in self._unsaved.items()]
        self._unsaved, self._unsaved_bytes, self._saved_at = {}, 0, time.monotonic()
        with self._forgiving():
            if rows and (connection := self._opened()):
                with connection:
                    connection.executemany("REPLACE INTO results VALUES (NULL, ?, ?, ?)", rows)
                    while _size(connection) > MOST_BYTES and (age := _age_at(connection, _SHARE_DROPPED)):
                        connection.execute("DELETE FROM results WHERE age <= ?", (age,))

    def _opened(self) -> sqlite3.Connection | None:
        if not self._connection and time.monotonic() >= self._paused_until:
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            create_private(self._path)  # SQLite gives its journal the same permissions
            self._connection = sqlite3.connect(self._path, timeout=_BUSY_SECONDS, check_same_thread=False)
            if self._connection.execute("SELECT name FROM sqlite_master").fetchall():
                self._connection.execute("PRAGMA synchronous = NORMAL")
            else:
                self._connection.executescript(_SETUP)
            self._renewed_below = _age_at(self._connection, 0.5) if _size(self._connection) > MOST_BYTES / 2 else 0
        return self._connection

    def _close(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection = None

    @contextmanager
    def _forgiving(self) -> Iterator[None]:
        """A damaged cache starts afresh. One that is locked, full or read-only is left alone for a while."""
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            logging.getLogger("threadsift").debug("The cache %s is passed over: %s", self._path, error)
            self._close()
            self._paused_until = time.monotonic() + _PAUSE_SECONDS
            if is_damage(error):
                with suppress(OSError):
                    delete_database(self._path)
                    self._paused_until = 0


def _size(connection: sqlite3.Connection) -> int:
    pages, free, size = (
        connection.execute(f"PRAGMA {name}").fetchone()[0] for name in ("page_count", "freelist_count", "page_size")
    )
    return int((pages - free) * size)


def _age_at(connection: sqlite3.Connection, share: float) -> int:
    """That share of the way from the oldest result to the newest. 0 if there is none."""
    oldest, newest = (connection.execute(f"SELECT {end}(age) FROM results").fetchone()[0] for end in ("min", "max"))
    return int(oldest + share * (newest - oldest)) if oldest else 0

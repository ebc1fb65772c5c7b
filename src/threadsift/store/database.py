"""Opens, migrates and clears the store."""

import hashlib
import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from pathlib import Path

from platformdirs import user_cache_path

from threadsift.core.errors import StoreError
from threadsift.store.locks import create_private, locked
from threadsift.store.migrations import MIGRATIONS

FOLDER_VARIABLE = "THREADSIFT_STORE"
_BUSY_SECONDS = 60


class UnusableStoreError(StoreError):
    """Only starting afresh helps."""


class Store:
    """One connection, for one thread at a time. Outside a `transaction`, each statement commits by itself."""

    def __init__(self, path: Path, connection: sqlite3.Connection) -> None:
        self.path = path
        self.execute = connection.execute
        self.executemany = connection.executemany
        self._connection = connection

    @contextmanager
    def transaction(self, *, writes: bool = True) -> Iterator[None]:
        """All or nothing. One that only reads sees a snapshot, and holds up no writer. An inner one joins the outer."""
        if self._connection.in_transaction:
            yield
            return
        self.execute("BEGIN IMMEDIATE" if writes else "BEGIN")
        with self._connection:
            yield

    def lock(self, name: str, on_wait: Callable[[], None] | None = None) -> AbstractContextManager[None]:
        """For work that takes many transactions, and that one process should do at a time."""
        return locked(_lock_path(self.path, hashlib.sha256(name.encode()).hexdigest()[:16]), on_wait)


def store_path() -> Path:
    folder = os.environ.get(FOLDER_VARIABLE)
    return (Path(folder).expanduser() if folder else user_cache_path("threadsift", False)).absolute() / "store.sqlite"


@contextmanager
def open_store() -> Iterator[Store]:
    path = store_path()
    with _explained(path), ExitStack() as stack:
        with _preparing(path):
            create_private(path)  # SQLite gives its journal the same permissions
            size = path.stat().st_size
            connection = sqlite3.connect(path, timeout=_BUSY_SECONDS, isolation_level=None, check_same_thread=False)
            store = Store(path, stack.enter_context(closing(connection)))
            # SQLite notices a missing page, but reads the rest of a cut one as zeros.
            if size % store.execute("PRAGMA page_size").fetchone()[0]:
                raise _damaged(path)
            for setting in ("journal_mode = WAL", "synchronous = NORMAL", "foreign_keys = ON"):
                store.execute(f"PRAGMA {setting}")
            _migrate(store)
        yield store


def clear_store(on_wait: Callable[[], None]) -> None:
    """Removes the threads, once no sync is running. A store that cannot be read is deleted."""
    path = store_path()
    try:
        with open_store() as store, ExitStack() as locks:
            for lock in sorted(path.parent.glob(_lock_path(path, "?" * 16).name)):
                locks.enter_context(locked(lock, on_wait))
            for statement in ("DELETE FROM trackers", "VACUUM", "PRAGMA wal_checkpoint(TRUNCATE)"):
                store.execute(statement)
    except UnusableStoreError:
        with _explained(path), _preparing(path):
            delete_database(path)


def delete_database(path: Path) -> None:
    for ending in ("-wal", "-shm", ""):
        path.with_name(path.name + ending).unlink(missing_ok=True)


def is_damage(error: Exception) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def _preparing(path: Path) -> AbstractContextManager[None]:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    return locked(_lock_path(path, "opening"))


def _lock_path(path: Path, name: str) -> Path:
    return path.with_name(f"{path.name}-{name}.lock")


def _migrate(store: Store) -> None:
    (version,) = store.execute("PRAGMA user_version").fetchone()
    if version > len(MIGRATIONS):
        raise UnusableStoreError(
            f"{store.path} was written by a newer threadsift. Upgrade, or run: threadsift store --clear"
        )
    for number, migration in enumerate(MIGRATIONS[version:], start=version + 1):
        with store.transaction():
            for statement in migration.split(";"):
                store.execute(statement)
            store.execute(f"PRAGMA user_version = {number}")


def _damaged(path: Path) -> UnusableStoreError:
    return UnusableStoreError(f"The store {path} is damaged. Run: threadsift store --clear")


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except (sqlite3.DatabaseError, OSError) as error:
        if is_damage(error):
            raise _damaged(path) from None
        reason = error.strerror if isinstance(error, OSError) else error
        raise StoreError(f"Cannot use the store {path}: {reason}. Set {FOLDER_VARIABLE} to another folder.") from None

"""How far the server has swept each repository. A dry run has its own record, so it uses up nothing."""

import json
from collections.abc import Sequence
from dataclasses import astuple, dataclass

from threadsift.store.database import Store


@dataclass(frozen=True, slots=True)
class Progress:
    watched_since: int
    swept_to: int
    min_demand: int | None = None


def progress(store: Store, repository: str, applies: bool, at_first: Progress) -> Progress:
    key = repository, applies
    store.execute("INSERT OR IGNORE INTO sweeps VALUES (?, ?, ?, ?, ?, NULL)", (*key, *astuple(at_first)))
    statement = "SELECT watched_since, swept_to, min_demand FROM sweeps WHERE repository = ? AND applies = ?"
    return Progress(*store.execute(statement, key).fetchone())


def note(store: Store, repository: str, applies: bool, **columns: int) -> None:
    changes = ", ".join(f"{column} = ?" for column in columns)
    statement = f"UPDATE sweeps SET {changes} WHERE repository = ? AND applies = ?"
    store.execute(statement, (*columns.values(), repository, applies))


def last_times(store: Store, repositories: Sequence[str], applies: bool) -> list[int]:
    """For each repository that has had a whole sweep, when the last one ended."""
    rows = store.execute(
        """SELECT swept_at FROM sweeps
        WHERE repository IN (SELECT value FROM json_each(?)) AND applies = ? AND swept_at NOTNULL""",
        (json.dumps(repositories), applies),
    )
    return [swept_at for (swept_at,) in rows]

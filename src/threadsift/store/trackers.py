"""Which trackers the store knows, and by which names."""

from collections.abc import Iterable
from dataclasses import dataclass

from threadsift.store.database import Store

Name = tuple[str, str]
"""The site within which a thread's id is unique, and the part of it that is read."""


@dataclass(frozen=True)
class Identity:
    key: str  # stays the same when the project is renamed
    label: str
    web: str | None = None
    project: str | None = None


@dataclass(frozen=True)
class Holding:
    label: str
    threads: int
    synced_at: int | None


def register(store: Store, identity: Identity, names: Iterable[Name]) -> int:
    """The tracker's number. If it was renamed, its stored threads take the new name."""
    with store.transaction():
        store.execute("INSERT OR IGNORE INTO trackers (key, label) VALUES (?, ?)", (identity.key, identity.label))
        tracker, web = store.execute("SELECT id, web FROM trackers WHERE key = ?", (identity.key,)).fetchone()
        store.execute("UPDATE trackers SET label = ?, web = ? WHERE id = ?", (identity.label, identity.web, tracker))
        store.executemany("REPLACE INTO names VALUES (?, ?, ?)", [(*name, tracker) for name in names])
        if web and identity.web and web != identity.web:
            store.execute("UPDATE threads SET project = ? WHERE tracker = ?", (identity.project, tracker))
            for table in ("threads", "comments"):
                store.execute(
                    f"UPDATE {table} SET url = replace(url, ?, ?) WHERE tracker = ?",
                    (f"{web}/", f"{identity.web}/", tracker),
                )
    return int(tracker)


def find(store: Store, name: Name, thread_id: str | None = None) -> int | None:
    """The tracker that last had this name, or any on its site that holds the thread."""
    if thread_id is None:
        row = store.execute("SELECT tracker FROM names WHERE site = ? AND scope = ?", name).fetchone()
    else:
        row = store.execute(
            "SELECT tracker FROM names JOIN threads USING (tracker) WHERE site = ? AND id = ? AND record NOTNULL "
            "ORDER BY updated DESC",
            (name[0], thread_id),
        ).fetchone()
    return int(row[0]) if row else None


def holdings(store: Store) -> list[Holding]:
    rows = store.execute(
        "SELECT label || iif(key LIKE '% with private', ' (with private threads)', ''), "
        "(SELECT count(record) FROM threads WHERE tracker = trackers.id), synced_at "
        "FROM trackers ORDER BY label"
    )
    return [Holding(*row) for row in rows]

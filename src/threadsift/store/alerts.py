"""The bot's alerts: which requests have had one, and which targets still wait for it."""

import json
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from threadsift.store.database import Store

_AMONG = "IN (SELECT value FROM json_each(?))"


@dataclass(frozen=True, slots=True)
class Unsent:
    id: int
    repository: str
    issue: int
    title: str
    body: str
    attempts: int


@dataclass(frozen=True, slots=True)
class Held:
    """One that a single run could not send."""

    issue: int
    title: str
    body: str
    targets: Sequence[int]
    is_claimed: bool


def hold(store: Store, repository: str, alert: Held) -> None:
    row = repository, alert.issue, alert.title, alert.body, json.dumps(alert.targets), alert.is_claimed
    store.execute("REPLACE INTO held_alerts VALUES (?, ?, ?, ?, ?, ?)", row)


def held(store: Store, repository: str) -> list[Held]:
    rows = store.execute("SELECT * FROM held_alerts WHERE repository = ?", (repository,))
    return [Held(issue, title, body, json.loads(to), bool(claimed)) for _, issue, title, body, to, claimed in rows]


def drop(store: Store, repository: str, issue: int) -> None:
    store.execute("DELETE FROM held_alerts WHERE repository = ? AND issue = ?", (repository, issue))


def is_known(store: Store, repository: str, issues: Sequence[int]) -> bool:
    statement = f"SELECT 1 FROM alerted WHERE repository = ? AND issue {_AMONG}"
    return store.execute(statement, (repository, json.dumps(issues))).fetchone() is not None


def add(store: Store, repository: str, issues: Sequence[int], title: str, body: str, targets: int) -> None:
    """One alert for all of `issues`, to each target from 1 to `targets`."""
    now = time.time()
    with store.transaction():
        store.executemany("INSERT OR IGNORE INTO alerted VALUES (?, ?)", [(repository, issue) for issue in issues])
        store.executemany(
            "INSERT INTO outbox (repository, issue, target, title, body, raised_at, due_at) VALUES (?,?,?,?,?,?,?)",
            [(repository, issues[0], target, title, body, now, now) for target in range(1, targets + 1)],
        )


def claim(store: Store, repositories: Sequence[str], target: int, backoff: Callable[[int], float]) -> Unsent | None:
    """The next that is due. It comes again after the backoff, unless it is finished."""
    row = store.execute(
        f"""SELECT id, repository, issue, title, body, attempts + 1 FROM outbox
        WHERE repository {_AMONG} AND target = ? AND due_at <= ? ORDER BY due_at, id LIMIT 1""",
        (json.dumps(repositories), target, time.time()),
    ).fetchone()
    if not row:
        return None
    alert = Unsent(*row)
    due = time.time() + backoff(alert.attempts)
    store.execute("UPDATE outbox SET attempts = ?, due_at = ? WHERE id = ?", (alert.attempts, due, alert.id))
    return alert


def finish(store: Store, alert: Unsent) -> None:
    store.execute("DELETE FROM outbox WHERE id = ?", (alert.id,))


def unsent(store: Store, repositories: Sequence[str], targets: int) -> tuple[int, float | None]:
    """How many there are, and when the oldest was raised."""
    statement = f"SELECT count(*), min(raised_at) FROM outbox WHERE repository {_AMONG} AND target <= ?"
    count, oldest = store.execute(statement, (json.dumps(repositories), targets)).fetchone()
    return count, oldest

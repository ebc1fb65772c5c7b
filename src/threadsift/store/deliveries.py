"""The server's queue of issues to look at. It holds no text of theirs."""

import json
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from uuid import uuid4

from threadsift.store.database import Store

_KEPT_SECONDS = 7 * 86_400
_OURS = "repository IN (SELECT value FROM json_each(?))"


@dataclass(frozen=True, slots=True)
class Job:
    """All the deliveries that wait for one issue. One look settles them."""

    repository: str
    issue: int
    attempts: int
    ids: Sequence[str]


@dataclass(frozen=True, slots=True)
class Queue:
    waiting: int
    oldest: float | None
    last_done: float | None


def add(store: Store, delivery_id: str, repository: str, issue: int, *, is_swept: bool = False) -> None:
    """A repeat of one that is done is queued again: whoever redelivers it wants another look."""
    store.execute(
        """INSERT INTO deliveries (id, repository, issue, is_swept, received_at, due_at)
        VALUES (:id, :repository, :issue, :is_swept, :now, :now)
        ON CONFLICT (id) DO UPDATE SET repository = :repository, issue = :issue, received_at = :now, due_at = :now,
            attempts = 0, done_at = NULL WHERE done_at NOTNULL""",
        {"id": delivery_id, "repository": repository, "issue": issue, "is_swept": is_swept, "now": time.time()},
    )


def add_swept(store: Store, repository: str, issues: Iterable[int]) -> None:
    rows = store.execute("SELECT issue FROM deliveries WHERE done_at ISNULL AND repository = ?", (repository,))
    for issue in sorted(set(issues) - {issue for (issue,) in rows}, reverse=True):
        add(store, f"sweep {uuid4()}", repository, issue, is_swept=True)


def claim(store: Store, repositories: Sequence[str], backoff: Callable[[int], float]) -> Job | None:
    """The next issue that is due. It is postponed at once, so that one that kills the server holds up no other."""
    row = store.execute(
        f"""SELECT repository, issue, max(attempts) + 1, json_group_array(id) FROM deliveries
        WHERE done_at ISNULL AND {_OURS} GROUP BY repository, issue HAVING min(due_at) <= ?
        ORDER BY min(is_swept), max(attempts), min(received_at) LIMIT 1""",
        (json.dumps(repositories), time.time()),
    ).fetchone()
    if not row:
        return None
    job = Job(row[0], row[1], row[2], json.loads(row[3]))
    postpone(store, job, backoff(job.attempts))
    return job


def postpone(store: Store, job: Job, seconds: float) -> None:
    _update(store, job, "attempts = ?, due_at = ?", job.attempts, time.time() + seconds)


def finish(store: Store, job: Job) -> None:
    _update(store, job, "done_at = ?", time.time())


def forget_old(store: Store) -> None:
    store.execute("DELETE FROM deliveries WHERE done_at < ?", (time.time() - _KEPT_SECONDS,))


def measure(store: Store, repositories: Sequence[str]) -> Queue:
    row = store.execute(
        f"""SELECT count(*) - count(done_at), min(received_at) FILTER (WHERE done_at ISNULL), max(done_at)
        FROM deliveries WHERE {_OURS}""",
        (json.dumps(repositories),),
    ).fetchone()
    return Queue(*row)


def _update(store: Store, job: Job, changes: str, *values: float) -> None:
    statement = f"UPDATE deliveries SET {changes} WHERE id IN (SELECT value FROM json_each(?))"
    store.execute(statement, (*values, json.dumps(job.ids)))

"""Reads the part of one tracker that a run wants."""

import json
from collections import Counter
from collections.abc import Iterator
from typing import Any

from threadsift.core.people import with_team
from threadsift.core.threads import Thread
from threadsift.store.database import Store
from threadsift.store.rows import DAY, Pending, Walk, Window, unpacked_post, unpacked_thread

# A thread with no state or no date passes that filter.
_IN_STATE = "coalesce(is_closed = :is_closed, 1)"
_IN_TIME = "coalesce(updated >= :since, 1)"
_IS_THREAD = "(record NOTNULL OR pending NOTNULL)"
_MATCHING = f"FROM threads WHERE tracker = :tracker AND (:id ISNULL OR id = :id) AND {_IN_STATE} AND {_IN_TIME}"
_ORDER = "updated DESC, generation DESC, length(id) DESC, id DESC"
_WANTED = f"{_MATCHING} AND {_IS_THREAD} ORDER BY {_ORDER} LIMIT coalesce(:limit, -1)"
_WALKS = "SELECT state, since, reached, cursor FROM walks WHERE tracker = :tracker"
_GENERATION = "(SELECT generation FROM trackers WHERE id = :tracker)"


class View:
    def __init__(self, store: Store, tracker: int, window: Window, thread_id: str | None = None) -> None:
        self._store, self._tracker, self.window = store, tracker, window
        self._values = vars(window) | {"tracker": tracker, "id": thread_id}

    def threads(self) -> Iterator[Thread]:
        """The one changed last comes first."""
        team = set(json.loads(self._of_tracker("team") or "[]"))
        for thread_id, record, project, url, links in self._run(f"SELECT id, record, project, url, links {_WANTED}"):
            if record:
                comments = self._store.execute(
                    "SELECT record, url FROM comments WHERE tracker = ? AND thread = ? AND record != '' ORDER BY id",
                    (self._tracker, thread_id),
                )
                posts = tuple(unpacked_post(*row) for row in comments)
                yield with_team(unpacked_thread(record, project, url, posts, links), team)

    def count(self) -> int:
        return int(self._run(f"SELECT count(record) FROM (SELECT record {_WANTED})").fetchone()[0])

    def pending(self, *, or_commented: bool = False) -> list[Pending]:
        rows = self._run(f"SELECT id, pending, comment_count, record, project, url {_WANTED}")
        return [
            Pending(thread_id, unpacked_thread(record, project, url) if record else None, json.loads(details or "{}"))
            for thread_id, details, comment_count, record, project, url in rows
            if details or (or_commented and comment_count)
        ]

    def unlinked(self) -> list[str]:
        """The threads whose links were not read since they changed, or are much older than their votes."""
        due = f"coalesce(linked < updated OR linked < checked - {DAY}, linked ISNULL)"
        return [thread_id for thread_id, is_due in self._run(f"SELECT id, {due} {_WANTED}") if is_due]

    def votes_as_of(self) -> int | None:
        """When the oldest votes of open threads were read."""
        rows = f"SELECT checked, is_closed {_WANTED}"
        oldest: int | None = self._run(f"SELECT min(checked) FROM ({rows}) WHERE is_closed IS NOT 1").fetchone()[0]
        return oldest

    def listed(self, is_closed: bool | None, since: int = 0) -> int:
        """How many rows of the listing were seen in that state `since` then, whatever the filters."""
        counting = f"SELECT count(*) FROM threads WHERE tracker = :tracker AND generation = {_GENERATION}"
        counting += f" AND {_IN_STATE} AND coalesce(checked, 0) >= :seen"
        return int(self._run(counting, is_closed=is_closed, seen=since).fetchone()[0])

    def commented(self) -> int:
        return int(self._run(f"SELECT total(comment_count > 0) FROM (SELECT comment_count {_WANTED})").fetchone()[0])

    def lacking(self) -> tuple[int, int]:
        """How many threads have no text yet, and how many lack only comments or their latest changes."""
        wanted = f"SELECT record ISNULL AS is_empty, pending NOTNULL AS is_pending {_WANTED}"
        empty, pending = self._run(f"SELECT total(is_empty), total(is_pending) FROM ({wanted})").fetchone()
        return int(empty), int(pending - empty)

    def skipped(self) -> Counter[str]:
        """Within the wanted threads, and between them."""
        rows = self._run(f"SELECT skipped, updated {_WANTED}").fetchall()
        oldest = rows[-1][1] if len(rows) == self.window.limit else None
        between = f"SELECT skipped, 0 {_MATCHING} AND NOT {_IS_THREAD} AND coalesce(updated >= :oldest, 1)"
        counts: Counter[str] = Counter()
        for skipped, _ in rows + self._run(between, oldest=oldest).fetchall():
            if skipped != "{}":
                counts.update(json.loads(skipped))
        spam = f"FROM comments WHERE tracker = :tracker AND record = '' AND thread IN (SELECT id {_WANTED})"
        return counts + Counter(SPAM=self._run(f"SELECT count(*) {spam}").fetchone()[0])

    def left_out(self) -> dict[str, int]:
        """Stored threads, by the first filter that they fail."""
        stored, in_state, in_time = self._run(
            f"SELECT count(*), total({_IN_STATE}), total({_IN_STATE} AND {_IN_TIME}) "
            f"FROM threads WHERE tracker = :tracker AND (:id ISNULL OR id = :id) AND {_IS_THREAD}"
        ).fetchone()
        over_limit = max(0, in_time - (self.window.limit or in_time))
        return {"state": int(stored - in_state), "since": int(in_state - in_time), "limit": int(over_limit)}

    def walks(self) -> list[Walk]:
        """Those over the latest changes come first."""
        return [Walk(*row) for row in self._run(f"{_WALKS} AND since >= 0 ORDER BY since DESC")]

    def recount(self) -> Walk | None:
        """One that was cut short."""
        return next((Walk(*row) for row in self._run(f"{_WALKS} AND since < 0").fetchall()), None)

    def lies_above(self, reached: int | None) -> bool:
        """Whether the wanted threads are all among those that changed at this time or later."""
        if reached is None:
            return False
        if reached == 0 or reached < (self.window.since or 0):
            return True
        if self.window.limit is None:
            return False
        listed = f"SELECT count(*) {_MATCHING} AND {_IS_THREAD} AND generation = {_GENERATION} AND updated >= :reached"
        return bool(self._run(listed, reached=reached).fetchone()[0] >= self.window.limit)

    def synced_at(self) -> int | None:
        synced_at: int | None = self._of_tracker("synced_at")
        return synced_at

    def unread(self) -> int:
        """How many threads the tracker counted beyond those that it listed."""
        return int(self._of_tracker("unread") or 0)

    def _of_tracker(self, column: str) -> Any:
        row = self._run(f"SELECT {column} FROM trackers WHERE id = :tracker").fetchone()
        return row[0] if row else None

    def _run(self, statement: str, **values: Any) -> Any:
        return self._store.execute(statement, self._values | values)

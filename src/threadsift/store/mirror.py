"""Writes one tracker's threads, and the state of its sync."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import astuple
from typing import Any

from threadsift.store.database import Store
from threadsift.store.rows import Comment, Content, Listed, Walk, packed


class Mirror:
    """Make it while holding the tracker's lock: it reads the state once."""

    def __init__(self, store: Store, tracker: int) -> None:
        self.store, self.tracker = store, tracker
        state = store.execute(
            "SELECT generation, mark, comments_from, comments_to, is_outdated, team_at FROM trackers WHERE id = ?",
            (tracker,),
        ).fetchone()
        self.generation: int = state[0]
        self.mark: int | None = state[1]
        self.comments_from: int | None = state[2]
        self.comments_to: int | None = state[3]
        self.is_outdated: int = state[4]
        self.team_at: int | None = state[5]

    def note(self, **state: int | None) -> None:
        vars(self).update(state)
        settings = ", ".join(f"{column} = :{column}" for column in state)
        self._run(f"UPDATE trackers SET {settings} WHERE id = :tracker", **state)

    def start_over(self) -> None:
        """Forgets how far the sync got. The threads stay until `sweep` finds that they are gone."""
        with self.store.transaction():
            self.forget_walks()
            self.note(generation=self.generation + 1, mark=None, comments_from=None, comments_to=None, is_outdated=0)

    def forget_walks(self) -> None:
        self._run("DELETE FROM walks WHERE tracker = :tracker")

    def forget_recount(self) -> None:
        self._run("DELETE FROM walks WHERE tracker = :tracker AND since < 0")

    def save_walk(self, walk: Walk) -> None:
        self.store.execute("REPLACE INTO walks VALUES (?, ?, ?, ?, ?)", (self.tracker, *astuple(walk)))
        self._run("DELETE FROM walks WHERE tracker = :tracker AND since > 0 AND reached = 0")

    def keep(self, listed: Listed, now: int, *, alone: bool = False) -> None:
        """A thread that was fetched `alone` does not count as listed."""
        old = self._run(
            "SELECT generation, stamp, pending FROM threads WHERE tracker = :tracker AND id = :id", id=listed.id
        ).fetchone()
        generation = (old[0] if old else 0) if alone else self.generation
        is_whole = listed.pending is None or old == (generation, listed.stamp, None)
        self._run(
            """INSERT INTO threads (tracker, id, generation, updated, is_closed, stamp, comment_count, pending, checked)
            VALUES (:tracker, :id, :listed_in, :updated, :is_closed, :stamp, :comment_count, :pending, :now)
            ON CONFLICT (tracker, id) DO UPDATE SET generation = :listed_in, is_closed = :is_closed, stamp = :stamp,
                updated = coalesce(max(updated, :updated), :updated), comment_count = :comment_count,
                pending = :pending, checked = :now""",
            now=now,
            **vars(listed) | {"listed_in": generation, "pending": None if is_whole else json.dumps(listed.pending)},
        )
        if listed.pending is None:
            self.complete(listed.id, listed.content, generation)
        elif is_whole:  # what only the rest told stays
            self._run(
                "UPDATE threads SET record = json_patch(record, :news) WHERE tracker = :tracker AND id = :id",
                id=listed.id,
                news=packed(listed.content.thread)
                if listed.content.thread
                else json.dumps({} if listed.votes is None else {"reactions": listed.votes}),
            )
        elif listed.content.thread:
            self._write_opening(listed.id, listed.content)

    def keep_links(self, links: Mapping[str, Mapping[str, str]], now: int) -> None:
        with self.store.transaction():
            self.store.executemany(
                "UPDATE threads SET links = ?, linked = ? WHERE tracker = ? AND id = ?",
                [(json.dumps(fields), now, self.tracker, thread_id) for thread_id, fields in links.items()],
            )

    def keep_team(self, names: Iterable[str]) -> None:
        """Whoever has left the team stays in it: they wrote as part of it."""
        known = json.loads(self._run("SELECT team FROM trackers WHERE id = :tracker").fetchone()[0])
        self._run("UPDATE trackers SET team = :team WHERE id = :tracker", team=json.dumps(sorted({*known, *names})))

    def complete(self, thread_id: str, content: Content, generation: int | None = None) -> None:
        """Replaces the thread's text and all its comments."""
        posts = content.thread.comments if content.thread else ()
        comments = content.comments or [Comment(thread_id, number, post) for number, post in enumerate(posts)]
        with self.store.transaction():
            self._write_opening(thread_id, content)
            self._run(
                "UPDATE threads SET pending = NULL, skipped = :skipped WHERE tracker = :tracker AND id = :id",
                id=thread_id,
                skipped=json.dumps(content.skipped),
            )
            self._run("DELETE FROM comments WHERE tracker = :tracker AND thread = :id", id=thread_id)
            self.keep_comments(comments, generation)

    def keep_comments(self, comments: Iterable[Comment], generation: int | None = None) -> None:
        generation = self.generation if generation is None else generation
        self.store.executemany(
            "REPLACE INTO comments VALUES (?, ?, ?, ?, ?, ?)",
            [
                (self.tracker, c.thread_id, c.id, generation, c.post and c.post.url, packed(c.post) if c.post else "")
                for c in comments
            ],
        )

    def settle(self) -> None:
        """Once the feed is read to its end, a thread is whole if it has as many comments as its listing says."""
        with self.store.transaction():
            self._run(
                """UPDATE threads SET pending = NULL WHERE tracker = :tracker AND pending NOTNULL AND comment_count = (
                    SELECT count(*) FROM comments WHERE tracker = :tracker AND thread = threads.id
                    AND generation = :generation)"""
            )
            self._run(
                """DELETE FROM comments WHERE tracker = :tracker AND generation < :generation AND thread IN (
                    SELECT id FROM threads WHERE tracker = :tracker AND generation = :generation AND pending ISNULL)"""
            )

    def remove(self, thread_id: str) -> None:
        with self.store.transaction():
            self._run("DELETE FROM threads WHERE tracker = :tracker AND id = :id", id=thread_id)
            self._run("DELETE FROM comments WHERE tracker = :tracker AND thread = :id", id=thread_id)

    def sweep(self, is_closed: bool | None, after: int) -> None:
        """Drops what the listing would have shown by now, if it were still there."""
        with self.store.transaction():
            self._run(
                """DELETE FROM threads WHERE tracker = :tracker AND generation < :generation
                AND (:after = 0 OR updated > :after) AND coalesce(is_closed = :is_closed, 1)""",
                is_closed=is_closed,
                after=after,
            )
            self._run(
                """DELETE FROM comments WHERE tracker = :tracker AND generation < :generation
                AND thread NOT IN (SELECT id FROM threads WHERE tracker = :tracker)"""
            )

    def sweep_unchecked(self, since: int, after: int) -> None:
        """Drops the open threads that a recount, begun `since` then, passed without seeing."""
        gone = self._run(
            """SELECT id FROM threads WHERE tracker = :tracker AND is_closed IS NOT 1 AND coalesce(checked, 0) < :since
            AND (:after = 0 OR updated > :after)""",
            since=since,
            after=after,
        ).fetchall()
        with self.store.transaction():
            for (thread_id,) in gone:
                self.remove(thread_id)
            self.forget_recount()

    def _write_opening(self, thread_id: str, content: Content) -> None:
        thread = content.thread
        self._run(
            "UPDATE threads SET project = :project, url = :url, record = :record WHERE tracker = :tracker AND id = :id",
            id=thread_id,
            project=thread and thread.project,
            url=thread and thread.url,
            record=thread and packed(thread),
        )

    def _run(self, statement: str, /, **values: Any) -> Any:
        return self.store.execute(statement, {"tracker": self.tracker, "generation": self.generation} | values)

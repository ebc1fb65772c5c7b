"""Comments that came apart from their threads, in another file or further down."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from threadsift.core.threads import Post, Thread
from threadsift.sources.reading import Origin, Skip, Tally

Name = tuple[str | None, str]
"""A thread's project, if its comments say it, and its id."""


@dataclass
class _Waiting:
    posts: dict[object, Post] = field(default_factory=dict)
    opening: Thread | None = None  # where a tracker's first comment is the description


def post_in(row: Thread) -> Post:
    return Post(body=row.body, author=row.author, created_at=row.created_at, reactions=row.reactions)


class LooseComments:
    def __init__(self) -> None:
        self._by_thread: dict[Name, _Waiting] = {}
        self._rows: list[Thread] = []

    def add_post(self, thread: Name, identifier: object, post: Post) -> None:
        self._by_thread.setdefault(thread, _Waiting()).posts[identifier] = post

    def add_opening(self, thread: Thread) -> None:
        self._by_thread[None, thread.id] = _Waiting(dict(enumerate(thread.comments)), thread)

    def add_row(self, row: Thread, origin: Origin) -> None:
        """Of a table that looks like one of comments. Its id is that of the thread."""
        post = post_in(row)
        self.add_post((row.project, row.id), post if row.author or row.created_at else len(self._rows), post)
        self._rows.append(replace(row, source=origin.short_name))

    def threads(self, tally: Tally) -> Iterator[Thread]:
        return iter(())

    def joined_to(self, thread: Thread, tally: Tally) -> Thread:
        waiting = self._by_thread.pop((thread.project, thread.id), None) or self._by_thread.pop((None, thread.id), None)
        if not waiting:
            return thread
        self._rows.clear()
        if opening := waiting.opening:
            thread = replace(thread, body=thread.body or opening.body, markup=opening.markup)
        known = {(comment.created_at or comment.body, comment.author) for comment in thread.comments}
        new = [
            p
            for p in waiting.posts.values()
            if (p.created_at or p.body, p.author) not in known and p.body != thread.body
        ]
        tally.absent_comments -= len(new)
        return replace(thread, comments=(*thread.comments, *sorted(new, key=lambda post: post.created_at or "")))

    def the_rest(self, tally: Tally) -> Iterator[Thread]:
        """Rows of which none found a thread were not comments after all, unless their threads were private."""
        rows = [] if tally.skipped[Skip.PRIVATE_THREAD] else self._rows
        left = sum(len(waiting.posts) for waiting in self._by_thread.values())
        tally.skipped[Skip.STRAY_COMMENT] += max(0, left - len(rows))
        return iter(rows)

"""Makes threads of a table's rows: one of each, or one of all the rows that differ only in their comment."""

from collections.abc import Iterator
from dataclasses import replace

from threadsift.core.errors import SourceError
from threadsift.core.threads import Post, Thread
from threadsift.sources.formats.tables.names import Field
from threadsift.sources.formats.tables.rows import Row
from threadsift.sources.parsing.loose import post_in
from threadsift.sources.reading import Origin, Skip

_Key = tuple[str | None, str]


def joined(rows: Iterator[tuple[int, Row | Thread]], origin: Origin) -> Iterator[Thread]:
    """A table with one column of comments is held to its end, since its rows may be in any order."""
    held: dict[_Key, list[tuple[Thread, list[Post]]]] = {}
    last: list[Post] | None = None  # the comments of the thread above, unless that was left out
    withheld: set[_Key] = set()  # a thread's first row may be the only one to say that it is private
    tally = origin.run.tally
    try:
        for line, row in rows:
            if isinstance(row, Thread):
                yield row
                continue
            layout = row.layout
            with origin.translating(line):
                if layout.joins_rows and not row.has_text and _has_a_comment(row) and (row.identifier or held):
                    namesakes = held.get(row.name, [])
                    above = namesakes[-1][1] if namesakes else None if row.identifier else last
                    if above is None:
                        tally.skip(Skip.STRAY_COMMENT)
                    elif not (row.is_private() and tally.withholds(Skip.PRIVATE)):
                        above += row.comments(tally)
                    continue
                last = None
                name = row.name if layout.joins_rows and row.identifier else None
                is_comment = layout.lists_comments or name in held or name in withheld
                if (name in withheld or row.is_private()) and (
                    tally.withholds(Skip.PRIVATE) if is_comment else tally.withholds_thread(row.name[1], row.title)
                ):
                    withheld.update([name] if name and not is_comment else [])
                    continue
                if not (thread := row.thread(tally)):
                    continue
                if not layout.joins_rows:
                    thread = row.as_comment(thread) if is_comment else thread
                    yield _told_apart(thread, row, origin)
                    continue
                namesakes = held.setdefault((thread.project, thread.id), [])
                is_named = row.identifier or thread.author or Field.COMMENT_AUTHOR in layout.columns
                last = next((posts for t, posts in namesakes[-1:] if is_named and _is_same(t, thread)), None)
                if last is None and layout.lists_posts and name and namesakes:
                    (last := namesakes[-1][1]).append(post_in(row.as_comment(thread)))
                elif last is None:
                    namesakes.append((_told_apart(thread, row, origin), last := []))
                elif not _has_a_comment(row):
                    tally.skip(Skip.REPEAT)
                last += thread.comments
    except SourceError:
        yield from _whole(held)
        raise
    yield from _whole(held)


def _has_a_comment(row: Row) -> bool:
    return bool(row.all(Field.COMMENT) or row.all(Field.REPLY))


def _told_apart(thread: Thread, row: Row, origin: Origin) -> Thread:
    """Two nameless rows that say the same are two people, and not one row twice."""
    if row.identifier or thread.author or thread.url:
        return thread
    origin.occurrences[thread.id] += 1
    return replace(thread, id=f"{thread.id}-{count}") if (count := origin.occurrences[thread.id]) > 1 else thread


def _is_same(one: Thread, other: Thread) -> bool:
    return one.title == other.title and other.body in (None, one.body)


def _whole(held: dict[_Key, list[tuple[Thread, list[Post]]]]) -> Iterator[Thread]:
    return (replace(thread, comments=tuple(posts)) for namesakes in held.values() for thread, posts in namesakes)

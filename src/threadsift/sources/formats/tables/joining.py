"""Makes threads of a table's rows: one of each, or one of all the rows that differ only in their comment."""

from collections.abc import Iterator
from dataclasses import replace

from threadsift.core.errors import SourceError
from threadsift.core.threads import Post, Thread
from threadsift.sources.formats.tables.names import Field
from threadsift.sources.formats.tables.rows import Row
from threadsift.sources.reading import Origin, Skip

_Key = tuple[str | None, str]


def joined(rows: Iterator[tuple[int, Row | Thread]], origin: Origin) -> Iterator[Thread]:
    """A table with one column of comments is held to its end, since its rows may be in any order."""
    held: dict[_Key, list[tuple[Thread, list[Post]]]] = {}
    last: list[Post] | None = None  # the comments of the thread above, unless that was left out
    tally = origin.run.tally
    try:
        for line, row in rows:
            if isinstance(row, Thread):
                yield row
                continue
            columns = row.layout.columns
            is_joining = len(columns.get(Field.COMMENT, ())) == 1 and not row.layout.lists_comments
            with origin.translating(line):
                if is_joining and not row.has_text and row.all(Field.COMMENT) and (row.identifier or held):
                    namesakes = held.get((row.fact(Field.PROJECT), row.identifier or ""), [])
                    above = namesakes[-1][1] if namesakes else None if row.identifier else last
                    if above is None:
                        tally.skip(Skip.STRAY_COMMENT)
                    elif not (row.is_private and tally.withholds(Skip.PRIVATE)):
                        above += row.comments(tally)
                    continue
                last = None
                if not (thread := _row_thread(row, origin)):
                    continue
                if not is_joining:
                    yield _told_apart(thread, row, origin)
                    continue
                namesakes = held.setdefault((thread.project, thread.id), [])
                is_named = row.identifier or thread.author or Field.COMMENT_AUTHOR in columns
                last = next((posts for t, posts in namesakes[-1:] if is_named and _is_same(t, thread)), None)
                if last is None:
                    namesakes.append((_told_apart(thread, row, origin), last := []))
                elif not thread.comments:
                    tally.skip(Skip.REPEAT)
                last += thread.comments
    except SourceError:
        yield from _whole(held)
        raise
    yield from _whole(held)


def _row_thread(row: Row, origin: Origin) -> Thread | None:
    tally, layout = origin.run.tally, row.layout
    if row.is_private and tally.withholds(Skip.PRIVATE if layout.lists_comments else Skip.PRIVATE_THREAD):
        # Redmine's keeps its place and nothing else, as Jira's restricted comments do.
        is_redmines = {"tracker", "private"} <= {name.lower() for name in layout.header}
        return Thread(id=row.identifier or f"private-{tally.skipped[Skip.PRIVATE_THREAD]}") if is_redmines else None
    if (thread := row.thread(tally)) and layout.lists_comments:
        return row.as_comment(thread)
    return thread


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

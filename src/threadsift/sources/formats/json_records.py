"""Streams the records of JSON Lines, of arrays, and of arrays inside a wrapper such as {"issues": [...]}."""

import re
from collections.abc import Generator, Iterator
from typing import Any

from threadsift.sources.formats.json_cursor import Cursor
from threadsift.sources.formats.tables.names import names_text
from threadsift.sources.parsing.fields import at, nodes_of

Numbered = tuple[int, Any]

_LONGEST_LOOK = 1 << 17  # a longer object may be a wrapper, and is read key by key
_DEEPEST = 12
_THREAD_LISTS = {"issues", "bugs", "discussions", "threads", "tickets", "topics", "reviews", "entry"}
_OTHER_LISTS = {"nodes", "edges", "items", "results", "values", "value", "data", "messages"}
_WRAPPERS = re.compile(
    r"data|result|response|payload|repository|organization|project|group|team|search|node|topic_list|feed"
    r"|viewer|repositories|(?:[A-Z]\w*-)?\d+"  # threads by their id
)
# Lists that are part of a thread, or of a response, however much their items look like threads.
_PARTS = re.compile(
    r"(?i)comments|replies|notes|posts|attachments|sentences|labels|errors|history|_topics|reaction|references"
    r"|projectItems|projectCards|milestone|projects|release"
)
_MARKS_OF_A_RECORD = {"body", "title", "fields", "post_stream", "action", "issue", "discussion", "iid", "ts", "number"}


def json_records(cursor: Cursor) -> Iterator[Numbered]:
    """Each record with its line."""
    while cursor.peek():
        yield from _records(cursor, 0)


def _records(cursor: Cursor, depth: int) -> Iterator[Numbered]:
    opening, line = cursor.peek(), cursor.line
    if depth > _DEEPEST or opening not in ("[", "{"):
        yield line, cursor.value()
    elif opening == "[":
        for _ in cursor.items():
            yield from _records(cursor, depth + 1)
    elif _is_record(value := cursor.look(_LONGEST_LOOK)):
        cursor.accept()
        yield line, value
    elif (members := (yield from _unwrapped(cursor, depth))) is not None:
        yield line, members


def _unwrapped(cursor: Cursor, depth: int) -> Generator[Numbered, None, dict[str, Any] | None]:
    """Yield the records that an object wraps, or return the object if it wraps none."""
    members: dict[str, Any] = {}
    wraps = is_record = False
    for key in cursor.keys():  # noqa: SIM118
        opening, line = cursor.peek(), cursor.line
        lists_threads = key.lower() in _THREAD_LISTS and "body" not in members
        value: Any
        if opening == "[" and (lists_threads or not (is_record or _PARTS.search(key))):
            value = yield from _listed(cursor, depth, is_expected=lists_threads or key in _OTHER_LISTS)
            wraps |= value is None
        elif opening == "{" and key == "pullRequests" and not is_record:
            nodes = (found for found in _records(cursor, depth + 1) if _is_record(found[1]))
            yield from ((line, node | {"__typename": "PullRequest"}) for line, node in nodes)
            value, wraps = None, True
        elif opening == "{" and depth < _DEEPEST and (lists_threads or (not is_record and _wraps(key, cursor, depth))):
            value = yield from _unwrapped(cursor, depth + 1)
            if _is_record(value):
                yield line, value
                value = None
            wraps |= value is None
        else:
            value = cursor.value()
        members[key] = value
        is_record = is_record or _marks_a_record(key, value)
    return None if wraps else members


def _wraps(key: str, cursor: Cursor, depth: int) -> bool:
    """By its key, or else by its content, since a GraphQL query may give an issue or a list of them any name."""
    if _WRAPPERS.fullmatch(key):
        return True
    if depth < 2 or key in _MARKS_OF_A_RECORD or _PARTS.search(key):
        return False
    value = cursor.look(_LONGEST_LOOK)
    nodes = value and (nodes_of(value) or [value])
    return value is None or (bool(nodes) and at(nodes[0], "number") is not None and at(nodes[0], "title") is not None)


def _listed(cursor: Cursor, depth: int, *, is_expected: bool) -> Generator[Numbered, None, list[Any] | None]:
    """Yield the records of a list, or return the list if its first item is no record."""
    others: list[Any] = []
    holds_records = False
    for _ in cursor.items():
        if not holds_records and not others and cursor.peek() == "{":
            holds_records = is_expected or _is_record(cursor.look())
        if holds_records and cursor.peek() == "n":
            cursor.value()  # GraphQL's null for a node that the token may not see
        elif holds_records:
            yield from _records(cursor, depth + 1)
        elif (item := cursor.value()) is not None:
            others.append(item)
    return None if holds_records or (is_expected and not others) else others


def _is_record(value: Any) -> bool:
    if not isinstance(value, dict):
        return False
    if "body" not in value and any(isinstance(value.get(key), list | dict) for key in _THREAD_LISTS):
        return False
    return any(_marks_a_record(key, member) for key, member in value.items())


def _marks_a_record(key: str, value: Any) -> bool:
    # Repositories have a description, and responses a message.
    is_text = isinstance(value, str) and key not in ("description", "message") and names_text(key)
    return is_text or key.lower() in _MARKS_OF_A_RECORD

"""Streams the records of JSON Lines, of arrays, and of arrays inside a wrapper such as {"issues": [...]}."""

import re
from collections.abc import Generator, Iterator
from typing import Any, NamedTuple

from threadsift.sources.formats.json_cursor import Cursor
from threadsift.sources.formats.tables.names import Field, field_of, names_its_thread, names_text
from threadsift.sources.parsing.fields import at, nodes_of, records_at


class Wrapper(NamedTuple):
    """The object around a record, as far as it has been read."""

    members: dict[str, Any]
    depth: int


Found = tuple[int, Any, Wrapper]
NO_WRAPPER = Wrapper({}, 0)

_LONGEST_LOOK = 1 << 17  # a longer object may be a wrapper, and is read key by key
_DEEPEST = 12
_THREAD_LISTS = {"issues", "bugs", "discussions", "threads", "tickets", "topics", "reviews", "entry"}
_OTHER_LISTS = {"nodes", "edges", "items", "results", "values", "value", "data", "messages", "list"}
_CHATS = {"guild", "channel"}, {"name", "type"}  # messages wait for these keys, which say whether they are private
_WRAPPERS = re.compile(
    r"data|result|response|payload|repository|organization|project|group|team|search|node|topic_list|feed"
    r"|viewer|repositories|chats|left_chats|ticket|[\w-]{0,40}\d[\w-]{0,40}"  # threads by their id
)
# Lists that are part of a thread, or of a response, however much their items look like threads.
_PARTS = re.compile(
    r"(?i)comments|replies|notes|attachments|sentences|labels|errors|history|_topics|reaction|references"
    r"|projectItems|projectCards|milestone|projects|release|^(?:users|members|groups|organizations|actions|events|lists)$"
    r"|journals|conversations|answers|fields|subtasks|links|tags|related|linked|duplicate|checklists"
)
_MARKS_OF_A_RECORD = {"body", "title", "fields", "post_stream", "action", "issue", "discussion", "iid", "ts", "number"}
_MARKS_OF_A_RECORD |= {"prefs", "labelnames"}  # a Trello board, whose cards and comments need each other
_MARKS_OF_A_RECORD |= {"text_entities", "from_id", "actor_id"}  # Telegram's, whose text may be a list


def json_records(cursor: Cursor) -> Iterator[Found]:
    """Each record with its line."""
    while cursor.peek():
        yield from _records(cursor, 0, NO_WRAPPER)


def _records(cursor: Cursor, depth: int, wrapper: Wrapper) -> Iterator[Found]:
    opening, line = cursor.peek(), cursor.line
    if depth > _DEEPEST or opening not in ("[", "{"):
        yield line, cursor.value(), wrapper
    elif opening == "[":
        for _ in cursor.items():
            yield from _records(cursor, depth + 1, wrapper)
    elif _is_trellos(value := cursor.look(_LONGEST_LOOK)) or (_is_record(value) and (depth or not _is_a_board(value))):
        cursor.accept()
        yield line, value, wrapper
    elif (members := (yield from _unwrapped(cursor, depth))) is not None:
        yield line, members, wrapper


def _unwrapped(cursor: Cursor, depth: int) -> Generator[Found, None, dict[str, Any] | None]:
    """Yield the records that an object wraps, or return the object if it wraps none."""
    members: dict[str, Any] = {}
    wraps = is_record = is_thread = False
    wrapper = Wrapper(members, depth)
    waiting: list[Found] = []
    for key in cursor.keys():  # noqa: SIM118
        opening, line = cursor.peek(), cursor.line
        lists_threads = key.lower() in _THREAD_LISTS and "body" not in members
        if key == "comments" and not (depth or is_record):  # a listing, if they say whose they are
            first = next(iter(records_at(cursor.look())), {})
            lists_threads = "count" not in first and any(map(names_its_thread, first))
        value: Any
        if key == "messages" and opening == "[" and not (is_record or any(keys <= members.keys() for keys in _CHATS)):
            value = cursor.value()
            waiting = [(line, message, wrapper) for message in value]
        elif opening == "[" and (lists_threads or not ((is_record if depth else is_thread) or _PARTS.search(key))):
            is_expected = lists_threads or (key in _OTHER_LISTS and not is_record)
            value = yield from _listed(cursor, wrapper, is_expected=is_expected)
            wraps |= value is None
        elif opening == "{" and key == "pullRequests" and not is_record:
            nodes = (found for found in _records(cursor, depth + 1, wrapper) if _is_record(found[1]))
            yield from ((line, node | {"__typename": "PullRequest"}, wrapper) for line, node, _ in nodes)
            value, wraps = None, True
        elif opening == "{" and depth < _DEEPEST and (lists_threads or (not is_record and _wraps(key, cursor, depth))):
            value = yield from _unwrapped(cursor, depth + 1)
            if _is_record(value):
                yield line, value, wrapper
                value = None
            wraps |= value is None
        else:
            value = cursor.value()
        members[key] = value
        is_record = is_record or _marks_a_record(key, value)
        is_thread = is_thread or _marks_a_thread(key)
    if "messages" in members and not is_thread and (waiting or not is_record):
        yield from waiting
        wraps = True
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


def _listed(cursor: Cursor, wrapper: Wrapper, *, is_expected: bool) -> Generator[Found, None, list[Any] | None]:
    """Yield the records of a list, or return the list if its first item is no record."""
    others: list[Any] = []
    holds_records = False
    for _ in cursor.items():
        if not holds_records and not others and cursor.peek() == "{":
            holds_records = is_expected or _is_record(cursor.look())
        if holds_records and cursor.peek() == "n":
            cursor.value()  # GraphQL's null for a node that the token may not see
        elif holds_records:
            yield from _records(cursor, wrapper.depth + 1, wrapper)
        elif (item := cursor.value()) is not None:
            others.append(item)
    return None if holds_records or (is_expected and not others) else others


def _is_record(value: Any) -> bool:
    if not isinstance(value, dict):
        return False
    if "body" not in value and any(isinstance(value.get(key), list | dict) for key in _THREAD_LISTS):
        return False
    return any(_marks_a_record(key, member) for key, member in value.items())


def _is_trellos(value: Any) -> bool:
    return isinstance(value, dict) and "cards" in value and "lists" in value


def _is_a_board(value: dict[str, Any]) -> bool:
    """Whether a file's one object has a title of its own, but is only there to hold a list of records."""
    lists = (records_at(member) for key, member in value.items() if not _PARTS.search(key))
    return not any(map(_marks_a_thread, value)) and any(_is_record(records[0]) for records in lists if records)


def _marks_a_thread(key: str) -> bool:
    return (key != "title" and key.lower() in _MARKS_OF_A_RECORD) or field_of(key) in (Field.STATUS, Field.VOTES)


def _marks_a_record(key: str, value: Any) -> bool:
    # Repositories have a description, and responses a message.
    is_text = isinstance(value, str) and key not in ("description", "message", "about") and names_text(key)
    is_reddits = key == "kind" and value in ("Listing", "t1", "t3")
    is_bugzillas = key == "comments" and any("bug_id" in comment for comment in records_at(value)[:1])
    return is_text or is_reddits or is_bugzillas or key.lower() in _MARKS_OF_A_RECORD

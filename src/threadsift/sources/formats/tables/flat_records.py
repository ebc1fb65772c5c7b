"""JSON and XML records of no tracker that we know, read as the rows of a table whose columns are their keys."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice
from typing import Any

from threadsift.core.threads import Post, Thread
from threadsift.sources.formats.tables.columns import layout_of
from threadsift.sources.formats.tables.joining import joined
from threadsift.sources.formats.tables.layout import Layout, listed
from threadsift.sources.formats.tables.names import Field, field_of, is_secret, meaning_of
from threadsift.sources.formats.tables.rows import Row, marks_as_private, text_of
from threadsift.sources.formats.tables.table import SAMPLE_ROWS, Guard, before_any_fault, delivered
from threadsift.sources.formats.tables.values import YES, count_in, words_in
from threadsift.sources.parsing.dates import plain_date
from threadsift.sources.parsing.fields import Record, at, is_private, nodes_of, person, records_at, text_at
from threadsift.sources.reading import NotAnExportError, Origin, Skip, Standing, Tally

Item = tuple[int, Record | Thread]
"""With its line. Threads, which a tracker's own reader made, only keep their place."""

_MOST_KEYS = 2000
_DEEPEST_REPLY = 100
_UNREAD = "[{…}]"  # the cell of a list of objects with text in them
_COLUMNS = "fields", "customFields", "custom_fields", "properties", "attributes"
_WHAT_NAMES_IT = ["login", "username", "name", "displayName", "fullName", "title", "label", "text", "value", "rendered"]
_WHAT_NAMES_IT += ["raw", "totalCount", "total_count", "count", "$type", "type", "id"]
_POSTS = re.compile(r"messages|posts|discussion|thread|comments?_(?:data|list|tree)|\w*(?:_c|C)omments")
_IN_A_POST = {
    **dict.fromkeys((Field.BODY, Field.TEXT, Field.COMMENT, Field.REPLY), "text"),
    **dict.fromkeys((Field.AUTHOR, Field.COMMENT_AUTHOR, Field.NAME), "author"),
    **dict.fromkeys((Field.CREATED, Field.COMMENT_DATE), "date"),
    **dict.fromkeys((Field.VOTES, Field.SCORE, Field.COMMENT_VOTES), "votes"),
    Field.URL: "url",
    Field.ASSOCIATION: "association",
    Field.IS_BOT: "bot",
}


@dataclass(slots=True)
class _Flat:
    record: Record
    cells: dict[str, str]
    comments: list[Post] | None  # None if it has no list of them


def read_records(items: Iterator[Item], origin: Origin) -> Iterator[Thread]:
    for line, item in items:
        if not isinstance(item, Thread):
            rest = chain([(line, item)], items)
            yield from before_any_fault(rest, lambda items, guard: _threads(items, guard, origin))
            return
        yield item


def _threads(items: Iterator[Item], guard: Guard, origin: Origin) -> Iterator[Thread]:
    flats = ((line, item if isinstance(item, Thread) else _flat(item, origin.run.tally)) for line, item in items)
    first = list(islice(flats, SAMPLE_ROWS))
    sample = [flat for _, flat in first if isinstance(flat, _Flat)]
    header = dict.fromkeys(key for flat in sample for key in flat.cells)

    def laid_out(line: int, flats: list[_Flat]) -> Layout:
        rows = [[flat.cells.get(key, "") for key in header] for flat in flats]
        try:
            return layout_of(list(header), rows, origin, has_comments=any(f.comments is not None for f in flats))
        except NotAnExportError as error:
            raise NotAnExportError(str(error).replace(origin.name, f"{origin.name}, line {line}", 1)) from None

    def rows(layout: Layout) -> Iterator[tuple[int, Row | Thread]]:
        for line, flat in chain(first, flats):
            if isinstance(flat, Thread):
                yield line, flat
                continue
            new = [key for key in flat.cells if key not in header and field_of(key)]
            if new and len(header) < _MOST_KEYS:
                header.update(dict.fromkeys(new))
                layout = laid_out(line, [*sample, flat])
            row = Row([flat.cells.get(key, "") for key in layout.header], layout, flat.comments or ())
            if not row.has_text and any(map(_is_prose, flat.cells.values())):
                origin.warn("some records have their text under another key than the rest. Name it with --column.")
            yield line, row

    if not header and sample[0].record:
        raise _unknown_shape(sample[0].record, origin)
    layout = laid_out(first[0][0], sample)
    if len(first) == 1 and not sample[0].comments:
        _check_lone_object(sample[0], layout, origin)
    yield from delivered(guard(joined(rows(layout), origin)), layout, origin)


def _check_lone_object(flat: _Flat, layout: Layout, origin: Origin) -> None:
    """A file's only object may be a thread, or a wrapper of an unknown shape, whose content would be lost."""
    members = {key: value for key, value in _members(flat.record) if value and isinstance(value, list | dict)}
    parts = [value for key, value in members.items() if not field_of(key)]
    holds_more = _UNREAD in flat.cells.values() or any(_has_prose_below(part, 2) for part in parts)
    is_tracked, has_body = not {Field.STATUS, Field.VOTES}.isdisjoint(layout.columns), Field.BODY in layout.columns
    holds_columns = len(members) == len(flat.record) > 1 and all(isinstance(each, list) for each in members.values())
    is_a_wrapper = (holds_more and not has_body) if is_tracked else holds_more or (parts and not has_body)
    is_a_guess = not is_tracked and origin.standing[-1] is Standing.GUESSED
    if is_a_guess or holds_columns or (is_a_wrapper and not origin.run.hints.named_columns):
        raise _unknown_shape(flat.record, origin)
    if not is_tracked:
        origin.standing.append(Standing.GUESSED)  # it may be a manifest


def _unknown_shape(record: Record, origin: Origin) -> NotAnExportError:
    return NotAnExportError(
        f"{origin.name} has a shape that threadsift does not know, with the keys {listed(list(record))}. "
        "Give it a list of records, or name the text with --column body=NAME"
    )


def _has_prose_below(value: Any, depth: int) -> bool:
    """At that depth or deeper, where no column would come of it."""
    if not isinstance(value, list | dict):
        return depth <= 0 and _is_prose(value)
    inner = value.values() if isinstance(value, dict) else value
    return depth > -_DEEPEST_REPLY and any(_has_prose_below(each, depth - 1) for each in inner)


def _flat(record: Record, tally: Tally) -> _Flat:
    flat = _Flat(record, {}, None)
    wordy = [key for key, value in record.items() if isinstance(value, dict) and any(map(_is_prose, value.values()))]
    for key, value in _members(record):
        if _is_plain(value):
            flat.cells[key] = str(value).strip() or flat.cells.get(key, "")
        elif wordy[1:] and key in wordy and not field_of(key):  # records by their names, and not one record's parts
            flat.cells[key] = _UNREAD
        elif (posts := _posts_in(key, value)) is not None:
            is_secret = field_of(key) is Field.PRIVATE_NOTE and tally.withholds(Skip.PRIVATE, len(posts))
            flat.comments = [*(flat.comments or ()), *(() if is_secret else _posts(posts, tally))]
        elif isinstance(value, dict) and value and not field_of(key):
            flat.cells |= {f"{key}.{name}": _cell(inner) for name, inner in value.items() if _is_plain(inner)}
        elif key == "pull_request" and value and isinstance(value, dict):
            flat.cells[key] = "true"
        elif not field_of(key) and any(_is_prose(text) for each in records_at(value)[:5] for text in each.values()):
            flat.cells[key] = _UNREAD
        elif key not in flat.cells or value:
            flat.cells[key] = _cell(value)
    if at(record, "status", "is_closed") or at(record, "state", "type") in ("completed", "canceled"):
        flat.cells["status category"] = "done"  # Redmine and Linear say so, whatever a team calls the status
    return flat


def _members(record: Record) -> Iterator[tuple[str, Any]]:
    """Azure DevOps and Airtable keep a record's columns in an object, and YouTrack and Redmine in a list."""
    for key, value in record.items():
        if key not in _COLUMNS:
            yield key, value
        elif isinstance(value, dict):
            yield from value.items()
        else:
            yield from ((name, each.get("value")) for each in records_at(value) if (name := text_at(each, "name")))


def _is_prose(value: Any) -> bool:
    return isinstance(value, str) and words_in(value) >= 5


def _is_plain(value: Any) -> bool:
    return type(value) in (str, int, float, bool)


def _cell(value: Any, depth: int = 0) -> str:
    if _is_plain(value):
        return str(value).strip()
    if depth > 3 or not value:
        return ""
    if isinstance(value, list) or at(value, "nodes"):
        return ", ".join(filter(None, (_cell(item, depth + 1) for item in nodes_of(value))))
    return _cell(next((value[key] for key in _WHAT_NAMES_IT if value.get(key)), None), depth + 1)


def _posts_in(key: str, value: Any) -> list[Any] | None:
    if not isinstance(value, list | dict):
        return None
    if not (field_of(key) in (Field.COMMENT, Field.REPLY, Field.PRIVATE_NOTE) or _POSTS.fullmatch(key)):
        return None
    if isinstance(value, list):
        return value
    items = nodes_of(value) or next((inner for inner in value.values() if isinstance(inner, list)), None)
    return items if items is not None else [value] if any(map(_part_of, value)) and "count" not in value else None


def _posts(items: list[Any], tally: Tally, depth: int = 0) -> Iterator[Post]:
    """Replies come after what they answer."""
    for item in items:
        comment: Record = item if isinstance(item, dict) else {"body": item}
        if _is_private(comment) and tally.withholds(Skip.PRIVATE):
            continue
        if post := post_of(comment, tally):
            yield post
        for key, value in comment.items() if depth < _DEEPEST_REPLY else ():
            yield from _posts(_posts_in("replies" if key == "children" else key, value) or [], tally, depth + 1)


def _is_private(comment: Record) -> bool:
    return is_private(comment) or any(_marks_as_private(field_of(key), value) for key, value in comment.items())


def _marks_as_private(field: Field | None, value: Any) -> bool:
    if field is Field.PRIVATE_NOTE:  # or else it is a text, which is not read
        return _cell(value).lower() in YES
    if field in (Field.TYPE, Field.KIND):
        return is_secret(_cell(value))
    return field in (Field.PRIVATE, Field.PUBLIC, Field.ACCESS) and marks_as_private(field, _cell(value))


def post_of(comment: Record, tally: Tally) -> Post | None:
    parts: dict[str, str] = {}
    for _, part, key in sorted((*found, key) for key in comment if (found := _part_of(key))):
        if (part != "text" or isinstance(comment[key], str)) and (cell := _cell(comment[key])):
            parts.setdefault(part, cell)
    if "text" not in parts and not any((_part_of(key) or (0, ""))[1] == "text" for key in comment):
        unnamed = (value for key, value in comment.items() if isinstance(value, str) and not field_of(key))
        longest = max((text for text in unnamed if words_in(text) > 1), key=len, default="")
        parts["text"] = text_at(comment, "value") or longest
    if comment.get("deleted") in (True, "true") or parts.get("text") in ("[deleted]", "[removed]"):
        tally.skip(Skip.DELETED)
    elif comment.get("system") is True or not parts.get("text"):
        tally.skip(Skip.SYSTEM_NOTE if comment.get("system") or comment.get("details") else Skip.EMPTY)
    else:
        return Post(
            body=text_of(parts["text"]),
            author=person(parts.get("author")),
            author_association=parts.get("association"),
            is_bot=parts["bot"].lower() == "true" if "bot" in parts else None,
            created_at=plain_date(parts.get("date", "")),
            url=parts["url"] if parts.get("url", "").startswith("http") else None,
            reactions=count_in(parts.get("votes")),
        )
    return None


@lru_cache(maxsize=4096)
def _part_of(key: str) -> tuple[tuple[int, int], str] | None:
    """How good a key is, and for which part of a comment."""
    field, rank = meaning_of(key) or (Field.OTHER, 0)
    return ((list(_IN_A_POST).index(field), rank), _IN_A_POST[field]) if field in _IN_A_POST else None

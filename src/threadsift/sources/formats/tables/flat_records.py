"""JSON records of no tracker that we know, read as the rows of a table: Redmine's, Linear's, a review scraper's."""

from dataclasses import replace
from typing import Any

from threadsift.core.labels import Kind
from threadsift.core.records import RecordError
from threadsift.core.threads import Post, Thread
from threadsift.sources.formats.tables.columns import layout_of
from threadsift.sources.formats.tables.names import Field, field_of, names_text
from threadsift.sources.formats.tables.rows import Row
from threadsift.sources.parsing.dates import USUAL_ORDERS
from threadsift.sources.parsing.fields import Record, at, date_at, is_private, names, nodes_of, text_at
from threadsift.sources.parsing.words import folded
from threadsift.sources.reading import Hints, Origin, Skip

_COMMENT_LISTS = ("comments", "journals", "replies", "notes", "conversations")
_COMMENT_DATES = ("created_at", "created_on", "createdAt", "created", "date")
_COMMENT_TEXTS = ("body_text", "body", "text", "notes", "content", "message", "comment")


def has_foreign_text(record: Record, hints: Hints) -> bool:
    """Whether its text stands under other keys than "title" and "body"."""
    if hints.names_columns and {folded(hints.title_column or ""), folded(hints.body_column or "")} & set(
        map(folded, record)
    ):
        return True
    if "rating" in record and "body" in record and {"comments", "sentences", "markup"}.isdisjoint(record):
        return True  # a review, whose other fields have a store's names
    if "body" in record or "sentences" in record or not {"body", "bodytext"}.isdisjoint(map(folded, record)):
        return False
    members = _flattened(record)
    return any(
        folded(key) != "title" and names_text(key)
        for key, value in members.items()
        if not isinstance(value, dict | list)
    )


def flat_thread(record: Record, origin: Origin) -> Thread | None:
    listed = next(filter(None, (_comments_in(record.get(key)) for key in _COMMENT_LISTS)), [])
    cells = {key: _cell(value) for key, value in _flattened(record).items() if not (listed and key in _COMMENT_LISTS)}
    for key, value in record.items():
        if type(value) in (int, float) and key in _COMMENT_LISTS:
            cells.pop(key, None)
        if isinstance(value, list | dict) and value and (field_of(key) or [None])[0] in (Field.TITLE, Field.BODY):
            raise RecordError(f'"{key}" must be text')
    if at(record, "status", "is_closed") or at(record, "state", "type") in ("completed", "canceled"):
        cells["status category"] = "done"  # Redmine and Linear say so, whatever a team calls the status
    row, order = list(cells.values()), origin.run.hints.date_order
    # One record cannot show what a column holds, so only names count.
    thread = Row(row, layout_of(list(cells), [], origin)).thread(origin.run.tally, [order] if order else USUAL_ORDERS)
    if thread and record.get("kind") in list(Kind):
        thread = replace(thread, kind=Kind(record["kind"]))
    if not thread or not listed:
        return thread
    comments = []
    for comment in listed:
        body = next(filter(None, (text_at(comment, key) for key in _COMMENT_TEXTS)), None)
        if is_private(comment):
            origin.run.tally.skip(Skip.PRIVATE)
        elif not body:
            origin.run.tally.skip(Skip.SYSTEM_NOTE)
        else:
            written = next(filter(None, (date_at(comment, key) for key in _COMMENT_DATES)), None)
            comments.append(
                Post(body=body, author=_cell(comment.get("author") or comment.get("user")) or None, created_at=written)
            )
    return replace(thread, comments=tuple(comments))


def _comments_in(value: Any) -> list[Record]:
    items = nodes_of(value)
    if not isinstance(items, list):
        return []
    return [{"body": item} if isinstance(item, str) else item for item in items if isinstance(item, str | dict)]


def _flattened(record: Record) -> Record:
    """Azure DevOps and Airtable keep a record's columns under "fields"."""
    return record | record["fields"] if isinstance(record.get("fields"), dict) else record


def _cell(value: Any) -> str:
    if isinstance(value, list) or at(value, "nodes"):
        return ", ".join(names(at(value, "nodes") or value))
    if isinstance(value, dict):
        return next(filter(None, (text_at(value, key) for key in ("name", "displayName", "login", "username"))), "")
    return "" if value is None else str(value).strip()

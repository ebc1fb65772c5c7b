"""Reads the fields of trackers' records, where anything may be null or absent."""

import hashlib
import json
import re
from typing import Any

from threadsift.core.people import without_address
from threadsift.sources.parsing.dates import iso_date

Record = dict[str, Any]

_MARKS_OF_PRIVACY = "private", "is_private", "private_notes", "internal", "confidential"
_NOBODY = {"", "[deleted]", "[removed]", "anonymous", "anonym", "anonyme", "anónimo", "a google user"}
_ISSUE_URL = re.compile(
    r"https?://[^/]+/(?:(?:api/v3/)?repos/)?(?P<project>[^/]+/[^?#]+?)(?:/-)?"
    r"/(?P<kind>issues|discussions|work_items|pulls?|merge_requests)/(?P<number>\d+)/?(?:[?#].*)?"
)


def at(record: Any, *path: str) -> Any:
    for key in path:
        if not isinstance(record, dict):
            return None
        record = record.get(key)
    return record


def text_at(record: Any, *path: str) -> str | None:
    """Text that is not empty, or a whole number as text."""
    value = at(record, *path)
    if value is None or type(value) is str:
        return value or None
    if type(value) is float and value.is_integer():
        value = int(value)  # data frames write 3 as 3.0
    return str(value) if type(value) is int else None


def count_at(record: Any, *path: str) -> int | None:
    value = at(record, *path)
    if isinstance(value, str):
        return int(value) if re.fullmatch(r"\s*[0-9]{1,18}\s*", value) else None
    is_whole = type(value) is int or (type(value) is float and value.is_integer())
    return int(value) if is_whole and abs(value) < 10**18 else None


def date_at(record: Any, *path: str) -> str | None:
    value = at(record, *path)
    return iso_date(str(value)) if value else None


def records_at(record: Any, *path: str) -> list[Record]:
    value = at(record, *path)
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def names(*values: Any) -> tuple[str, ...]:
    """Labels, each once, from texts, objects with a name, and lists of either."""
    flat = [item for value in values for item in (value if isinstance(value, list) else [value])]
    found = (
        text_at(item, "name") or text_at(item, "title") if isinstance(item, dict) else text_at(item) for item in flat
    )
    return tuple(dict.fromkeys(name.strip() for name in found if name and name.strip()))


def person(name: str | None) -> str | None:
    """An author, with no e-mail address. None for a name that many people share."""
    name = (name or "").strip()[:200]
    return None if name.lower() in _NOBODY else without_address(name) if "@" in name else name


def nodes_of(connection: Any) -> Any:
    """The items of a GraphQL connection. Anything but an object stays as it is."""
    if not isinstance(connection, dict):
        return connection
    return records_at(connection, "nodes") or [
        edge["node"] for edge in records_at(connection, "edges") if edge.get("node")
    ]


def is_private(comment: Record) -> bool:
    """By the marks that trackers and help desks use, which their exports and users' scripts pass on."""
    is_restricted = "visibility" in comment and bool(text_at(comment, "visibility", "type"))
    is_not_public = comment.get("public") is False or comment.get("jsdPublic") is False
    return is_restricted or is_not_public or any(map(comment.get, _MARKS_OF_PRIVACY))


def issue_address(url: str | None) -> re.Match[str] | None:
    """The `project`, `kind` and `number` in the URL of an issue on GitHub or GitLab."""
    return _ISSUE_URL.fullmatch(url) if url else None


def stable_id(*facts: Any) -> str:
    """An id for a thread that has none, which stays the same when the rows around it change."""
    return hashlib.sha256(json.dumps(facts).encode()).hexdigest()[:12]

"""Threads from JSON records: our own format, or what `gh` prints."""

import hashlib
import io
import json
from collections.abc import Iterator
from typing import Any

from threadsift.errors import SourceError
from threadsift.records import RecordError, from_record
from threadsift.sources import gh
from threadsift.sources.json_values import json_values
from threadsift.threads import Thread

_KNOWN_KEYS = {"id", "title", "body", "comments", *gh.FIELDS}
# Other trackers' JSON keeps its text under these. Ignoring them would judge each thread on its title or on nothing.
_OTHER_TEXT_KEYS = {"description", "fields", "text", "content", "issue", "issues", "post_stream"}


def read_json_threads(stream: io.BufferedIOBase, encoding: str, name: str) -> Iterator[Thread]:
    for count, (line, value) in enumerate(json_values(stream, encoding, name), start=1):
        try:
            yield _thread(value)
        except RecordError as error:
            raise SourceError(f"{name}, line {line} (record {count}): {error}.") from None


def _thread(value: Any) -> Thread:
    if not isinstance(value, dict):
        raise RecordError('each thread must be a JSON object, such as {"id": "1", "title": "..."}')
    record = _with_plain_keys(value)
    if isinstance(record.get("comments"), list):
        record["comments"] = [_with_plain_keys(c) if isinstance(c, dict) else c for c in record["comments"]]
    if "node_id" in record and isinstance(record.get("comments"), int):
        raise RecordError("this comes from GitHub's REST API. Export with `gh issue list --json` instead")
    if not _KNOWN_KEYS & record.keys():
        raise RecordError(f'a thread has "title" and "body", but the keys here are: {", ".join(list(value)[:8])}')
    record = gh.translate(record)
    if record.get("id") in (None, ""):
        record["id"] = hashlib.sha256(json.dumps([record.get("title"), record.get("body")]).encode()).hexdigest()[:8]
    return from_record(record)


def _with_plain_keys(record: dict[str, Any]) -> dict[str, Any]:
    """Keys in lower case. One that was so already wins over another spelling."""
    plain = {key.strip().lower(): value for key, value in record.items()} | {
        k: v for k, v in record.items() if k.islower()
    }
    if "body" not in plain and (others := sorted(key for key in _OTHER_TEXT_KEYS if plain.get(key))):
        raise RecordError(f'it has "{others[0]}" but no "body". Put the text under "body"')
    return plain

"""Tells which tracker, chat or board wrote a JSON record, and has it translated."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from threadsift.core.errors import SourceError
from threadsift.core.records import RecordError
from threadsift.core.threads import Thread
from threadsift.sources.formats import boards
from threadsift.sources.formats.chats import discord, slack, telegram
from threadsift.sources.formats.json_cursor import Cursor
from threadsift.sources.formats.json_records import Found, Wrapper, json_records
from threadsift.sources.formats.own_format import is_own
from threadsift.sources.formats.tables.flat_records import Item, read_records
from threadsift.sources.parsing.decoding import Text
from threadsift.sources.parsing.fields import Record, at, is_private, text_at
from threadsift.sources.reading import NotAnExportError, Origin, Skip
from threadsift.sources.trackers import registry

_KEYS_OF_A_REFUSAL = {"message", "documentation_url", "status", "error", "errors", "errorMessages", "error_type"}
_KEYS_OF_A_REFUSAL |= {"code", "documentation", "data", "ok", "warningMessages"}
# A backup also has milestones, releases, repositories, labels, people, gists and advisories.
_KEYS_OF_NO_THREAD = {"open_issues", "tag_name", "stargazers_count", "diff_hunk", "followers_url", "text_color"}
_KEYS_OF_NO_THREAD |= {"git_pull_url", "ghsa_id"}
_ADDRESS_OF_NO_THREAD = re.compile(r"/(?:labels/[^/]+|milestones?/\d+|hooks/\d+)$")


class _NoObjectError(RecordError):
    pass


def read_json_threads(text: Text, origin: Origin) -> Iterator[Thread]:
    return record_threads(json_records(Cursor(text.chunks, origin)), origin)


def record_threads(records: Iterable[Found], origin: Origin, unit: str = "line") -> Iterator[Thread]:
    return read_records(_items(records, origin, unit), origin)


def threads_alone(found: Found, origin: Origin) -> list[Thread]:
    """Of one record, with no others to tell its columns by. A fault in it is left to the caller."""
    line, record, wrapper = found
    return list(read_records(((line, item) for item in translated(record, wrapper, origin)), origin))


def _items(records: Iterable[Found], origin: Origin, unit: str) -> Iterator[Item]:
    for count, (line, value, wrapper) in enumerate(records, start=1):
        found: list[Record | Thread] = []
        try:
            with origin.translating(line, unit):
                found = translated(value, wrapper, origin)
        except RecordError as error:
            message = f"{origin.name}, {unit} {line}{f' (record {count})' if count != line else ''}: {error}."
            raise (NotAnExportError if count == 1 and type(error) is _NoObjectError else SourceError)(message) from None
        yield from ((line, item) for item in found)


def translated(record: Any, wrapper: Wrapper, origin: Origin) -> list[Record | Thread]:
    """Threads, or records to be read as rows. Nothing for one that is left out, or kept to be joined to others."""
    if not isinstance(record, dict):
        raise _NoObjectError('each thread must be a JSON object, such as {"id": "1", "title": "..."}')
    run, tally = origin.run, origin.run.tally
    if (
        registry.collect(record, run)
        or slack.collect(record, origin)
        or discord.collect(record, wrapper.members, origin)
        or telegram.collect(record, wrapper.members, origin, is_one_of_many=wrapper.depth > 0)
    ):
        return []
    record = registry.unwrapped(record)
    if _is_no_thread(record):
        tally.skip(Skip.OTHER_RECORD)
        return []
    if (flat := boards.flat_records(record, run)) is not None:
        return list(flat)
    if service := registry.service_that_wrote(record):
        thread = service.thread_of(record, tally)
    elif not is_own(record, run.hints):
        _check_for_a_refusal(record)
        return [record]
    elif is_private(record) and tally.withholds(Skip.PRIVATE_THREAD):
        thread = None
    else:
        thread = registry.own_thread(record, tally)
    return [thread] if thread else []


def _is_no_thread(record: Record) -> bool:
    is_label = "color" in record and "name" in record and len(record) < 9 and "status" not in record
    address = "" if "body" in record else text_at(record, "web_url") or text_at(record, "url") or ""
    return is_label or not _KEYS_OF_NO_THREAD.isdisjoint(record) or bool(_ADDRESS_OF_NO_THREAD.search(address))


def _check_for_a_refusal(record: Record) -> None:
    if record.keys() <= _KEYS_OF_A_REFUSAL and (len(record) > 1 or "errors" in record) and not at(record, "data"):
        said = record.get("message") or record.get("errorMessages") or record.get("errors") or record.get("error")
        if said and record.keys() != {"message", "status"}:
            raise RecordError(f"this is a server's refusal, not an export ({said!s:.200}). Fetch it again")

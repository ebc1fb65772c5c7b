"""Tells which tracker wrote a JSON record, and has it translated."""

from collections.abc import Iterator
from typing import Any

from threadsift.core.errors import SourceError
from threadsift.core.records import RecordError
from threadsift.core.threads import Thread
from threadsift.sources.formats import slack
from threadsift.sources.formats.json_cursor import Cursor
from threadsift.sources.formats.json_records import json_records
from threadsift.sources.formats.reviews import flat_review
from threadsift.sources.formats.tables.flat_records import flat_thread, has_foreign_text
from threadsift.sources.parsing.decoding import Text
from threadsift.sources.parsing.fields import Record, at, records_at
from threadsift.sources.reading import NotAnExportError, Origin, Skip
from threadsift.sources.trackers.discourse import export as discourse
from threadsift.sources.trackers.github import events, graphql
from threadsift.sources.trackers.gitlab import export as gitlab
from threadsift.sources.trackers.registry import service_that_wrote

_KEYS_OF_A_REFUSAL = {"message", "documentation_url", "status", "error", "errors", "errorMessages", "error_type"}
_KEYS_OF_A_REFUSAL |= {"code", "documentation", "data", "ok", "warningMessages"}


class _UnknownRecordError(RecordError):
    pass


def read_json_threads(text: Text, origin: Origin) -> Iterator[Thread]:
    for count, (line, value) in enumerate(json_records(Cursor(text.chunks, origin)), start=1):
        thread = None
        try:
            with origin.translating(line):
                thread = record_thread(value, origin)
        except RecordError as error:
            is_foreign = count == 1 and isinstance(error, _UnknownRecordError)
            message = f"{origin.name}, line {line} (record {count}): {error}."
            raise (NotAnExportError if is_foreign else SourceError)(message) from None
        if thread:
            yield thread


def record_thread(record: Any, origin: Origin) -> Thread | None:
    """None for a record that is left out, or kept to be joined to others."""
    run, tally = origin.run, origin.run.tally
    if not isinstance(record, dict):
        raise _UnknownRecordError('each thread must be a JSON object, such as {"id": "1", "title": "..."}')
    if events.is_event(record):
        run.collector(events.Webhooks).add(record, tally)
    elif events.is_loose_comment(record):
        run.collector(events.LooseComments).add(record)
    elif discourse.is_further_page(record):
        for topic, number, post in discourse.further_posts(record, tally):
            run.collector(events.LooseComments).add_post((None, topic), number, post)
    elif slack.is_slack(record, origin):
        run.collector(slack.Slack).add(record, origin)
    elif gitlab.is_note(record):
        tally.skip(Skip.STRAY_COMMENT)
    elif "title" not in record and isinstance(inner := record.get("issue") or record.get("discussion"), dict):
        return record_thread(
            inner | ({"comments": record["comments"]} if records_at(record, "comments") else {}), origin
        )
    elif "body" not in record and at(content := record.get("content"), "title"):  # an item of a GitHub project
        return record_thread({"__typename": at(content, "type")} | record["content"], origin)
    elif review := flat_review(record):
        return flat_thread(review, origin)
    elif service := service_that_wrote(record):
        return service.thread_of(record, tally)
    else:
        return _plain_thread(record, origin)
    return None


def _plain_thread(record: Record, origin: Origin) -> Thread | None:
    if record.keys() <= _KEYS_OF_A_REFUSAL and (len(record) > 1 or "errors" in record) and not at(record, "data"):
        said = record.get("message") or record.get("errorMessages") or record.get("errors") or record.get("error")
        if said and record.keys() != {"message", "status"}:
            raise RecordError(f"this is a server's refusal, not an export ({said!s:.200}). Fetch it again")
    if has_foreign_text(record, origin.run.hints):
        return flat_thread(record, origin)
    if not graphql.has_known_keys(record):
        raise _UnknownRecordError(
            f'a thread has "title" and "body", but the keys here are: {", ".join(list(record)[:12])}. '
            "Name the keys that hold its text with --title-column and --body-column"
        )
    return graphql.node_thread(record, origin.run.tally)

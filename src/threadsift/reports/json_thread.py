"""One thread as JSON: its brief, and every sentence with its labels."""

from collections.abc import Collection
from dataclasses import fields
from typing import Any

from threadsift.digest import Entry, Member, Team, brief_of, demand_of, outcome_of, sentence_labels
from threadsift.digest.cards.sentences import has_one_of
from threadsift.reports.json_digest import quote_record, stated_record
from threadsift.reports.untrusted import web_url


def thread_record(entry: Entry, only: Collection[str] = (), *, brief_only: bool = False) -> dict[str, Any]:
    thread, brief, demand = entry.thread, brief_of(entry), demand_of([Member.of(entry)], Team())
    sections: dict[str, Any] = {section.name: [] for section in fields(brief)}
    for section, quote in brief.quotes():
        if has_one_of(only, entry, quote.line):
            sections[section].append(quote_record(quote))
    record = {
        "project": thread.project,
        "id": thread.id,
        "url": web_url(thread.url),
        "title": thread.title,
        "kind": entry.kind,
        "score": round(entry.score(entry.kind), 4),
        "abstained": thread.abstained,
        "is_closed": thread.is_closed,
        "outcome": outcome_of(entry),
        "stated": stated_record(entry),
        "people": demand.people,
        "reactions": thread.reactions,
        "comments": len(thread.comments),
        "brief": sections | {"status": next(iter(sections["status"]), None)},
    }
    if brief_only:
        return record
    sentences = [
        {"part": line.part, "start": line.start, "end": line.end, "text": line.text}
        | {"author": entry.post(line.part).author, "labels": sentence_labels(entry, line)}
        for line in entry.lines
        if has_one_of(only, entry, line)
    ]
    return record | {"sentences": sentences}

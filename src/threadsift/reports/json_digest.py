"""The digest as one JSON document, with texts as they were written and every quote's offsets."""

import json
from collections import Counter
from dataclasses import asdict, fields
from typing import Any

from threadsift.digest import Digest, Entry, Member, Quote, Request
from threadsift.digest.cards.outcome import stated_outcome
from threadsift.digest.trends import newest_dates
from threadsift.reports import wording
from threadsift.reports.categories import NAMES, categories
from threadsift.reports.formats import Report
from threadsift.reports.json_overview import Overview
from threadsift.reports.untrusted import UNSAFE, web_url

FORMAT_VERSION = 2
_VOICES_WITH_TOP = 3


def render(digest: Digest) -> Report:
    counts, overview, top = Counter(categories(digest).values()), Overview(digest), digest.filters.top
    newest_post, newest_thread = newest_dates(digest.entries)
    unjudged = [_titled(entry) | {"reason": why} for why, own in digest.abstained.items() for entry in own]
    document = {
        "format_version": FORMAT_VERSION,
        "partial": digest.is_partial,
        "gaps": digest.gaps,
        "votes_as_of": digest.votes_as_of and digest.votes_as_of.isoformat(),
        "summary": {
            "threads": len(digest.entries),
            "sources": wording.sources(digest),
            "newest_post": newest_post and newest_post.isoformat(),
            "newest_thread": newest_thread and newest_thread.isoformat(),
            "kinds": {name: counts[name] for name in NAMES},
            "repeats": digest.repeats,
            "lacking": dict(digest.lacking),
            "filters": asdict(digest.filters),
            "filtered_out": digest.filtered_out,
        },
        **overview.records(),
        **{
            name: [_request(request, rank, overview, top) for rank, request in enumerate(requests, 1)]
            for name, requests in wording.lists(digest).items()
        },
        "doubtful": [_titled(entry) for entry in digest.doubted[:top]],
        "no_ask": [_titled(entry) for entry in digest.askless[:top]],
        "not_judged": unjudged[:top],
    }
    return Report("{\n" + ",\n".join(f'"{key}": {by_lines(value)}' for key, value in document.items()) + "\n}\n")


def compact(value: object) -> str:
    """Other scripts stay readable, while what could drive a terminal is escaped."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    return UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def by_lines(value: object) -> str:
    """A line for each item of a list, which suits grep and diff. Indenting would nearly double the size."""
    return "[\n" + ",\n".join(map(compact, value)) + "\n]" if value and isinstance(value, list) else compact(value)


def _request(request: Request, rank: int, overview: Overview, top: int | None) -> dict[str, Any]:
    demand, card = request.demand, request.card
    sections = [section.name for section in fields(card) if section.name != "status"]
    return {
        "rank": rank,
        "address": overview.address(request.lead),
        "title": request.title,
        "url": web_url(request.lead.url),
        "is_closed": request.is_closed,
        "outcome": request.outcome,
        "stated": stated_record(request.lead.entry) if request.lead.is_the_thread else None,
        "score": round(request.score, 4),
        "topic": request.topic,
        "theme": request.theme,
        "demand": {
            "weight": demand.weight,
            "people": demand.people,
            "reactions": demand.reactions,
            "threads": demand.threads,
            "participants": demand.participants,
            "latest": demand.latest and demand.latest.isoformat(),
            "voices": [quote_record(voice) for voice in demand.voices[: top and _VOICES_WITH_TOP]],
        },
        **{section: [quote_record(quote) for quote in getattr(card, section)] for section in sections},
        "status": card.status and quote_record(card.status),
        "members": [_member(member) | {"address": overview.address(member)} for member in request.members],
        "related": [
            _place(near.member.entry, near.member.url)
            | {"title": near.member.title, "similarity": round(near.similarity, 4)}
            for near in request.related
        ],
    }


def _member(member: Member) -> dict[str, Any]:
    thread = member.entry.thread
    return _place(member.entry, member.url) | {
        "title": member.title,
        "source": wording.source_name(member.entry),
        "origin": member.origin,
        "part": member.part,
        "author": member.post.author,
        "created_at": member.post.created_at,
        "reactions": member.post.reactions,
        "state": thread.state,
        "state_reason": thread.state_reason,
        "labels": thread.labels or [],
        "score": round(member.score, 4),
        "similarity": round(member.similarity, 4),
        "ask": member.ask and quote_record(member.ask),
        "called_duplicate": member.called_duplicate and quote_record(member.called_duplicate),
    }


def quote_record(quote: Quote) -> dict[str, Any]:
    return {
        "text": quote.text,
        **_place(quote.entry, quote.url),
        "part": quote.part,
        "start": quote.start,
        "end": quote.end,
        "author": quote.author,
        "created_at": quote.created_at,
        "votes": quote.votes,
        "items": [asdict(item) for item in quote.items],
        "code": quote.code and asdict(quote.code),
        "is_cut": quote.is_cut,
    }


def stated_record(entry: Entry) -> dict[str, str] | None:
    """The tracker's field that gives the outcome, if one does."""
    stated = stated_outcome(entry)
    return stated and {"field": stated.field, "value": stated.value}


def _titled(entry: Entry) -> dict[str, Any]:
    return _place(entry, entry.thread.url) | {"title": entry.thread.title}


def _place(entry: Entry, url: str | None) -> dict[str, Any]:
    return {"project": entry.thread.project, "id": entry.thread.id, "url": web_url(url)}

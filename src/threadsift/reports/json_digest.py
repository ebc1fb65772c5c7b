"""The digest as one JSON document, with texts as they were written and every quote's offsets."""

import json
from collections import Counter
from dataclasses import asdict, fields
from typing import Any

from threadsift.digest import Digest, Entry, Member, Quote, Request
from threadsift.reports import wording
from threadsift.reports.categories import NAMES, categories
from threadsift.reports.formats import Report
from threadsift.reports.untrusted import UNSAFE, web_url

_FORMAT_VERSION = 1


def render(digest: Digest) -> Report:
    counts = Counter(categories(digest).values())
    document = {
        "format_version": _FORMAT_VERSION,
        "summary": {
            "threads": len(digest.entries),
            "kinds": {name: counts[name] for name in NAMES},
            "repeats": digest.repeats,
            "lacking": dict(digest.lacking),
            "filters": asdict(digest.filters),
            "filtered_out": digest.filtered_out,
        },
        **{
            name: [_request(request, rank) for rank, request in enumerate(requests, 1)]
            for name, requests in wording.lists(digest).items()
        },
        "doubtful": [_titled(entry) for entry in digest.doubted],
        "no_ask": [_titled(entry) for entry in digest.askless],
        "not_judged": [_titled(entry) | {"reason": why} for why, own in digest.abstained.items() for entry in own],
    }
    # Other scripts stay readable, while what could drive a terminal is escaped.
    lines = json.dumps(document, ensure_ascii=False, indent=2).split("\n")
    return Report("".join(UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", line) + "\n" for line in lines))


def _request(request: Request, rank: int) -> dict[str, Any]:
    demand, card = request.demand, request.card
    sections = [section.name for section in fields(card) if section.name != "status"]
    return {
        "rank": rank,
        "title": request.title,
        "url": web_url(request.lead.url),
        "is_closed": request.is_closed,
        "outcome": request.outcome,
        "score": round(request.score, 4),
        "topic": request.topic,
        "theme": request.theme,
        "demand": {
            "people": demand.people,
            "reactions": demand.reactions,
            "threads": demand.threads,
            "participants": demand.participants,
            "latest": demand.latest and demand.latest.isoformat(),
            "voices": [_quote(voice) for voice in demand.voices],
        },
        **{section: [_quote(quote) for quote in getattr(card, section)] for section in sections},
        "status": card.status and _quote(card.status),
        "members": [_member(member) for member in request.members],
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
        "ask": member.ask and _quote(member.ask),
        "called_duplicate": member.called_duplicate and _quote(member.called_duplicate),
    }


def _quote(quote: Quote) -> dict[str, Any]:
    return {
        "text": quote.text,
        **_place(quote.entry, quote.url),
        "part": quote.part,
        "start": quote.start,
        "end": quote.end,
        "author": quote.author,
        "created_at": quote.created_at,
        "items": [asdict(item) for item in quote.items],
        "code": quote.code and asdict(quote.code),
        "is_cut": quote.is_cut,
    }


def _titled(entry: Entry) -> dict[str, Any]:
    return _place(entry, entry.thread.url) | {"title": entry.thread.title}


def _place(entry: Entry, url: str | None) -> dict[str, Any]:
    return {"project": entry.thread.project, "id": entry.thread.id, "url": web_url(url)}

"""The digest as CSV for Excel: a row for each request and each place where it was asked for."""

import csv
import io
import re
from collections.abc import Iterable, Iterator

from threadsift.digest import Digest, Member, Quote, Request, address_of
from threadsift.reports import overview, wording
from threadsift.reports.formats import Report
from threadsift.reports.untrusted import inert, inert_lines, shortened, web_url

_Value = str | float | None

_SECTIONS = {
    "ask": ("asks", "opening"),
    "why": ("reasons",),
    "status": ("status",),
    "today": ("today",),
    "examples": ("examples",),
    "workarounds": ("workarounds",),
    "offers": ("offers",),
}
COLUMNS = [
    *["list", "rank", "request", "state", "people_asking", "reactions", "threads", "participants", "last_asked"],
    *["ask", "why", "status", "status_date", "today", "examples", "workarounds", "offers", "related"],
    *["is_lead", "project", "thread", "thread_title", "url", "found_in", "author", "created", "thread_state"],
    *["thread_reactions", "labels", "score", "similarity"],
    *(f"{name}_url" for name in _SECTIONS),
    *["theme", "topic", "outcome", "demand", "theme_trend", "topic_trend", "change", "source", "address"],
]

_BYTE_ORDER_MARK = "\ufeff"  # without it, Excel reads the file in the system's code page
_LONGEST_CELL = 32_767  # Excel's limit, in UTF-16 units
_SIGN = "[=+\\-@＝＋－＠]"
_FORMULA = re.compile(rf"[\s\ufeff\u200b]*{_SIGN}")
# Where the list separator is a semicolon, Excel starts a cell after each one, and after each line break.
_INNER_FORMULA = re.compile(rf'(?<=[;\n])(?="*{_SIGN})')
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec|march|april|june|july)"
_CONVERTED = re.compile(rf"\d[\d.,:/ %-]*(?:e[+-]?\d+)?|{_MONTH}[ /-]?\d+|\d+[ /-]?{_MONTH}", re.IGNORECASE)
_UNHARMED = re.compile(r"0|[1-9]\d{0,10}|\d{4}-\d\d-\d\d")


def render(digest: Digest) -> Report:
    text = io.StringIO()
    writer = csv.DictWriter(text, COLUMNS + ["partial"] * digest.is_partial)
    writer.writeheader()
    writer.writerows({column: cell(value) for column, value in row.items()} for row in _rows(digest))
    unlisted = [f"{cause} ({len(entries):,})" for cause, entries in wording.unlisted(digest)]
    return Report(_BYTE_ORDER_MARK + text.getvalue(), f"In no row: {'; '.join(unlisted)}." if unlisted else None)


def cell(value: _Value) -> _Value:
    """Text that a spreadsheet would run, or turn into a date or another number, gets an apostrophe."""
    if not isinstance(value, str):
        return value
    text = _INNER_FORMULA.sub(" ", "\n".join(inert_lines(value)))
    if _FORMULA.match(text) or (_CONVERTED.fullmatch(text) and not _UNHARMED.fullmatch(text)):
        text = f"'{text}"
    return text if len(text.encode("utf-16-le")) <= 2 * _LONGEST_CELL else shortened(text, _LONGEST_CELL // 2)


def _rows(digest: Digest) -> Iterator[dict[str, _Value]]:
    rising = {(rise.level, rise.name) for rise in digest.trends.rising} if digest.trends else set()
    blocks = overview.changed(digest.changes) if digest.changes else []
    changes = {item.member: block.heading.lower() for block in blocks for item in block.items}
    with_project = digest.has_several_projects
    for name, requests in wording.lists(digest).items():
        for rank, request in enumerate(requests, 1):
            shared = {"list": name, "rank": rank, **_request(request), "change": changes.get(request.lead)}
            shared |= {
                f"{level}_trend": "rising" for level in ("theme", "topic") if (level, getattr(request, level)) in rising
            }
            shared |= {"partial": "partial"} if digest.is_partial else {}
            for member in request.members:
                address = address_of(member, with_project=with_project)
                yield shared | _member(member) | {"is_lead": int(member is request.lead), "address": address}


def _request(request: Request) -> dict[str, _Value]:
    demand, status = request.demand, request.card.status
    row: dict[str, _Value] = {
        "request": inert(request.title),
        "state": _state(request.is_closed, request.lead),
        "theme": request.theme,
        "topic": request.topic,
        "outcome": request.outcome,
        "demand": demand.weight,
        "people_asking": demand.people,
        "reactions": demand.reactions,
        "threads": demand.threads,
        "participants": demand.participants,
        "last_asked": demand.latest.date().isoformat() if demand.latest else None,
        "status_date": wording.day(status.created_at) if status else None,
        "related": _lines(f"{wording.reference(near.member.entry)} {near.member.title}" for near in request.related),
    }
    quotes = ([("asks", request.lead.ask)] if request.lead.ask else []) + request.card.quotes()
    for column, sections in _SECTIONS.items():
        own = [quote for section, quote in quotes if section in sections]
        row[column] = "\n".join(_quote(quote, with_author=column == "offers") for quote in own)
        row[f"{column}_url"] = _lines(dict.fromkeys(filter(None, (web_url(quote.url) for quote in own))))
    return row


def _member(member: Member) -> dict[str, _Value]:
    thread = member.entry.thread
    return {
        "project": thread.project,
        "source": wording.source_name(member.entry),
        "thread": thread.id,
        "thread_title": inert(thread.title or member.title),
        "url": web_url(member.url),
        "found_in": member.origin,
        "author": member.post.author,
        "created": wording.day(member.post.created_at),
        "thread_state": _state(thread.is_closed, member),
        "thread_reactions": member.post.reactions,
        "labels": ", ".join(thread.labels or ()),
        "score": round(member.score, 2),
        "similarity": round(member.similarity, 2),
    }


def _state(is_closed: bool | None, member: Member) -> str | None:
    if is_closed is None:
        return None
    return wording.closed_note(member.entry.thread.state_reason) if is_closed else "open"


def _quote(quote: Quote, *, with_author: bool) -> str:
    text = f"{quote.text} ({quote.author})" if with_author and quote.author else quote.text
    prose = _lines([text, *(f"• {item.text}" for item in quote.items)])
    return "\n".join(filter(None, [prose, quote.code.text if quote.code else None, "…" * quote.is_cut]))


def _lines(texts: Iterable[str]) -> str:
    return "\n".join(map(inert, texts))

"""What an agent can call. Each docstring is the description that the agent reads."""

from collections.abc import Callable, Sequence
from typing import Annotated, Any, Literal, TypeVar

from pydantic import Field

from threadsift.core.errors import ThreadsiftError
from threadsift.core.marks import Verb
from threadsift.digest import Filters, filtered
from threadsift.marking.desk import Desk
from threadsift.mcp.records import Record, Records
from threadsift.reports import overview as lists
from threadsift.reports import wording

_Item = TypeVar("_Item")
_Limit = Annotated[int, Field(ge=1, le=50)]
_Offset = Annotated[int, Field(ge=0, description="The `next_offset` of the last answer")]
_MOST_ITEMS = 5


def overview(desk: Desk) -> Record:
    """The themes with their share of demand, what is rising or new, and the bugs that hurt most people."""
    digest = desk.digest()
    records = Records(digest)
    return {
        "summary": " ".join([f"{wording.headline(digest)}.", *wording.caveats(digest)]),
        "themes": [{"name": a.name, "share": a.share, "demand": a.counts} for a in lists.themes(digest)],
        "lists": [
            {"list": heading, "total": len(items), "items": [records.item(item) for item in items[:_MOST_ITEMS]]}
            for heading, items in lists.highlights(digest)
        ],
        "likely_same": len(digest.likely + digest.long_shots),
    }


def search(desk: Desk, text: Annotated[str, Field(min_length=1, max_length=5000)], limit: _Limit = 5) -> Record:
    """Has this been asked before? The threads of any kind that are nearest in meaning, best first."""
    if not text.strip():
        raise ThreadsiftError("Give some words to search for.")
    digest = desk.digest()
    return {"hits": list(map(Records(digest).hit, digest.search(text, limit)))}


def requests(
    desk: Desk,
    theme: str | None = None,
    about: Annotated[str | None, Field(description="Words that the request is about", max_length=200)] = None,
    label: Annotated[str | None, Field(description="One of the tracker's labels")] = None,
    state: Literal["open", "closed", "all"] = "open",
    limit: _Limit = 10,
    offset: _Offset = 0,
) -> Record:
    """Requests, the most wanted first. Demand is the people who asked plus the votes."""
    whole = desk.digest()
    filters = Filters(about=about, theme=desk.names.theme(theme) if theme else None, labels=(label,) if label else ())
    found = [r for r in filtered(whole, filters).listed if state in ("all", "closed" if r.is_closed else "open")]
    found.sort(key=lambda request: request.demand.rank, reverse=True)
    return _page("requests", found, Records(whole).request, limit, offset)


def thread(desk: Desk, id: str | int, limit: _Limit = 10, offset: _Offset = 0) -> Record:
    """One thread of any kind, by the id that other tools give, with its posts in order. Long posts are cut."""
    entry = desk.entry(str(id))
    records = Records(desk.digest())
    parts = range(len(entry.thread.comments) + 1)
    return records.thread(entry) | _page("posts", parts, lambda part: records.post(entry, part), limit, offset)


def likely_same(desk: Desk, limit: _Limit = 20, offset: _Offset = 0) -> Record:
    """Pairs of requests that may be one, the likeliest first, for you to judge and `mark`. The last are long shots.

    Two are the same if one change would satisfy both, so that a maintainer would close one as a duplicate. Siblings
    ("support X", "support Y") and a feature and its later improvement are apart. Pairs that marks settle drop out, so
    after marking call it again with an offset of only the number that you skipped.
    """
    pairs, records = desk.likely(long_shots=True), Records(desk.built)
    shown = dict.fromkeys(request for pair in pairs[offset : offset + limit] for request in (pair.first, pair.second))
    page = _page("pairs", pairs, records.pair, limit, offset)
    return page | {"quoted": {records.address(request.lead): records.gist(request) for request in shown}}


def mark(
    desk: Desk,
    kind: Verb | None = None,
    a: str | int | None = None,
    b: str | int | None = None,
    marks: Annotated[
        list[list[str | int]] | None,
        Field(description='Several at once: [["same", "12", "40"], ["not-request", "7"]]', max_length=200),
    ] = None,
) -> Record:
    """Records decisions, which every later digest obeys. A later one replaces an earlier one.

    Give `kind`, `a` and `b` for one, or `marks` for many. The kinds are: same A B, apart A B, request A,
    not-request A, theme A NAME, and rename OLD NEW for a theme. A and B are ids as the other tools give them.
    """
    given = [*(marks or []), *([[kind, *(word for word in (a, b) if word is not None)]] if kind else [])]
    if not (given and all(given)):
        raise ThreadsiftError('Give kind, a and b, or marks such as [["same", "12", "40"]].')
    return {
        "recorded": len(desk.mark([list(map(str, words)) for words in given])),
        "pairs_left": len(desk.likely(long_shots=True)),
    }


def _page(name: str, items: Sequence[_Item], record: Callable[[_Item], Any], limit: int, offset: int) -> Record:
    end = offset + limit
    more = {"next_offset": end} if end < len(items) else {}
    return {"total": len(items), **more, name: [record(item) for item in items[offset:end]]}


ALL: list[Callable[..., Record]] = [overview, search, requests, thread, likely_same, mark]

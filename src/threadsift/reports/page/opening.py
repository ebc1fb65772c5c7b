"""What the page opens on: figures, themes and topics with their trends, the short lists, and the likely pairs."""

import shlex
from collections.abc import Iterator, Mapping
from itertools import chain, zip_longest

from threadsift.core.marks import DECISIONS_FILE
from threadsift.digest import Digest, Likely, Request, Theme, Topic, address_of
from threadsift.digest.trends import Trend
from threadsift.reports import overview, wording
from threadsift.reports.page.facets import Facets
from threadsift.reports.page.records import Record, Records, demand_record, record
from threadsift.reports.untrusted import UNSAFE


def opening(digest: Digest, records: Records) -> Record:
    places = {request: place for place, request in enumerate(digest.listed)}
    trends = digest.trends if (note := overview.sparkline_note(digest)) else None
    return {
        "figures": list(_figures(digest)),
        "themes": [_group(t, trends.themes.get(t.name) if trends else None, share=t.share) for t in digest.themes],
        "topics": [_group(t, trends.topics.get(t.name) if trends else None, theme=t.theme) for t in digest.topics],
        "trends": trends and {"period": wording.period_name(trends.period), "note": note},
        "panels": list(_panels(digest, records)),
        "pairs": [_pair(pair, digest, places) for pair in digest.likely],
    }


def _figures(digest: Digest) -> Iterator[Record]:
    """Each counts the whole digest, and says how many of them the page holds."""
    state = "open" if any(request.is_closed is not None for request in digest.requests) else None
    whole = digest.unfiltered or digest
    facets = Facets(whole)

    def count(own: Digest, view: Record) -> int:
        listed = (r for r in wording.lists(own)[view["list"]] if "state" not in view or r.is_closed is False)
        return sum("having" not in view or view["having"] in facets.of(request) for request in listed)

    unmet, opened = record(list="requests", state=state), "open " if state else ""
    for label, view in {
        f"{opened}requests": unmet,
        "buried requests": record(list="buried"),
        f"{opened}with a workaround": unmet | {"having": "workaround"},
        f"{opened}with help offered": unmet | {"having": "offer"},
    }.items():
        if total := count(whole, view):
            yield record(label=label, shown=count(digest, view), total=total, view=view)


def _group(group: Theme | Topic, trend: Trend | None, **rest: object) -> Record:
    return demand_record(group.demand) | record(name=group.name, size=group.size, trend=trend and trend.people, **rest)


def _panels(digest: Digest, records: Records) -> Iterator[Record]:
    def line(item: overview.Item, **rest: object) -> Record:
        found = (records.member(item.member) if item.member else {}) | record(title=item.title, note=item.note, **rest)
        if not (rise := item.rise):
            return found
        first = rise.requests[0]
        place = record(theme=first.theme, topic=first.topic if rise.level == "topic" else None)
        return found | record(trend=rise.trend.people, level=rise.level, view=place)

    if digest.changes:
        blocks = overview.changed(digest.changes)
        # The first of each kind of change comes before the second of any.
        turns = zip_longest(*([line(item, tag=block.heading.lower()) for item in block.items] for block in blocks))
        lines = list(filter(None, chain.from_iterable(turns)))
        yield record(heading="What changed", lede=overview.changes_summary(digest.changes), lines=lines)
    for block in overview.highlights(digest):
        yield record(heading=block.heading, lines=list(map(line, block.items)))


def _pair(pair: Likely, digest: Digest, places: Mapping[Request, int]) -> Record:
    addresses = [address_of(request.lead, with_project=True) for request in (pair.first, pair.second)]
    elsewhere = [f"--decisions={digest.marks.file}"] if digest.marks.file != DECISIONS_FILE else []
    ending = [*elsewhere, "--", *addresses] if any(own.startswith("-") for own in addresses) else addresses + elsewhere
    # No quoting of a backslash is right in every shell, and a control character acts as soon as it is pasted.
    is_safe = not any("\\" in word or UNSAFE.search(word) for word in ending)
    commands = [shlex.join(["threadsift", "mark", verdict, *ending]) for verdict in ("same", "apart") if is_safe]
    return record(sides=[places[pair.first], places[pair.second]], chance=round(pair.score, 2), commands=commands)

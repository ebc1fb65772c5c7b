"""The short lists that the terminal and Markdown open with. They hold users' text, so a renderer must escape them."""

from collections.abc import Iterable, Iterator, Sequence
from math import ceil
from typing import NamedTuple

from threadsift.core.plurals import counted
from threadsift.digest import Demand, Digest, Member, Request, Theme, Topic
from threadsift.digest.changes import Changes
from threadsift.digest.trends import Rise, Trend
from threadsift.reports import wording

BARS = "·▁▂▃▄▅▆▇█"
_PERIODS_SHOWN = 12


class Item(NamedTuple):
    member: Member | None  # the thread that it cites
    title: str
    note: str
    rise: Rise | None = None


class Block(NamedTuple):
    heading: str
    items: Sequence[Item]


class Area(NamedTuple):
    """A theme or a topic, as a row of a table."""

    name: str
    share: str
    counts: str
    trend: Trend | None
    is_rising: bool


def most_wanted(digest: Digest) -> list[Request]:
    """What users ask for and is not closed, buried or not."""
    unmet = (request for request in (*digest.requests, *digest.buried) if not request.is_closed)
    return sorted(unmet, key=lambda request: request.demand.rank, reverse=True)


def themes(digest: Digest) -> list[Area]:
    shown = (theme for theme in digest.themes if digest.filters.theme in (None, theme.name))
    return [_area(digest, theme, "theme", f"{theme.share:.0%}") for theme in shown]


def topics(digest: Digest) -> list[Area]:
    return [_area(digest, topic, "topic", "") for topic in digest.topics]


def sparkline(trend: Trend | None, bars: str = BARS) -> str:
    """Each on its own scale. A lone ask makes no full bar."""
    people = trend.people[-_PERIODS_SHOWN:] if trend and len(trend.people) > 1 else ()
    most = max([*people, (len(bars) - 1) // 2])
    return "".join(bars[ceil(count * (len(bars) - 1) / most)] for count in people)


def sparkline_note(digest: Digest) -> str | None:
    if not (digest.trends and len(digest.trends.overall.people) > 1):
        return None
    return f"each bar is {wording.period_name(digest.trends.period)}, up to {digest.trends.until.date()}"


def changes_summary(changes: Changes) -> str:
    counts = ", ".join(f"{len(block.items):,} {block.heading.lower()}" for block in changed(changes))
    sentences = [f"Since {changes.since.date() if changes.since else 'the earlier digest'}: {counts or 'no change'}."]
    if changes.older:
        sentences.append(f"Not listed then, and not known to be new: {counted(changes.older, 'request')}.")
    if changes.gone:
        sentences.append(f"Open then, and not among these threads: {changes.gone:,}.")
    return " ".join(sentences)


def changed(changes: Changes) -> list[Block]:
    gains = [Item(request.lead, request.title, _gain(people, votes)) for request, people, votes in changes.up]
    blocks = [
        Block("New", _items(changes.new)),
        Block("Up", gains),
        Block("Delivered", _items(changes.delivered)),
        Block("Declined", _items(changes.declined)),
        Block("Closed", _items(changes.closed)),
    ]
    return [block for block in blocks if block.items]


def highlights(digest: Digest) -> Iterator[Block]:
    """Only those that have items."""
    trends, blocks = digest.trends, []
    if trends:
        last = f"the last {wording.period_name(trends.period)}"
        blocks.append(Block(f"Rising in {last}", list(map(_rise, trends.rising))))
        if not digest.changes:
            blocks.append(Block(f"New in {last}", _items(trends.new)))
    bugs = [Item(bug.member, bug.title, support(bug.demand)) for bug in digest.bugs]
    settled = [Item(r.lead, r.title, wording.outcome_note(r) or "") for r in digest.settled_but_open]
    blocks += [Block("Bugs that hurt most", bugs), Block("Still open, but delivered or already possible", settled)]
    return (block for block in blocks if block.items)


def support(demand: Demand) -> str:
    return _people(demand.people) + (f", {counted(demand.reactions, 'vote')}" if demand.reactions else "")


def _area(digest: Digest, area: Theme | Topic, level: str, share: str) -> Area:
    trends = digest.trends
    trend = (trends.themes if level == "theme" else trends.topics).get(area.name) if trends else None
    is_rising = any((rise.level, rise.name) == (level, area.name) for rise in (trends.rising if trends else ()))
    return Area(area.name, share, support(area.demand), trend, is_rising)


def _items(requests: Iterable[Request]) -> list[Item]:
    return [Item(request.lead, request.title, support(request.demand)) for request in requests]


def _rise(rise: Rise) -> Item:
    before = "none before" if rise.is_new else f"usually {rise.trend.usual:.1f}"
    note = f"{_people(rise.trend.recent)}, {before}"
    if rise.level == "request":
        return Item(rise.requests[0].lead, rise.name, note, rise)
    return Item(None, f"{rise.level.capitalize()}: {rise.name}", note, rise)


def _gain(people: int, votes: int) -> str:
    gains = [_people(people) if people else None, counted(votes, "vote") if votes > 0 else None]
    return ", ".join(f"+{gain}" for gain in gains if gain)


def _people(count: int) -> str:
    return "1 person" if count == 1 else f"{count:,} people"

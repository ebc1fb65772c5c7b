"""Demand over time, from the dates of asks and voices. Votes have no dates, so they take no part."""

import math
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING, Literal, NamedTuple

from threadsift.core.dates import moment
from threadsift.core.threads import Post
from threadsift.digest.asks.members import Member
from threadsift.digest.cards.demand import person
from threadsift.digest.entries import Entry
from threadsift.digest.quotes import Quote
from threadsift.text.bots import is_automatic

if TYPE_CHECKING:
    from threadsift.digest.results import Request

_PERIODS = [timedelta(days=days) for days in (7, 30, 90, 365)]
_ENOUGH_ASKS, _ENOUGH_PERIODS = 8, 4
_MOST_PERIODS = 24
_PERIODS_COMPARED = 12
_FEWEST_PEOPLE = 3
_FALSE_DISCOVERIES = 0.05

Level = Literal["theme", "topic", "request"]


@dataclass(frozen=True, slots=True)
class Trend:
    people: tuple[int, ...]  # who asked or voiced the need in each period, oldest first

    @property
    def recent(self) -> int:
        return self.people[-1]

    @property
    def usual(self) -> float:
        """The mean of the periods that the last one is compared with."""
        earlier = _earlier(self.people)
        return sum(earlier) / max(1, len(earlier))


@dataclass(frozen=True, slots=True)
class Rise:
    """More people asked in the last period than chance explains."""

    level: Level
    name: str  # a request's is its title
    trend: Trend
    requests: "tuple[Request, ...]"  # those asked for in the last period, by most people first
    is_new: bool  # nobody had asked before it


@dataclass(frozen=True, slots=True)
class Trends:
    until: datetime  # the newest post
    period: timedelta
    overall: Trend
    themes: Mapping[str, Trend]
    topics: Mapping[str, Trend]
    rising: tuple[Rise, ...]  # the surest first
    new: "tuple[Request, ...]"  # first asked for in the last period, ranked; none if there is no earlier period

    @property
    def starts(self) -> list[datetime]:
        """Of the periods. The last one ends at `until`."""
        return [self.until - back * self.period for back in range(len(self.overall.people), 0, -1)]

    def narrowed(self, is_wanted: "Callable[[Request], bool]") -> "Trends":
        rising = tuple(rise for rise in self.rising if any(map(is_wanted, rise.requests)))
        return replace(self, rising=rising, new=tuple(filter(is_wanted, self.new)))


class _Ask(NamedTuple):
    age: int  # in whole periods before the newest post
    who: Hashable
    request: "Request"


def trends_of(requests: "Sequence[Request]", entries: Sequence[Entry], period: timedelta | None) -> Trends | None:
    """None where no ask has a date. With no `period`, it takes one that suits the source."""
    until, _ = newest_dates(entries)
    dated = [ask for request in requests for ask in _asks(request, until)] if until else []
    if not (until and dated):
        return None
    period = period or _suitable_period([ago for ago, _, _ in dated])
    asks = [_Ask(ago // period, who, request) for ago, who, request in dated]
    count = min(_MOST_PERIODS, max(ask.age for ask in asks) + 1)
    groups: dict[tuple[Level, Hashable], list[_Ask]] = {}
    for ask in asks:
        request = ask.request
        groups.setdefault(("topic", request.topic) if request.topic else ("request", request), []).append(ask)
        if request.theme:
            groups.setdefault(("theme", request.theme), []).append(ask)

    def by_name(level: Level) -> dict[str, Trend]:
        names = dict.fromkeys(filter(None, (getattr(request, level) for request in requests)))
        return {name: Trend(_distinct(groups.get((level, name), ()), count, "who")) for name in names}

    older = {ask.request for ask in asks if ask.age}
    new = dict.fromkeys(ask.request for ask in asks if older and ask.request not in older)
    overall = Trend(_distinct(asks, count, "who"))
    rising = tuple(_rising(groups, overall)) if older else ()
    return Trends(until, period, overall, by_name("theme"), by_name("topic"), rising, tuple(new))


def newest_dates(entries: Sequence[Entry]) -> tuple[datetime | None, datetime | None]:
    """Of the newest post that a person wrote, and of the newest thread."""
    tomorrow = datetime.now(UTC) + timedelta(days=1)  # a mistyped year must not become the present

    def newest(posts: Iterable[Post]) -> datetime | None:
        dates = (moment(post.created_at) for post in posts if not is_automatic(post))
        return max((date for date in dates if date and date < tomorrow), default=None)

    threads = [entry.thread for entry in entries]
    return newest(post for thread in threads for post in (thread, *thread.comments)), newest(threads)


def _asks(request: "Request", until: datetime) -> "Iterator[tuple[timedelta, Hashable, Request]]":
    sources: list[Member | Quote] = [*request.members, *request.demand.voices]
    for source in sources:
        if (date := moment(source.post.created_at)) and date <= until:
            yield until - date, person(source.post.author or "") or source.entry, request


def _suitable_period(ages: Sequence[timedelta]) -> timedelta:
    """30 days; a week for a young source, and longer for one so quiet that most months would be empty."""
    possible = [period for period in _PERIODS[1:] if max(ages) >= _ENOUGH_PERIODS * period] or _PERIODS[:1]
    for period in possible:
        if any(sum(age < count * period for age in ages) >= count * _ENOUGH_ASKS for count in (1, _ENOUGH_PERIODS)):
            return period
    return possible[-1]


def _distinct(asks: Iterable[_Ask], count: int, field: Literal["who", "request"]) -> tuple[int, ...]:
    seen: list[set[object]] = [set() for _ in range(count)]
    for ask in asks:
        if ask.age < count:
            seen[-1 - ask.age].add(getattr(ask, field))
    return tuple(map(len, seen))


def _earlier(counts: Sequence[int]) -> Sequence[int]:
    return counts[-1 - _PERIODS_COMPARED : -1]


def _rising(groups: Mapping[tuple[Level, Hashable], list[_Ask]], overall: Trend) -> Iterator[Rise]:
    """A binomial test of each group, with the Benjamini-Hochberg correction for how many were tested."""
    count, earlier = len(overall.people), _earlier(overall.people)
    # A group must outgrow both its own past and the whole source, which grows with the product.
    share = max(1 / (len(earlier) + 1), overall.recent / max(1, overall.recent + sum(earlier)))
    tested = []
    for (level, _), asks in groups.items():
        counts = people = _distinct(asks, count, "who")
        if level == "theme":  # one busy thread is news of its topic, and not of a whole theme
            counts = tuple(map(min, people, _distinct(asks, count, "request")))
        if (total := counts[-1] + sum(_earlier(counts))) >= _FEWEST_PEOPLE:
            chance = _chance_of_at_least(counts[-1], total, share) if counts[-1] >= _FEWEST_PEOPLE else 1.0
            tested.append((chance, level, asks, people))
    tested.sort(key=lambda test: test[0])
    passing = (place for place, test in enumerate(tested, 1) if test[0] <= _FALSE_DISCOVERIES * place / len(tested))
    for _, level, asks, people in tested[: max(passing, default=0)]:
        recent = [ask.request for ask in asks if not ask.age]
        requests = sorted(dict.fromkeys(recent), key=recent.count, reverse=True)
        name = requests[0].title if level == "request" else getattr(requests[0], level)
        yield Rise(level, name, Trend(people), tuple(requests), is_new=len(recent) == len(asks))


def _chance_of_at_least(hits: int, trials: int, share: float) -> float:
    if share == 1:
        return 1.0
    ways = (math.lgamma(trials + 1) - math.lgamma(k + 1) - math.lgamma(trials - k + 1) for k in range(hits, trials + 1))
    return sum(
        math.exp(log + k * math.log(share) + (trials - k) * math.log1p(-share)) for k, log in enumerate(ways, hits)
    )

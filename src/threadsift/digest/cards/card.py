"""A request's card: what is wanted and why, and what is known about it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from threadsift.core.labels import CardLine, InfoType, Role
from threadsift.digest.asks.members import Member
from threadsift.digest.cards.attachments import with_attachment
from threadsift.digest.cards.outcome import status_of
from threadsift.digest.cards.picking import Picker, distinct
from threadsift.digest.cards.sentences import is_a, labelled, one_a_post, surest
from threadsift.digest.entries import Entry, Line
from threadsift.digest.quotes import Quote, Sections

_MOST_LINES, _MOST_WORKAROUNDS, _MOST_OFFERS = 2, 3, 3
_MOST_MEMBERS_READ = 10
_SHORTEST_EXAMPLE = 24  # bytes, of which scripts with denser words take more


@dataclass(frozen=True, slots=True)
class Card(Sections):
    """A section with no confident sentence is empty. `asks` leaves out what only repeats the title."""

    asks: tuple[Quote, ...] = ()
    opening: tuple[Quote, ...] = ()  # a sentence that is the ask or a reason, where it is not clear which
    reasons: tuple[Quote, ...] = ()
    today: tuple[Quote, ...] = ()
    examples: tuple[Quote, ...] = ()
    workarounds: tuple[Quote, ...] = ()
    offers: tuple[Quote, ...] = ()
    status: Quote | None = None


def card_of(members: Sequence[Member]) -> Card:
    """The first member gives the ask and the status, and all give the rest."""
    lead, read = members[0], members[:_MOST_MEMBERS_READ]
    entries = list(dict.fromkeys(member.entry for member in members if member.is_the_thread))
    picker = Picker(lead.title)
    status = status_of(lead.entry) if lead.is_the_thread else None
    for quote in filter(None, [status, *(member.ask for member in read)]):
        picker.skip(quote)
    asks = () if lead.ask else pick_asks(picker, lead.entry)
    reasons = pick_reasons(picker, read, _MOST_LINES, shown=[*asks, *filter(None, [lead.ask])])

    def with_role(role: Role) -> Iterable[Quote]:
        own = entries[:_MOST_MEMBERS_READ]
        return (Quote.of(entry, line) for entry in own for line in labelled(role, entry.own_lines()))

    return Card(
        asks=asks,
        reasons=reasons,
        opening=() if asks or reasons or lead.ask else _opening(picker, lead.entry),
        today=picker.pick(with_role(Role.CURRENT_BEHAVIOR), _MOST_LINES),
        examples=picker.pick(filter(_shows_something, with_role(Role.EXAMPLE)), _MOST_LINES, with_code=True),
        workarounds=workarounds_of(entries, _MOST_WORKAROUNDS),
        offers=_offers(entries),
        status=status,
    )


def pick_asks(picker: Picker, entry: Entry) -> tuple[Quote, ...]:
    """In the order that they were written. A sentence that is more surely a reason is left to be one."""
    lines = (line for line in surest(CardLine.ASK, entry, entry.own_lines()) if line.ask_score >= line.reason_score)
    quotes = [Quote.of(entry, line) for line in lines]
    picked = picker.pick(quotes[:1], 1, with_code=True)
    further = (quote for quote in quotes[1:] if quote.line.ask_score >= entry.thresholds.further_line)
    return tuple(sorted(picked + picker.pick(further, _MOST_LINES - len(picked)), key=lambda quote: quote.start))


def pick_reasons(
    picker: Picker, members: Sequence[Member], count: int, shown: Sequence[Quote], *, least_further: float | None = None
) -> tuple[Quote, ...]:
    """The best first. Once one is given, be it by an ask that is `shown`, a further one must be surer."""
    thresholds = members[0].entry.thresholds
    least_further = thresholds.further_line if least_further is None else least_further
    scored = sorted((pair for member in members for pair in _reasons(member)), key=lambda pair: -pair[0])
    given = max((quote.line.reason_score for quote in shown), default=0.0)
    first = picker.pick((quote for score, quote in scored if score > given), 1)
    further = (quote for score, quote in scored if score >= least_further and not any(q.holds(quote) for q in first))
    return first + picker.pick(distinct([*first, *further], count)[len(first) :], count - len(first))


def workarounds_of(entries: Iterable[Entry], count: int) -> tuple[Quote, ...]:
    """One from each post, with its code. The most voted first."""
    found = [Quote.of(entry, line) for entry in entries for line in one_a_post(CardLine.WORKAROUND, entry)]
    found.sort(key=lambda quote: (quote.votes or 0, quote.line.score(CardLine.WORKAROUND)), reverse=True)
    return tuple(distinct(map(with_attachment, found), count))


def compared_quotes(member: Member) -> list[Quote]:
    """Those that are compared with other members', if it is joined to any."""
    reasons = sorted(_reasons(member), key=lambda pair: -pair[0])
    least, entry = member.entry.thresholds.further_line, member.entry
    workarounds = one_a_post(CardLine.WORKAROUND, entry) if member.is_the_thread else []
    sure = [quote for place, (score, quote) in enumerate(reasons) if score >= least or not place]
    return sure + [with_attachment(Quote.of(entry, line)) for line in workarounds]


def _reasons(member: Member) -> list[tuple[float, Quote]]:
    """The reason head answers for the thread's own subject. A side ask has only the motive that follows it."""
    entry = member.entry
    if not member.is_the_thread:
        following = [line for line in member.lines() if member.ask and line.start >= member.ask.end][:1]
        return [(line.type_score, Quote.of(entry, line)) for line in labelled(InfoType.MOTIVATION, following)]
    of_side_asks: set[Line] = set()
    for line, after in zip(entry.lines, (*entry.lines[1:], None), strict=False):
        if is_a(CardLine.BURIED, entry, line):
            of_side_asks.update([line, after] if after and after.part == line.part else [line])
    lines = (line for line in surest(CardLine.REASON, entry, entry.lines) if line not in of_side_asks)
    return [(line.reason_score, Quote.of(entry, line)) for line in lines]


def _opening(picker: Picker, entry: Entry) -> tuple[Quote, ...]:
    def either(line: Line) -> float:
        return line.ask_score + line.reason_score

    best = sorted(entry.own_lines(), key=either)[-1:]
    return picker.pick((Quote.of(entry, line) for line in best if either(line) >= entry.thresholds.further_line), 1)


def _shows_something(example: Quote) -> bool:
    """A few words such as "Like this" only point to a picture, unless a list or code follows."""
    return len(example.text.encode()) >= _SHORTEST_EXAMPLE or with_attachment(example) != example


def _offers(entries: Iterable[Entry]) -> tuple[Quote, ...]:
    """One for each person, latest first."""
    by_person: dict[object, Quote] = {}
    for entry in entries:
        for line in reversed(one_a_post(CardLine.OFFER, entry)):
            by_person.setdefault(entry.post(line.part).author or (entry, line.part), Quote.of(entry, line))
    return tuple(by_person.values())[:_MOST_OFFERS]

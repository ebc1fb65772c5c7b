"""A request's card: what is wanted and why, and what is known about it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain

from threadsift.core.labels import InfoType, Role
from threadsift.digest import cues, words
from threadsift.digest.asks.members import Member, Origin
from threadsift.digest.cards.picking import Need, Picker
from threadsift.digest.cards.status import status_of
from threadsift.digest.entries import Line
from threadsift.digest.quotes import Quote, Sections

_MOST = {"asks": 2, "opening": 1, "reasons": 2, "today": 2, "examples": 2, "workarounds": 2, "offers": 3}
_MOST_MEMBERS_READ = 10

_STATED_REASONS = (Role.BENEFIT, Role.DRAWBACK)
_ASKING_ROLES = (Role.INTENT, Role.EXPLANATION)
_FEWEST_TELLING_WORDS = 3
_LEAST_ASK = 0.5
_LEAST_FURTHER_ASK = 0.75
_LEAST_IMPLIED_ASK = 0.4
_LEAST_WORDED_ASK = 0.15
_LEAST_STATED_REASON = 0.5
_LEAST_IMPLIED_REASON = 0.55
_LEAST_MOTIVE_OF_TODAY = 0.42
_LEAST_REASON_IN_A_COMMENT = 0.8
_LEAST_DETAIL = 0.6


@dataclass(frozen=True, slots=True)
class Card(Sections):
    """A section with no confident sentence is empty. `asks` leaves out what only repeats the title."""

    asks: tuple[Quote, ...] = ()
    opening: tuple[Quote, ...] = ()  # the most telling sentence, where there is neither an ask nor a reason
    reasons: tuple[Quote, ...] = ()
    today: tuple[Quote, ...] = ()
    examples: tuple[Quote, ...] = ()
    workarounds: tuple[Quote, ...] = ()
    offers: tuple[Quote, ...] = ()
    status: Quote | None = None


def card_of(members: Sequence[Member]) -> Card:
    """The first member's card, with the others filling what it leaves empty. A duplicate's closing is no status."""
    lead = members[0]
    sections: dict[str, list[Quote]] = {name: [] for name in _MOST}
    for member in members[:_MOST_MEMBERS_READ]:
        for name, quotes in _sections(member).items():
            if member is not lead and (name == "opening" or (name == "asks" and sections[name])):
                continue
            for quote in quotes:
                said = [lead.title, *(earlier.text for section in sections.values() for earlier in section)]
                if len(sections[name]) < _MOST[name] and (member is lead or not _repeats(quote, said)):
                    sections[name].append(quote)
    status = None if lead.origin is Origin.COMMENT else status_of(lead.entry)
    return Card(**{name: tuple(quotes) for name, quotes in sections.items()}, status=status)


def pick_asks(picker: Picker, lines: Sequence[Line]) -> tuple[Quote, ...]:
    """The surest intents; failing those, the detail that comes closest to one."""
    stated = (line for line in lines if not cues.ONLY_A_LABEL.search(line.text))
    best_first = sorted(stated, key=lambda line: -line.ask_score)
    intents = [line for line in best_first if line.role in (Role.INTENT, None) and line.ask_score >= _LEAST_ASK]
    if first := picker.pick(intents[:1], 1, Need.ESSENTIAL) or picker.pick(intents[1:], 1, Need.WITH_CODE):
        further = picker.pick((line for line in intents if line.ask_score >= _LEAST_FURTHER_ASK), 1)
        return tuple(sorted(first + further, key=lambda quote: quote.start))
    implied = (line for line in best_first if line.role in _ASKING_ROLES and line.ask_score >= _LEAST_IMPLIED_ASK)
    worded = (line for line in best_first if cues.WISH.search(line.text) or cues.PROPOSES.search(line.text))
    return picker.pick(
        chain(implied, (line for line in worded if line.ask_score >= _LEAST_WORDED_ASK)), 1, Need.WITH_CODE
    )


def pick_opening(picker: Picker, lines: Sequence[Line]) -> tuple[Quote, ...]:
    """The first of `lines` that says anything, for a post in which no sentence is clearly the ask."""
    telling = (line for line in lines if line.role != Role.TRIVIA and line.info_type != InfoType.SOCIAL)
    return picker.pick((line for line in telling if _says_enough(line)), 1, Need.WITH_CODE)


def pick_reasons(picker: Picker, lines: Sequence[Line]) -> tuple[Quote, ...]:
    """Benefits and drawbacks; failing those, a sentence that clearly gives a motive."""
    statements = (line for line in lines if not line.text.endswith("?") and _says_enough(line))
    best_first = sorted(statements, key=lambda line: -line.reason_score)
    stated = (line for line in best_first if line.role in _STATED_REASONS and line.reason_score >= _LEAST_STATED_REASON)
    return picker.pick(stated, _MOST["reasons"]) or picker.pick(filter(_implies_a_reason, best_first), 1)


def pick_workarounds(picker: Picker, lines: Iterable[Line], count: int) -> tuple[Quote, ...]:
    stated = (line for line in surest(lines, InfoType.WORKAROUND) if not cues.NO_WORKAROUND.search(line.text))
    return picker.pick(stated, count, Need.WITH_CODE)


def surest(lines: Iterable[Line], info_type: InfoType) -> list[Line]:
    """The statements of that type, best first."""
    typed = (line for line in lines if line.info_type == info_type and line.type_score >= _LEAST_DETAIL)
    return sorted((line for line in typed if not line.text.endswith("?")), key=lambda line: -line.type_score)


def _sections(member: Member) -> dict[str, tuple[Quote, ...]]:
    picker, own = Picker(member.entry, member.title), member.lines()
    if member.ask:
        # The rest of a comment or a review is mostly about something else.
        picker.skip(member.ask)
        following = [line for line in own if line.start >= member.ask.end][:1]
        subject = words.topic(member.ask.text)
        following = [line for line in following if line.role == Role.BENEFIT or words.topic(line.text) & subject]
        sections = {"reasons": pick_reasons(picker, following)}
        if member.origin is not Origin.THREAD:
            return sections
    else:
        sections = {"asks": pick_asks(picker, own), "reasons": pick_reasons(picker, own)}
        if not sections["asks"] and not sections["reasons"]:
            statements = (line for line in own if not line.text.endswith("?"))
            most_telling = sorted(statements, key=lambda line: -line.ask_score - line.reason_score)
            sections["opening"] = pick_opening(picker, most_telling)
    comments = [line for lines in member.entry.comment_lines().values() for line in lines]
    if not sections["reasons"]:
        motives = (line for line in surest(comments, InfoType.MOTIVATION) if cues.OWN_MOTIVE.search(line.text))
        sections["reasons"] = picker.pick((m for m in motives if m.reason_score >= _LEAST_REASON_IN_A_COMMENT), 1)
    return sections | {
        "workarounds": pick_workarounds(picker, own + comments, _MOST["workarounds"]),
        "today": picker.pick(_with_role(own, Role.CURRENT_BEHAVIOR), _MOST["today"]),
        "examples": picker.pick(_with_role(own, Role.EXAMPLE), _MOST["examples"], Need.WITH_CODE),
        "offers": _offers(member, own + comments),
    }


def _says_enough(line: Line) -> bool:
    is_empty = cues.COMPLIMENT.search(line.text) or cues.ONLY_A_LABEL.search(line.text)
    return len(words.topic(line.text)) >= _FEWEST_TELLING_WORDS and not is_empty


def _implies_a_reason(line: Line) -> bool:
    if line.role == Role.CURRENT_BEHAVIOR:
        return line.reason_score >= _LEAST_MOTIVE_OF_TODAY
    return line.role in (Role.EXPLANATION, None) and line.reason_score >= _LEAST_IMPLIED_REASON


def _with_role(lines: Iterable[Line], role: Role) -> list[Line]:
    sure = (line for line in lines if line.role == role and line.role_score >= _LEAST_DETAIL)
    return sorted(sure, key=lambda line: -line.role_score)


def _offers(member: Member, lines: Iterable[Line]) -> tuple[Quote, ...]:
    """One for each person, latest first."""
    by_person: dict[object, Quote] = {}
    for line in lines:
        is_sure = line.info_type == InfoType.CONTRIBUTION and line.type_score >= _LEAST_DETAIL
        if is_sure and cues.OFFERS_HELP.search(line.text) and not cues.DECLINES.search(line.text):
            quote = Quote(member.entry, line.part, line.start, line.end, line.text)
            by_person.setdefault(quote.author or quote.part, quote)
    return tuple(reversed(by_person.values()))


def _repeats(quote: Quote, said: Iterable[str]) -> bool:
    own = words.topic(quote.text)
    return any(len(own & words.stems(earlier)) >= 0.7 * len(own) for earlier in said)

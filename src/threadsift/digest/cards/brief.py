"""The brief of one thread: what it says, in a few of its own sentences."""

from dataclasses import dataclass
from itertools import filterfalse

from threadsift.core.labels import InfoType, Kind
from threadsift.digest.asks.members import Member
from threadsift.digest.cards.card import pick_asks, pick_reasons, workarounds_of
from threadsift.digest.cards.outcome import status_of
from threadsift.digest.cards.picking import Picker, distinct, trigrams
from threadsift.digest.cards.sentences import is_a_question, labelled
from threadsift.digest.entries import Entry, Line
from threadsift.digest.quotes import Quote, Sections

_FEWEST, _MOST, _COMMENTS_FOR_ONE_MORE = 2, 5, 15
_FULL_SENTENCE_LETTERS = 80
_MOST_VOTES_COUNTED = 10


@dataclass(frozen=True, slots=True)
class Brief(Sections):
    """A section with no confident sentence is empty."""

    opening: tuple[Quote, ...]  # the first sentence, where there is no problem, ask or reason
    problem: tuple[Quote, ...]
    asks: tuple[Quote, ...]  # in a bug report, what was expected
    reasons: tuple[Quote, ...]
    reproduction: tuple[Quote, ...]
    findings: tuple[Quote, ...]
    solutions: tuple[Quote, ...]
    workarounds: tuple[Quote, ...]  # the most voted first
    status: Quote | None


def brief_of(entry: Entry) -> Brief:
    """A longer thread gets longer sections."""
    picker, body = Picker(entry.title), entry.own_lines()
    count = min(_MOST, _FEWEST + len(entry.thread.comments) // _COMMENTS_FOR_ONE_MORE)
    subject = trigrams(" ".join([entry.title, *(line.text for line in body)]))
    status, workarounds = status_of(entry), workarounds_of([entry], count + 1)
    for quote in filter(None, [status, *workarounds]):
        picker.skip(quote)

    def in_order(info_type: InfoType, most: int) -> tuple[Quote, ...]:
        """The reporter's own words, in their order, say more than the best of everybody's."""
        lines = sorted(labelled(info_type, body), key=lambda line: line.start)
        return picker.pick((Quote.of(entry, line) for line in lines), most, with_code=True)

    def worth(line: Line) -> float:
        """Sure, full, on the subject, and in a comment that readers approved of."""
        own, votes = trigrams(line.text), Quote.of(entry, line).votes or 0
        fullness, nearness = min(1, len(own) / _FULL_SENTENCE_LETTERS), len(own & subject) / len(own)
        return line.type_score * fullness * (1 + nearness + min(1, votes / _MOST_VOTES_COUNTED))

    def best(info_type: InfoType, most: int) -> tuple[Quote, ...]:
        found = labelled(info_type, entry.lines[entry.place(0, 0) :])
        lines = sorted(filterfalse(is_a_question, found), key=worth, reverse=True)
        picked = picker.pick(distinct((Quote.of(entry, line) for line in lines), most), most)
        return tuple(sorted(picked, key=lambda quote: entry.place(quote.part, quote.start)))

    problem = reasons = reproduction = findings = tuple[Quote, ...]()
    if entry.kind == Kind.FEATURE:
        asks = pick_asks(picker, entry)
        least = entry.thresholds.further_line if count == _FEWEST else entry.thresholds.brief_reason
        reasons = pick_reasons(picker, [Member.of(entry)], count, asks, least_further=least)
    else:
        problem, asks = in_order(InfoType.OBSERVED_BUG_BEHAVIOR, _FEWEST), in_order(InfoType.EXPECTED_BEHAVIOR, 1)
        reproduction = in_order(InfoType.BUG_REPRODUCTION, _MOST) or best(InfoType.BUG_REPRODUCTION, _FEWEST)
        findings = best(InfoType.INVESTIGATION, count)
    telling = (Quote.of(entry, line) for line in body if line.info_type != InfoType.SOCIAL)
    return Brief(
        opening=() if problem or asks or reasons else picker.pick(telling, 1, with_code=True),
        problem=problem,
        asks=asks,
        reasons=reasons,
        reproduction=reproduction,
        findings=findings,
        solutions=best(InfoType.SOLUTION_DISCUSSION, _FEWEST if entry.kind == Kind.FEATURE else count),
        workarounds=workarounds,
        status=status,
    )

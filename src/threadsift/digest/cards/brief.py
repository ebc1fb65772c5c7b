"""The brief of one thread: what it says, in a few of its own sentences."""

from dataclasses import dataclass

from threadsift.core.labels import InfoType, Kind
from threadsift.digest import words
from threadsift.digest.cards.card import pick_asks, pick_opening, pick_reasons, pick_workarounds, surest
from threadsift.digest.cards.picking import Need, Picker
from threadsift.digest.cards.status import status_of
from threadsift.digest.entries import Entry, Line
from threadsift.digest.quotes import Quote, Sections

_FEWEST, _MOST, _COMMENTS_FOR_ONE_MORE = 2, 5, 15
_FULL_SENTENCE_WORDS = 10
_WEIGHT_OF_REACTIONS = 0.05


@dataclass(frozen=True, slots=True)
class Brief(Sections):
    """A section with no confident sentence is empty."""

    opening: tuple[Quote, ...]  # the first sentence, where there is neither a problem nor an ask
    problem: tuple[Quote, ...]
    asks: tuple[Quote, ...]  # in a bug report, what was expected
    reasons: tuple[Quote, ...]
    reproduction: tuple[Quote, ...]
    findings: tuple[Quote, ...]
    solutions: tuple[Quote, ...]
    workarounds: tuple[Quote, ...]
    status: Quote | None


def brief_of(entry: Entry) -> Brief:
    """A longer thread gets longer sections."""
    picker, body = Picker(entry, entry.title), entry.own_lines()
    lines = [line for line in entry.lines if line.part != "title"]
    count = min(_MOST, _FEWEST + len(entry.thread.comments) // _COMMENTS_FOR_ONE_MORE)
    subject = words.topic(" ".join([entry.title, *(line.text for line in body)]))

    def worth(line: Line) -> float:
        """Sure, full, on the subject, and in a comment that readers approved of."""
        own = words.topic(line.text)
        fullness = min(1, len(own) / _FULL_SENTENCE_WORDS)
        approval = _WEIGHT_OF_REACTIONS * min(10, entry.post(line.part).reactions or 0) if line.part else 0
        return line.type_score * (1 + fullness + min(1, len(own & subject) / 3)) + approval

    def best(info_type: InfoType) -> list[Line]:
        return sorted(surest(lines, info_type), key=worth, reverse=True)

    status = status_of(entry)
    if status:
        picker.skip(status)
    is_request = entry.kind == Kind.FEATURE
    observed = [] if is_request else sorted(surest(body, InfoType.OBSERVED_BUG_BEHAVIOR), key=lambda line: line.start)
    problem = picker.pick(observed, _FEWEST, Need.WITH_CODE)
    asks = pick_asks(picker, body)
    opening = () if problem or asks else pick_opening(picker, body)
    # The reporter's own steps, in their order, say more than the best of everybody's.
    steps = sorted(surest(body, InfoType.BUG_REPRODUCTION), key=lambda line: line.start)
    return Brief(
        opening=opening,
        problem=problem,
        asks=asks,
        reasons=pick_reasons(picker, body) if is_request else (),
        workarounds=pick_workarounds(picker, lines, count),
        reproduction=picker.pick(steps, _MOST, Need.WITH_CODE)
        or picker.pick(best(InfoType.BUG_REPRODUCTION), _FEWEST, Need.WITH_CODE),
        findings=picker.pick(best(InfoType.INVESTIGATION), count),
        solutions=picker.pick(best(InfoType.SOLUTION_DISCUSSION), count),
        status=status,
    )

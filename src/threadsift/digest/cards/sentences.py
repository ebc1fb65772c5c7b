"""What a sentence is. Cards, briefs, thread views and filters all ask here, so that they agree."""

from collections.abc import Collection, Iterable

from threadsift.core.labels import CardLine, InfoType, Kind, Outcome, Role
from threadsift.digest.cards.attachments import leads_on, with_attachment
from threadsift.digest.entries import Entry, Line
from threadsift.digest.quotes import Quote

Label = CardLine | Role | InfoType

_MOST_TELLING_FIRST = (
    *(CardLine.WORKAROUND, CardLine.OFFER, CardLine.STATUS),
    *(CardLine.ASK, CardLine.BURIED, CardLine.REASON, CardLine.VOICE),
)
_LEAST_LABEL_SCORE = 0.6
_LONGEST_ANNOUNCEMENT = 20  # sentences
# "Please show the log" is worded as an ask, and the information type tells that it is none.
_NO_ASKS = {InfoType.BUG_REPRODUCTION, InfoType.INVESTIGATION, InfoType.WORKAROUND, InfoType.TASK_PROGRESS}


def is_a(name: CardLine, entry: Entry, line: Line) -> bool:
    if line.is_template or line.part == "title":
        return False
    if name is CardLine.WORKAROUND:
        return _is_a_workaround(entry, line)
    if line.score(name) < getattr(entry.thresholds, name):
        return False
    match name:
        case CardLine.ASK:
            return entry.kind == Kind.FEATURE and line.part == 0
        case CardLine.REASON:
            return entry.kind == Kind.FEATURE
        case CardLine.VOICE:
            return line.part != 0 and not is_a(CardLine.BURIED, entry, line)  # which wants something else
        case CardLine.BURIED:
            return line.part == 0 or line.info_type not in _NO_ASKS
        case CardLine.STATUS:
            return line.part != 0 and not is_a_question(line)
        case _:
            return True


def _is_a_workaround(entry: Entry, line: Line) -> bool:
    """Not what tells of the trouble, nor how to use a feature that has just been announced. 1 is a person's word."""
    score = line.score(CardLine.WORKAROUND)
    seems_one = score >= line.reason_score if score >= entry.thresholds.workaround else _leads_into_one(entry, line)
    return seems_one and (score == 1 or not _follows_delivery(entry, line))


def _follows_delivery(entry: Entry, line: Line) -> bool:
    if entry.kind != Kind.FEATURE or entry.thread.outcome_scores.get(Outcome.DELIVERED, 0.0) <= 1 / 2:
        return False
    end = entry.place(line.part, line.start) + 1
    before = entry.lines_up_to(line.part)[max(0, end - _LONGEST_ANNOUNCEMENT) : end]
    return any(other.part == line.part and is_a(CardLine.STATUS, entry, other) for other in before)


def _leads_into_one(entry: Entry, line: Line) -> bool:
    """The card head wants sentences that stand alone, which "Use this:" does only with its code."""
    is_lead = line.info_type is InfoType.WORKAROUND and line.part != 0 and leads_on(line.text)
    return is_lead and with_attachment(Quote.of(entry, line)).code is not None


def is_a_question(line: Line) -> bool:
    return line.text.endswith(("?", "\N{FULLWIDTH QUESTION MARK}"))


def surest(name: CardLine, entry: Entry, lines: Iterable[Line]) -> list[Line]:
    """Those that are such a line, best first."""
    return sorted((line for line in lines if is_a(name, entry, line)), key=lambda line: -line.score(name))


def one_a_post(name: CardLine, entry: Entry) -> list[Line]:
    """The best such line of each post that has one, in reading order."""
    if name is not CardLine.WORKAROUND and not entry.may_have(name):
        return []
    best = {line.part: line for line in reversed(surest(name, entry, entry.lines))}
    return sorted(best.values(), key=lambda line: entry.place(line.part, line.start))


def labelled(label: Role | InfoType, lines: Iterable[Line]) -> list[Line]:
    """Those that surely have that role or information type, best first."""

    def score(line: Line) -> float:
        return line.role_score if isinstance(label, Role) else line.type_score

    own = (line for line in lines if label in (line.role, line.info_type) and not line.is_template)
    return sorted((line for line in own if score(line) >= _LEAST_LABEL_SCORE), key=score, reverse=True)


def sentence_labels(entry: Entry, line: Line) -> list[Label]:
    """The card's lines that it is, then its role and its information type."""
    may_be_one = max(line.card_scores) >= entry.thresholds.least or line.info_type is InfoType.WORKAROUND  # few are
    possible = _MOST_TELLING_FIRST if may_be_one else ()
    labels: list[Label | None] = [name for name in possible if is_a(name, entry, line)]
    labels += [line.role, None if line.info_type is InfoType.WORKAROUND else line.info_type]  # `is_a` judges those
    return [] if line.is_template else [label for label in labels if label]


def has_one_of(labels: Collection[str], entry: Entry, line: Line) -> bool:
    """True if none is asked for."""
    return not labels or any(label in labels for label in sentence_labels(entry, line))

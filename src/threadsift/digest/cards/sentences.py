"""What a sentence is. Cards, briefs, thread views and filters all ask here, so that they agree."""

from collections.abc import Collection, Iterable

from threadsift.core.labels import CardLine, InfoType, Kind, Role
from threadsift.digest.cards.attachments import leads_on, with_attachment
from threadsift.digest.entries import Entry, Line
from threadsift.digest.quotes import Quote

Label = CardLine | Role | InfoType

_MOST_TELLING_FIRST = (
    *(CardLine.WORKAROUND, CardLine.OFFER, CardLine.STATUS),
    *(CardLine.ASK, CardLine.BURIED, CardLine.REASON, CardLine.VOICE),
)
_LEAST_LABEL_SCORE = 0.6


def is_a(name: CardLine, entry: Entry, line: Line) -> bool:
    if line.is_template or line.part == "title":
        return False
    if line.score(name) < getattr(entry.thresholds, name):
        return name is CardLine.WORKAROUND and _leads_into_a_workaround(entry, line)
    match name:
        case CardLine.ASK:
            return entry.kind == Kind.FEATURE and line.part == 0
        case CardLine.REASON:
            return entry.kind == Kind.FEATURE
        case CardLine.VOICE:
            return line.part != 0
        case CardLine.WORKAROUND:
            return line.score(name) >= line.reason_score  # else it tells of the trouble, not of a way round it
        case CardLine.STATUS:
            return line.part != 0 and not line.text.endswith(("?", "\N{FULLWIDTH QUESTION MARK}"))
        case _:
            return True


def _leads_into_a_workaround(entry: Entry, line: Line) -> bool:
    """The card head wants sentences that stand alone, which "Use this:" does only with its code."""
    is_lead = line.info_type is InfoType.WORKAROUND and line.part != 0 and leads_on(line.text)
    return is_lead and with_attachment(Quote.of(entry, line)).code is not None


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

"""What a sentence is. Cards, briefs, thread views and filters all ask here, so that they agree."""

from collections.abc import Iterable

from threadsift.core.labels import CardLine, InfoType, Kind, Role
from threadsift.digest.entries import Entry, Line

Label = CardLine | Role | InfoType

_OF_REQUESTS = (CardLine.ASK, CardLine.REASON, CardLine.VOICE)
_OF_COMMENTS = (CardLine.VOICE, CardLine.STATUS)
_MOST_TELLING_FIRST = (
    *(CardLine.WORKAROUND, CardLine.OFFER, CardLine.STATUS),
    *(CardLine.ASK, CardLine.BURIED, CardLine.REASON, CardLine.VOICE),
)


def is_a(name: CardLine, entry: Entry, line: Line) -> bool:
    if line.score(name) < getattr(entry.thresholds, name) or line.is_template or line.part == "title":
        return False
    if name in _OF_REQUESTS and entry.kind != Kind.FEATURE:
        return False
    return line.part == 0 if name is CardLine.ASK else line.part != 0 or name not in _OF_COMMENTS


def surest(name: CardLine, entry: Entry, lines: Iterable[Line]) -> list[Line]:
    """Those that are such a line, best first."""
    return sorted((line for line in lines if is_a(name, entry, line)), key=lambda line: -line.score(name))


def sentence_labels(entry: Entry, line: Line) -> list[Label]:
    """The card's lines that it is, then its role and its information type."""
    labels: list[Label | None] = [name for name in _MOST_TELLING_FIRST if is_a(name, entry, line)]
    labels += [line.role, None if line.info_type is InfoType.WORKAROUND else line.info_type]  # one head judges those
    return [] if line.is_template else [label for label in labels if label]

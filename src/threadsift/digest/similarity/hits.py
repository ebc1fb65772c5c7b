"""What a search finds."""

from dataclasses import dataclass
from enum import StrEnum


class Verdict(StrEnum):
    SAME = "same"
    LIKELY = "likely"
    RELATED = "related"


@dataclass(frozen=True, slots=True)
class Hit:
    """A thread of any kind that is near the text. It holds plain values, so that an index needs no digest."""

    project: str | None
    id: str
    title: str  # of untitled feedback, its ask or its first sentence
    url: str | None
    kind: str | None
    state: str | None
    outcome: str | None
    score: float  # from 0 to 1
    verdict: Verdict
    quote: str  # the sentence of the thread that matches best
    place: int  # in `Digest.entries`

"""A thread as the recipe's networks see it: its sentences' texts, and whatever is known about them."""

import json
import lzma
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from threadsift.core.labels import LABELS, CardLine, Kind, Outcome, Role
from threadsift.core.overlap import best_overlaps
from threadsift.core.records import from_record
from threadsift.core.threads import Sentence
from threadsift.model.inputs import Unit, encoder_text, read_units
from threadsift.text import Segment
from threadsift.text.templates import without_prefix

LANGUAGES = ["en", "es", "pt", "fr", "de", "it", "ru", "zh", "ja"]
UNKNOWN = -1
TITLE = -1  # as a part
OUTCOMES = [*Outcome, "none"]
_OF_REQUESTS_ONLY = (CardLine.ASK, CardLine.REASON, CardLine.VOICE, CardLine.STATUS)
_FEWEST_WORDS_IN_TEMPLATE_SENTENCE = 6


@dataclass(frozen=True, kw_only=True)
class Example:
    """The lists have an item for each unit. Sets of labels are bits, in the order of their enum."""

    register: str
    language: str = "en"
    is_held_back: bool = False
    weight: float = 1.0
    repeats: int = 1
    kind: int = UNKNOWN
    outcome: int = UNKNOWN
    texts: list[str]
    parts: list[int]
    forms: list[int]  # by the opener, a heading, in a list, leads into code
    roles: list[int]  # any one of these is right
    types: list[int]
    lines: list[int]  # what the sentence may be on a card
    judged: list[int]  # the card lines that its labeller considered

    @property
    def opening_length(self) -> int:
        return sum(part <= 0 for part in self.parts)

    @property
    def has_labels(self) -> bool:
        return self.kind != UNKNOWN or any(self.roles) or any(self.types) or any(self.judged)

    def only(self, places: Sequence[int]) -> "Example":
        names = ("texts", "parts", "forms", "roles", "types", "lines", "judged")
        kept: dict[str, Any] = {name: [getattr(self, name)[place] for place in places] for name in names}
        return replace(self, **kept)

    def without_hints(self, *, headings: bool) -> "Example":
        """Less its title prefix and, if asked, its headings."""
        shown = self.only([place for place, form in enumerate(self.forms) if not (headings and form & 2)])
        texts = [
            (without_prefix(text) or text) if part == TITLE else text
            for text, part in zip(shown.texts, shown.parts, strict=True)
        ]
        return replace(shown, texts=texts)

    def units(self) -> list[Unit]:
        return [
            Unit(
                "title" if part == TITLE else part,
                Segment(0, text, is_heading=bool(form & 2), in_list=bool(form & 4), leads_into_code=bool(form & 8)),
                by_opener=bool(form & 1),
            )
            for text, part, form in zip(self.texts, self.parts, self.forms, strict=True)
        ]


def to_example(record: Mapping[str, Any], *, coarse_roles: bool = False, **settings: Any) -> Example:
    """With `coarse_roles`, "explanation" stands for that or for current behavior, as in Shi et al.'s data."""
    thread = from_record({key: value for key, value in record.items() if key != "card"})
    units = list(read_units(thread))
    places = [(unit.part, unit.segment.start, unit.segment.end) for unit in units]

    def overlapping(spans: Iterable[Sentence]) -> list[Sentence | None]:
        found = best_overlaps(spans, places)
        return [None if unit.segment.is_heading else span for unit, span in zip(units, found, strict=True)]

    spans, card = overlapping(thread.sentences), record.get("card", {})
    lines, judged = [0] * len(units), [0] * len(units)
    if card:
        seen = overlapping(_spans(card["seen"])) if "seen" in card else [not u.segment.is_heading for u in units]
        considered = [line for line in CardLine if thread.kind == Kind.FEATURE or line not in _OF_REQUESTS_ONLY]
        judged = [_bits(CardLine, considered) * bool(s and u.part != "title") for s, u in zip(seen, units, strict=True)]
        for line in CardLine:
            marked = card.get(line, [])
            hits = [u.part in marked for u in units] if line == CardLine.VOICE else overlapping(_spans(marked))
            lines = [bits | _bits(CardLine, [line]) * bool(hit) for bits, hit in zip(lines, hits, strict=True)]
    return Example(
        kind=UNKNOWN if thread.kind is None else LABELS["kind"].index(thread.kind),
        outcome=OUTCOMES.index(card.get("outcome", "none")) if card and thread.kind == Kind.FEATURE else UNKNOWN,
        texts=[encoder_text(unit.segment) for unit in units],
        parts=[TITLE if unit.part == "title" else unit.part for unit in units],
        forms=[
            u.by_opener + 2 * u.segment.is_heading + 4 * u.segment.in_list + 8 * u.segment.leads_into_code
            for u in units
        ],
        roles=[_bits(Role, _roles(span, unit, coarse_roles)) for span, unit in zip(spans, units, strict=True)],
        types=[_bits(LABELS["info_type"], [span.info_type] if span else []) for span in spans],
        lines=lines,
        judged=judged,
        **settings,
    )


def save(examples: Iterable[Example], path: Path) -> None:
    with lzma.open(path, "wt", encoding="utf-8", errors="ignore", preset=4) as file:
        file.writelines(json.dumps(asdict(example), ensure_ascii=False) + "\n" for example in examples)


def load(path: Path) -> list[Example]:
    with lzma.open(path) as lines:
        return [Example(**json.loads(line)) for line in lines]


def _roles(span: Sentence | None, unit: Unit, coarse: bool) -> list[Role]:
    if span is None:
        return []
    if span.role is None:
        # Template text that got past the splitter must never be taken for an ask or a reason.
        is_wordy = len(unit.segment.masked.split()) >= _FEWEST_WORDS_IN_TEMPLATE_SENTENCE
        return [Role.TRIVIA] if unit.part == 0 and not span.info_type and is_wordy else []
    return [span.role, Role.CURRENT_BEHAVIOR] if coarse and span.role == Role.EXPLANATION else [span.role]


def _spans(rows: Iterable[Sequence[Any]]) -> list[Sentence]:
    return [Sentence(part=part, start=start, end=end) for part, start, end in rows]


def _bits(labels: Iterable[str], chosen: Sequence[str | None]) -> int:
    return sum(1 << place for place, label in enumerate(labels) if label in chosen)

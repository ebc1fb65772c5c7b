"""Labelled threads, with their labels moved onto the sentences that our splitter finds."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from threadsift.labels import InfoType, Kind, Role
from threadsift.model.inputs import Unit, opening_length, read_units
from threadsift.threads import Part, Sentence, Thread

# Where only the kind is known, the start of the post teaches it at a fraction of the cost.
_SENTENCES_FOR_KIND_ALONE = 7


@dataclass(frozen=True)
class Example:
    """A thread's units and what is known of each. Several roles mean "one of these"."""

    id: str
    units: list[Unit]
    kind: Kind | None
    roles: list[tuple[Role, ...]]
    info_types: list[InfoType | None]
    kind_weight: float = 1.0
    sentence_weight: float = 1.0


def to_examples(threads: Iterable[Thread], *, coarse_roles: bool = False, **weights: Any) -> list[Example]:
    """With `coarse_roles`, "explanation" stands for that or for current behavior, as in Shi et al.'s data."""
    examples = []
    for thread in threads:
        units = list(read_units(thread))
        spans = [
            None
            if unit.segment.is_heading
            else best_overlap(thread.sentences, unit.part, unit.segment.start, unit.segment.end)
            for unit in units
        ]
        if length := _useful_length(units, spans, thread.kind):
            examples.append(
                Example(
                    thread.id,
                    units[:length],
                    thread.kind,
                    [_roles(span, coarse_roles) for span in spans[:length]],
                    [span.info_type if span else None for span in spans[:length]],
                    **weights,
                )
            )
    return examples


def best_overlap(sentences: Iterable[Sentence], part: Part, start: int, end: int) -> Sentence | None:
    """The sentence that shares the most characters with a span, if any shares one."""

    def overlap(sentence: Sentence) -> int:
        return min(end, sentence.end) - max(start, sentence.start)

    return max((s for s in sentences if s.part == part and overlap(s) > 0), key=overlap, default=None)


def _useful_length(units: list[Unit], spans: list[Sentence | None], kind: Kind | None) -> int:
    """Units after the last label teach nothing."""
    labelled = [index for index, span in enumerate(spans) if span]
    if not labelled and kind:
        opening = units[: opening_length(units)]
        labelled = [index for index, unit in enumerate(opening) if not unit.segment.is_heading]
        labelled = labelled[:_SENTENCES_FOR_KIND_ALONE]
    return labelled[-1] + 1 if labelled else 0


def _roles(span: Sentence | None, coarse: bool) -> tuple[Role, ...]:
    if span is None or span.role is None:
        return ()
    if coarse and span.role == Role.EXPLANATION:
        return Role.EXPLANATION, Role.CURRENT_BEHAVIOR
    return (span.role,)

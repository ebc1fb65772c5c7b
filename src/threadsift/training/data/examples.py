"""Labelled threads, with their labels moved onto the sentences that our splitter finds."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from tokenizers import Tokenizer

from threadsift.core.labels import InfoType, Kind, Role
from threadsift.core.overlap import best_overlaps
from threadsift.core.threads import Sentence, Thread
from threadsift.model.inputs import Unit, opening_length, read_units

# Where only the kind is known, the start of the post teaches it at a fraction of the cost.
_SENTENCES_FOR_KIND = 7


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
    type_weights: Mapping[InfoType, float] = field(default_factory=dict)  # 1 where none is given
    kind_is_trackers: bool = False  # and not a person's word on this very thread
    or_kinds: tuple[Kind, ...] = ()  # those that `kind` does not rule out
    tokenizer: Tokenizer | None = None  # if its language needs another than the trainer's

    @property
    def has_labels(self) -> bool:
        return bool(self.kind or any(self.roles) or any(self.info_types))


def to_examples(
    threads: Iterable[Thread],
    *,
    sentences_for_kind: int = _SENTENCES_FOR_KIND,
    least_units: int = 0,
    **weights: Any,
) -> list[Example]:
    """The first `least_units` of each thread are kept whether they have labels or not."""
    examples = []
    for thread in threads:
        units = list(read_units(thread))
        overlaps = best_overlaps(thread.sentences, [(u.part, u.segment.start, u.segment.end) for u in units])
        spans = [None if unit.segment.is_heading else span for unit, span in zip(units, overlaps, strict=True)]
        useful = _useful_length(units, spans, sentences_for_kind if thread.kind else 0)
        if length := max(useful, min(least_units, len(units))):
            examples.append(
                Example(
                    thread.id,
                    units[:length],
                    thread.kind,
                    [(span.role,) if span and span.role else () for span in spans[:length]],
                    [span.info_type if span else None for span in spans[:length]],
                    **weights,
                )
            )
    return examples


def _useful_length(units: list[Unit], spans: list[Sentence | None], sentences_for_kind: int) -> int:
    """Units after the last label teach nothing."""
    labelled = [index for index, span in enumerate(spans) if span]
    opening = [index for index, unit in enumerate(units[: opening_length(units)]) if not unit.segment.is_heading]
    return max(labelled + opening[:sentences_for_kind], default=-1) + 1

"""From what a person says about labels to the labels that count, with an account of what was made of each."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

from threadsift.core.errors import ThreadsiftError
from threadsift.core.labels import Kind
from threadsift.core.marks import NO_MARKS, Marks
from threadsift.core.tracker_labels import KindMap, spelling
from threadsift.training.data.evidence import Evidence, Predictions

_MOST_NAMED = 12
_ANOTHER_PAIR = re.compile(rf"=\s*(?:{'|'.join(Kind)}|none)[\s,;]", re.IGNORECASE)
_TASKS = {"kind": "kinds", "role": "roles", "info_type": "information types"}
_FATES = {
    Predictions.DROPPED: "They are not taken as labels. If a person checked them all, give --reviewed.",
    Predictions.KEPT: "They are taken as labels.",
    Predictions.REVIEWED: "They are taken as labels, and favour the model that made them.",
}


@dataclass(frozen=True)
class Labelling:
    map: Mapping[str, str | None] = field(default_factory=dict)  # a tracker's label, and its kind or none
    unlabelled: str | None = None  # the kind of the threads that have no such label
    reviewed: bool = False  # a person checked all of a model's labels, and not only those corrected
    marks: Marks = NO_MARKS

    def kind_map(self) -> KindMap:
        if any(map(_ANOTHER_PAIR.search, self.map)):
            raise ThreadsiftError(
                "--map takes one LABEL=KIND. Repeat it for more: --map Wunsch=feature --map Fehler=bug"
            )
        given = {spelling(label): Kind(kind) if kind else None for label, kind in self.map.items()}
        return KindMap(given, Kind(self.unlabelled) if self.unlabelled else None)


def tell(evidence: Evidence, labelling: Labelling, predictions: Predictions, say: Callable[[str], None]) -> None:
    for kind in Kind:
        if found := [(label, count) for (label, its), count in evidence.mapped.most_common() if its == kind]:
            say(f"Read as {kind}: {_listed(found)}.")
    if evidence.by_default:
        say(f"Read as {labelling.unlabelled}, for want of such a label: {evidence.by_default:,}.")
    if evidence.unmapped:
        say(f"Not read as a kind: {_listed(evidence.unmapped.most_common())}. To read one, give --map LABEL=KIND.")
    if evidence.conflicting:
        say(f"Threads whose labels name two kinds, and so give none: {evidence.conflicting:,}.")
    if absent := [label for label in labelling.map if spelling(label) not in evidence.names]:
        say(f"--map names what no thread is labelled with: {', '.join(absent)}.")
    if corrected := +evidence.corrected:
        say(f"Predictions that a person corrected: {_by_task(corrected.items())}.")
    if uncorrected := +evidence.uncorrected:
        say(f"Predictions that nobody corrected: {_by_task(uncorrected.items())}. {_FATES[predictions]}")


def _listed(counts: list[tuple[str, int]]) -> str:
    more = f" and {len(counts) - _MOST_NAMED:,} more" if len(counts) > _MOST_NAMED else ""
    return ", ".join(f'"{label[:60]}" ({count:,})' for label, count in counts[:_MOST_NAMED]) + more


def _by_task(counts: Iterable[tuple[str, int]]) -> str:
    return ", ".join(f"{_TASKS[task]} {count:,}" for task, count in counts)

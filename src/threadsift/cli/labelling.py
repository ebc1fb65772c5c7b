"""From the options about labels to the labels that count, with an account of what was made of each."""

import re
from argparse import Namespace
from collections.abc import Iterable

from threadsift.cli.streams import warn
from threadsift.core.errors import ThreadsiftError
from threadsift.core.labels import Kind
from threadsift.training.data.evidence import Evidence, Predictions
from threadsift.training.data.tracker_labels import KindMap, spelling

_MOST_NAMED = 12
_ANOTHER_PAIR = re.compile(rf"=\s*(?:{'|'.join(Kind)}|none)[\s,;]", re.IGNORECASE)
_TASKS = {"kind": "kinds", "role": "roles", "info_type": "information types"}
_FATES = {
    Predictions.DROPPED: "They are not taken as labels. If a person checked them all, give --reviewed.",
    Predictions.KEPT: "They are taken as labels.",
    Predictions.REVIEWED: "They are taken as labels, and favour the model that made them.",
}


def kind_map(options: Namespace) -> KindMap:
    if any(_ANOTHER_PAIR.search(label) for label, _ in options.map or ()):
        raise ThreadsiftError("--map takes one LABEL=KIND. Repeat it for more: --map Wunsch=feature --map Fehler=bug")
    return KindMap({spelling(label): kind for label, kind in options.map or ()}, options.unlabelled)


def tell(evidence: Evidence, options: Namespace, predictions: Predictions) -> None:
    for kind in Kind:
        if found := [(label, count) for (label, its), count in evidence.mapped.most_common() if its == kind]:
            warn(f"Read as {kind}: {_listed(found)}.")
    if evidence.by_default:
        warn(f"Read as {options.unlabelled}, for want of such a label: {evidence.by_default:,}.")
    if evidence.unmapped:
        warn(f"Not read as a kind: {_listed(evidence.unmapped.most_common())}. To read one, give --map LABEL=KIND.")
    if evidence.conflicting:
        warn(f"Threads whose labels name two kinds, and so give none: {evidence.conflicting:,}.")
    if absent := [label for label, _ in options.map or () if spelling(label) not in evidence.names]:
        warn(f"--map names what no thread is labelled with: {', '.join(absent)}.")
    if corrected := +evidence.corrected:
        warn(f"Predictions that a person corrected: {_by_task(corrected.items())}.")
    if uncorrected := +evidence.uncorrected:
        warn(f"Predictions that nobody corrected: {_by_task(uncorrected.items())}. {_FATES[predictions]}")


def _listed(counts: list[tuple[str, int]]) -> str:
    more = f" and {len(counts) - _MOST_NAMED:,} more" if len(counts) > _MOST_NAMED else ""
    return ", ".join(f'"{label[:60]}" ({count:,})' for label, count in counts[:_MOST_NAMED]) + more


def _by_task(counts: Iterable[tuple[str, int]]) -> str:
    return ", ".join(f"{_TASKS[task]} {count:,}" for task, count in counts)

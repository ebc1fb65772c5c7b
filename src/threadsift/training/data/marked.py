"""Turns marks of "request" and "not-request" into kinds to learn."""

from collections.abc import Iterable, Iterator
from dataclasses import fields, replace
from functools import cache

from threadsift.core.labels import Kind
from threadsift.core.marks import as_decided
from threadsift.core.threads import Analysis, Thread
from threadsift.core.tracker_labels import labels_of
from threadsift.model.analyzer import Analyzer
from threadsift.training.data.labelling import Labelling


def with_marks(threads: Iterable[Thread], labelling: Labelling) -> Iterator[Thread]:
    """What is no request has the kind that its labels give, or else the one that the model finds next likeliest."""
    analyzer, kinds = cache(Analyzer), labelling.kind_map()
    for thread in threads:
        if (is_request := labelling.marks.says_request(thread)) is None:
            yield thread
            continue
        stated = [None if isinstance(thread, Analysis) else thread.kind, *kinds.deciding(labels_of(thread)).values()]
        kind = Kind.FEATURE if is_request else next((kind for kind in stated if kind not in (None, Kind.FEATURE)), None)
        kind = kind or as_decided(next(analyzer().analyze([thread], keep_analyzed=True)), False).kind
        # Without a model's scores, a kind is a person's.
        yield replace(Thread(**{field.name: getattr(thread, field.name) for field in fields(Thread)}), kind=kind)

"""From a command's arguments to the keywords of the calls in `api`."""

import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager
from typing import Any, TypeVar

from threadsift.cli.progress import Counter, sync_progress
from threadsift.cli.streams import warn
from threadsift.core.progress import Total
from threadsift.sources import Watcher
from threadsift.sources.inputs import Inputs, SourceOptions

_Item = TypeVar("_Item")
_TRAINING = "output", "unlabelled", "reviewed", "validation", "preset", "encoder", "languages", "epochs", "rate", "seed"


class Terminal(Watcher):
    def __init__(self, options: Namespace, *, counts: bool) -> None:
        self._options, self._counter = options, Counter() if counts and sys.stderr.isatty() else None

    def say(self, message: str) -> None:
        warn(message)

    note = say

    def fell_short(self) -> None:
        self._options.is_partial = True  # for the exit status

    def syncing(self) -> AbstractContextManager[Watcher]:
        return sync_progress()

    def counting(self, items: Iterable[_Item], task: str, total: Total) -> Iterator[_Item]:
        return self._counter(items, task, total) if self._counter else iter(items)


def keywords(options: Namespace, *names: str) -> dict[str, Any]:
    return {name: getattr(options, name) for name in names}


def source_options(options: Namespace, *, counts: bool = True) -> dict[str, Any]:
    names = SourceOptions.__annotations__.keys() - {"watcher"}
    return keywords(options, *names) | {"watcher": Terminal(options, counts=counts)}


def digest_options(options: Namespace, *, counts: bool = True) -> dict[str, Any]:
    own = keywords(options, "period", "maintainers", "one_product", "decisions", "model", "jobs")
    return own | source_options(options, counts=counts)


def training_options(options: Namespace) -> dict[str, Any]:
    return source_options(options) | keywords(options, *_TRAINING, "decisions") | {"map": dict(options.map or ())}


def inputs_of(options: Namespace) -> Inputs:
    return Inputs(options.sources, **source_options(options))

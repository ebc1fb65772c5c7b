"""From a command's arguments to the keywords of the calls in `api`."""

from argparse import Namespace
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager
from typing import Any, TypeVar

from threadsift.cli.streams import warn, with_progress
from threadsift.sources import Watcher
from threadsift.sources.inputs import Inputs, SourceOptions

_Item = TypeVar("_Item")
_TRAINING = "output", "unlabelled", "reviewed", "validation", "preset", "encoder", "languages", "epochs", "rate", "seed"


class Terminal(Watcher):
    def __init__(self, options: Namespace, *, counts: bool) -> None:
        self._options, self._counts = options, counts

    def say(self, message: str) -> None:
        warn(message)

    note = say

    def fell_short(self) -> None:
        self._options.is_partial = True  # for the exit status

    def syncing(self) -> AbstractContextManager[Watcher]:
        from threadsift.cli.sync_progress import sync_progress

        return sync_progress()

    def counting(self, threads: Iterable[_Item]) -> Iterator[_Item]:
        return with_progress(threads, shown=self._counts)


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

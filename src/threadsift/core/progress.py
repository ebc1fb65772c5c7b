"""Lets work deep in the program say how far it is, to whoever the door has named."""

from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

_Item = TypeVar("_Item")
Total = Callable[[], int | None]
"""How many items there will be, as far as can be told by now."""
Counting = Callable[[Iterable[Any], str, Total], Iterator[Any]]

_counting = ContextVar[Counting]("counting", default=lambda items, task, total: iter(items))


@contextmanager
def counted_by(counting: Counting) -> Iterator[None]:
    before = _counting.set(counting)
    try:
        yield
    finally:
        _counting.reset(before)


def tracked(items: Iterable[_Item], task: str) -> Iterator[_Item]:
    return _counting.get()(items, task, lambda: len(items) if isinstance(items, Sized) else None)


def in_parts(items: Sequence[_Item], size: int, task: str) -> Iterator[Sequence[_Item]]:
    return (items[start : start + size] for start in tracked(range(0, len(items), size), task))

"""Results by the content that they were worked out from. Where they are kept, if anywhere, is the door's choice."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

_Item = TypeVar("_Item")


class Memory:
    """This one keeps nothing. A content is built of tuples, plain strings, bytes, numbers and None."""

    @property
    def keeps_anything(self) -> bool:
        return False

    def key_of(self, content: object) -> bytes:
        return b""

    def recall(self, keys: Sequence[bytes]) -> list[bytes | None]:
        return [None] * len(keys)

    def keep(self, key: bytes, result: bytes) -> None:
        pass

    def rest(self) -> None:
        """Saves what is unsaved, and closes what is open. It may be used again."""

    def results(
        self,
        job: str,
        items: Sequence[_Item],
        work_out: Callable[[Sequence[_Item]], Iterable[bytes]],
        content_of: Callable[[_Item], object] = lambda item: item,
    ) -> list[bytes]:
        """One for each item. `work_out` is given those that are new, if any are."""
        if not self.keeps_anything:
            return list(work_out(items))
        keys = [self.key_of((job, content_of(item))) for item in items]
        known = self.recall(keys)
        if new := [place for place, result in enumerate(known) if result is None]:
            for place, result in zip(new, work_out([items[place] for place in new]), strict=True):
                known[place] = result
                self.keep(keys[place], result)
        return [result or b"" for result in known]


_in_use = ContextVar[Memory]("memory")
_everywhere = [Memory()]


def memory_in_use() -> Memory:
    return _in_use.get(_everywhere[-1])


@contextmanager
def remembering_in(memory: Memory) -> Iterator[None]:
    """For the calling thread."""
    before = _in_use.set(memory)
    try:
        yield
    finally:
        _in_use.reset(before)
        memory.rest()


@contextmanager
def remembering_everywhere_in(memory: Memory) -> Iterator[None]:
    """For a command, which has the process to itself: its servers' threads use it too."""
    _everywhere.append(memory)
    try:
        yield
    finally:
        _everywhere.pop().rest()

"""Meaning vectors that travel beside analyses, so that whoever digests those runs no encoder."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import msgspec

from threadsift.core.memory import Memory
from threadsift.store.cache import content_key


class Shipment(Memory):
    """Gathers what is worked out while it is in use."""

    key_of = staticmethod(content_key)

    def __init__(self) -> None:
        self._results: dict[bytes, bytes] = {}

    @property
    def keeps_anything(self) -> bool:
        return True

    def recall(self, keys: Sequence[bytes]) -> list[bytes | None]:
        return list(map(self._results.get, keys))

    def keep(self, key: bytes, result: bytes) -> None:
        self._results[key] = result

    def packed(self) -> bytes:
        return msgspec.msgpack.encode(self._results)


class Received(Shipment):
    """Looks in the shipments first. They serve this run alone: a stranger's file must not get into the cache."""

    def __init__(self, files: Sequence[Path], behind: Memory, length: int) -> None:
        """`files` may grow. Each result in them has that `length`."""
        super().__init__()
        self._files, self._read, self._behind, self._length = files, 0, behind, length

    def recall(self, keys: Sequence[bytes]) -> list[bytes | None]:
        for file in self._files[self._read :]:
            self._read += 1
            with suppress(OSError, msgspec.DecodeError):  # they only save time
                results = msgspec.msgpack.decode(file.read_bytes(), type=dict[bytes, bytes])
                self._results |= {key: result for key, result in results.items() if len(result) == self._length}
        return [own or other for own, other in zip(super().recall(keys), self._behind.recall(keys), strict=True)]

    def keep(self, key: bytes, result: bytes) -> None:
        self._behind.keep(key, result)

    def rest(self) -> None:
        self._behind.rest()

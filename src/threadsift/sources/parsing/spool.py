"""Holds values on disk until later, so that memory stays flat."""

import io
import pickle
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any


class Spool:
    def __init__(self, file: IO[bytes]) -> None:
        self._file = file

    def add(self, value: Any) -> int:
        """Gives the place to `get` it from."""
        place = self._file.seek(0, io.SEEK_END)
        pickle.dump(value, self._file)
        return place

    def get(self, place: int) -> Any:
        self._file.seek(place)
        return pickle.load(self._file)

    def __iter__(self) -> Iterator[Any]:
        end, place = self._file.seek(0, io.SEEK_END), 0
        while place < end:
            value, place = self.get(place), self._file.tell()
            yield value


@contextmanager
def spool() -> Iterator[Spool]:
    # The file has no name, so nobody else can read it or put a pickle of their own there.
    with tempfile.TemporaryFile() as file:
        yield Spool(file)

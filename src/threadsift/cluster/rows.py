"""Parquet in shards of rows, however large its row groups are."""

import hashlib
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, islice
from typing import Any

from pyarrow import ArrowException

from threadsift.cluster.places import Place
from threadsift.cluster.shards import Cut, Shard, on_its_own
from threadsift.core.errors import SourceError
from threadsift.core.threads import Thread
from threadsift.sources.formats.json_threads import threads_alone
from threadsift.sources.formats.parquet import damaged_parquet, open_parquet, records_of, rows_of
from threadsift.sources.reading import Origin

_TAIL_BYTES = 1 << 20


@dataclass(frozen=True, kw_only=True)
class RowShard(Shard):
    """Its `digest` is of the whole file."""

    tail: str  # a digest of the file's end, which has the offsets and statistics of the rest: quick to check


class Rows:
    """An open file. It serves shard after shard, since a row group can be read only from its beginning."""

    def __init__(self, file: Place) -> None:
        self.file, opened = file, file.open()
        self._tail, self._parquet = _tail_digest(opened), open_parquet(opened)
        sizes = (self._parquet.metadata.row_group(group).num_rows for group in range(self._parquet.num_row_groups))
        self._group_starts = list(accumulate(sizes, initial=1))
        self._rows = enumerate(rows_of(self._parquet), start=1)
        self._next = 1

    def threads(self, shard: RowShard, origin: Origin, problems: list[str]) -> Iterator[Thread]:
        if shard.tail != self._tail:
            raise shard.changed()
        for number, row in self._rows_of(shard):
            try:
                with on_its_own(origin, f"row {number}"):
                    threads = [
                        each for found in records_of(row, number, origin) for each in threads_alone(found, origin)
                    ]
            except SourceError as error:
                problems.append(str(error))
            else:
                yield from threads

    def _rows_of(self, shard: RowShard) -> Iterator[tuple[int, Any]]:
        group = bisect_right(self._group_starts, shard.first) - 1
        if not self._group_starts[group] <= self._next <= shard.first:
            self._next = self._group_starts[group]
            self._rows = enumerate(rows_of(self._parquet, group), start=self._next)
        before, self._next = shard.first - self._next, shard.first + shard.count
        with self.file.explained("read"):
            yield from islice(self._rows, before, before + shard.count)


def cut_rows(file: Place, most_rows: int) -> Cut:
    digest = hashlib.sha256()
    with file.open() as opened:
        while chunk := opened.read(8 << 20):
            digest.update(chunk)
        try:
            rows, tail = open_parquet(opened).metadata.num_rows, _tail_digest(opened)
        except (ArrowException, OSError):
            return Cut(problems=[damaged_parquet(file.name)])
    return Cut(
        [
            RowShard(file=file, first=done + 1, count=min(most_rows, rows - done), digest=digest.hexdigest(), tail=tail)
            for done in range(0, rows, most_rows)
        ]
    )


def _tail_digest(opened: Any) -> str:
    length = min(opened.size(), _TAIL_BYTES)
    return hashlib.sha256(opened.read_at(length, opened.size() - length)).hexdigest()

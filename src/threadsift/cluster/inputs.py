"""Finds the files that the sources name, and has each cut into shards."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from pyarrow.fs import FileType

from threadsift.cluster.lines import cut_lines
from threadsift.cluster.places import Place
from threadsift.cluster.rows import cut_rows
from threadsift.cluster.shards import Cut
from threadsift.core.errors import SourceError
from threadsift.sources import Tally, Watcher, is_live, source_name
from threadsift.sources.files import HIDDEN, natural_order
from threadsift.sources.formats.parquet import PARQUET_MARK
from threadsift.sources.reading import NotAnExportError, Skip
from threadsift.sources.results import PLAN_FILE

# From a few seconds of work, beside which a shard's own cost is small, to about a minute that a failure may lose.
FEWEST_RECORDS, MOST_RECORDS = 250, 5000
_INPUT_BYTES_FOR_A_RECORD = 2_000_000  # about a thousand shards in all
_READERS = 8


@dataclass(frozen=True)
class Input:
    file: Place
    short_name: str
    size: int
    is_named: bool  # or else found in a folder


def find_inputs(sources: Sequence[str], output: Place) -> list[Input]:
    return [found for source in sources for found in _inputs_in(source, output)]


def shard_records(inputs: Sequence[Input]) -> int:
    return min(max(sum(found.size for found in inputs) // _INPUT_BYTES_FOR_A_RECORD, FEWEST_RECORDS), MOST_RECORDS)


def cut_inputs(
    inputs: Sequence[Input], records: int, encoding: str | None, tally: Tally, watcher: Watcher
) -> Iterator[tuple[Input, Cut]]:
    """A file that is named twice comes once."""
    pool, seen = ThreadPoolExecutor(_READERS), set()
    try:
        cuts = [pool.submit(_cut, found.file, records, encoding) for found in inputs]
        for done, (found, future) in enumerate(zip(inputs, cuts, strict=True)):
            watcher.progress("files", done, len(inputs))
            try:
                cut = future.result()
            except NotAnExportError as error:
                if found.is_named:
                    raise
                tally.skip(Skip.FILE)
                tally.warnings.append(f"skipped: {error}")
                continue
            if (identity := (found.file.name, *(shard.digest for shard in cut.shards))) not in seen:
                seen.add(identity)
                tally.files += 1
                tally.warnings += cut.warnings
                yield found, cut
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _cut(file: Place, records: int, encoding: str | None) -> Cut:
    with file.explained("read"):
        with file.open() as opened:
            is_parquet = opened.read(len(PARQUET_MARK)) == PARQUET_MARK
        return cut_rows(file, records) if is_parquet else cut_lines(file, records, encoding)


def _inputs_in(source: str, output: Place) -> Iterator[Input]:
    if source == "-" or is_live(source):
        raise SourceError(
            f"{source_name(source)} is no file or folder, and --ray reads only those. Check the path, or drop --ray."
        )
    place = Place.of(source)
    if place.holds(output) or output.holds(place):
        raise SourceError(f"Will not write {output.name}: it overlaps the source {place.name}. Name another folder.")
    info = place.info()
    if info.type == FileType.File:
        yield Input(place, info.base_name, info.size, is_named=True)
        return
    if info.type != FileType.Directory:
        raise SourceError(f"{place.name}: no such file or folder. Check the path.")
    sizes = place.files()
    if any(name.rpartition("/")[2] == PLAN_FILE for name in sizes):
        raise SourceError(f"{place.name} holds results. Name the files that they were made from.")
    for name in sorted(sizes, key=_walking_order):
        if not any(map(HIDDEN.match, name.split("/"))):
            yield Input(place / name, name, sizes[name], is_named=False)


def _walking_order(path: str) -> tuple[list[str], str]:
    """As a local run reads a folder: its files, and then its folders."""
    *folders, name = map(natural_order, path.split("/"))
    return folders, name

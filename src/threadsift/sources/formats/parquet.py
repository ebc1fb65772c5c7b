"""Parquet, whose rows are read as the JSON records that they stand for."""

import math
from collections.abc import Iterator
from datetime import UTC, date, datetime
from decimal import Decimal
from typing import IO, Any

from threadsift.core.errors import SourceError
from threadsift.core.records import RecordError
from threadsift.core.threads import Thread
from threadsift.sources.formats.json_threads import record_thread
from threadsift.sources.formats.tables.flat_records import flat_thread
from threadsift.sources.parsing.words import folded
from threadsift.sources.reading import Origin

PARQUET_MARK = b"PAR1"
_ROWS_AT_ONCE = 64


def read_parquet(file: IO[bytes], origin: Origin) -> Iterator[Thread]:
    try:
        from pyarrow import ArrowException
    except ModuleNotFoundError:
        cure = 'In a clone of threadsift, run: pip install ".[ray]"'
        raise SourceError(f"{origin.name} is Parquet, which needs threadsift's ray extra. {cure}") from None
    try:
        for number, row in enumerate(rows_of(open_parquet(file)), start=1):
            thread = None
            with origin.translating(number, "row"):
                thread = row_thread(row, number, origin)
            if thread:
                yield thread
    except (ArrowException, OSError):
        raise SourceError(damaged_parquet(origin.name)) from None


def damaged_parquet(name: str) -> str:
    return f"{name} is a Parquet file that is cut short or damaged. Get it again."


def open_parquet(file: Any) -> Any:
    """Buffered, since otherwise a whole row group is read at once, and that may be the whole file."""
    from pyarrow.parquet import ParquetFile

    return ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)


def rows_of(parquet: Any, first_group: int = 0) -> Iterator[Any]:
    """Each as a batch of one, so that a row which cannot be converted spoils no other."""
    for group in range(first_group, parquet.num_row_groups):
        for batch in parquet.iter_batches(_ROWS_AT_ONCE, row_groups=[group], use_threads=False):
            yield from (batch.slice(index, 1) for index in range(len(batch)))


def row_thread(row: Any, number: int, origin: Origin) -> Thread | None:
    try:
        record = _as_json(row.to_pylist(maps_as_pydicts="strict")[0])
    except (ValueError, OverflowError, KeyError) as error:
        raise SourceError(f"{origin.name}, row {number}: a value is unreadable ({error}). Mend or remove it.") from None
    if not record:
        return None
    read = record_thread
    if not any(kind.num_fields for kind in row.schema.types):  # a plain table, where an empty cell still has its column
        record = dict.fromkeys(row.schema.names) | record
        texts = {folded(column.name) for column in row.schema if "string" in str(column.type)}
        if "labels" in texts and "comments" not in texts:  # as in CSV
            read = flat_thread
    try:
        return read(record, origin)
    except RecordError as error:
        raise SourceError(f"{origin.name}, row {number}: {error}.") from None


def _as_json(value: Any) -> Any:
    match value:
        case dict():  # a schema gives every row every key, so null stands for absent
            return {str(key): plain for key, member in value.items() if (plain := _as_json(member)) is not None}
        case list():
            return list(map(_as_json, value))
        case float() | Decimal():
            return None if not math.isfinite(value) else int(value) if value == int(value) else float(value)
        case datetime() if value.tzinfo:
            return value.astimezone(UTC).isoformat().replace("+00:00", "Z")
        case date():
            return value.isoformat()
        case bytes():  # text from older writers, or a column that is none of ours, such as a hash
            return value.decode(errors="replace")
        case None | str() | int():
            return value
    return str(value)

"""Parquet, whose rows are read as the JSON records that they stand for."""

import math
from collections.abc import Iterator
from datetime import UTC, date, datetime
from decimal import Decimal
from typing import IO, Any

from threadsift.core.errors import SourceError
from threadsift.core.threads import Thread
from threadsift.sources.formats.json_records import NO_WRAPPER, Found
from threadsift.sources.formats.json_threads import record_threads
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
        rows = enumerate(rows_of(open_parquet(file)), start=1)
        yield from record_threads((found for n, row in rows for found in records_of(row, n, origin)), origin, "row")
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


def records_of(row: Any, number: int, origin: Origin) -> list[Found]:
    try:
        record = _as_json(row.to_pylist(maps_as_pydicts="strict")[0])
    except (ValueError, OverflowError, KeyError) as error:
        raise SourceError(f"{origin.name}, row {number}: a value is unreadable ({error}). Mend or remove it.") from None
    # In a plain table, an empty cell still has its column.
    is_plain = not any(kind.num_fields for kind in row.schema.types)
    empty = {column.name: "" if _is_labels_as_text(column) else None for column in row.schema if is_plain}
    return [(number, empty | record, NO_WRAPPER)] if record else []


def _is_labels_as_text(column: Any) -> bool:
    return bool(column.name.lower() == "labels" and "string" in str(column.type))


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

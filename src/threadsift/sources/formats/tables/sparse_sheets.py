"""Refuses an xlsx sheet whose few cells lie far apart. calamine takes 32 bytes for every cell in between."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from typing import IO

from threadsift.core.errors import SourceError

MOST_EMPTY_CELLS = 10_000_000
_EMPTY_FOR_EACH_FILLED = 100  # a wide export is mostly empty too

_SHEET = re.compile(r"xl/worksheets/[^/]+\.xml", re.IGNORECASE)
# Not <c r="A1" s="2"/>, which has a style and no value. The sheet's own <dimension> counts those too.
_FILLED_CELL = re.compile(rb'<(?:\w++:)?c\s(?>[^<>]*?(?<=\s)r=["\']([A-Z]{1,3})([0-9]{1,7}))[^<>]*+(?<!/)>(?!</)')
_CHUNK = 1 << 20


def check_sheets(file: IO[bytes], name: str) -> None:
    # calamine tells another kind of workbook from a damaged one.
    with suppress(zipfile.BadZipFile, zlib.error, EOFError, RuntimeError), zipfile.ZipFile(file) as archive:
        for member in filter(_SHEET.fullmatch, archive.namelist()):
            with archive.open(member) as sheet:
                _check(sheet, name)


def _check(sheet: IO[bytes], name: str) -> None:
    letters, rows, filled = set(), set(), 0
    for column, row in _filled_cells(sheet):
        letters.add(column)
        rows.add(int(row))
        filled += 1
    if not filled:
        return
    columns = sorted((column.decode() for column in letters), key=_column_number)
    span = (_column_number(columns[-1]) - _column_number(columns[0]) + 1) * (max(rows) - min(rows) + 1)
    if span - filled > max(MOST_EMPTY_CELLS, _EMPTY_FOR_EACH_FILLED * filled):
        raise SourceError(
            f"{name} has a sheet that reaches to column {columns[-1]} and row {max(rows)}, with over "
            f"{MOST_EMPTY_CELLS:,} empty cells on the way. Clear the stray cells there."
        )


def _filled_cells(sheet: IO[bytes]) -> Iterator[tuple[bytes, bytes]]:
    held = b""
    while chunk := sheet.read(_CHUNK):
        xml, opening, rest = (held + chunk).rpartition(b"<")
        yield from _FILLED_CELL.findall(xml)
        held = (opening + rest)[:1000]  # a tag may go on in the next chunk


def _column_number(letters: str) -> int:
    return sum((ord(letter) - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))

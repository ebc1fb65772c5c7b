"""Excel and OpenDocument workbooks."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from typing import IO, Any

from threadsift.core.errors import SourceError
from threadsift.core.threads import Thread
from threadsift.sources.formats.tables.sparse_sheets import check_sheets
from threadsift.sources.formats.tables.table import NumberedRow, read_table
from threadsift.sources.reading import NotAnExportError, Origin


def read_workbook(file: IO[bytes], origin: Origin) -> Iterator[Thread]:
    """Every visible sheet that holds threads. Where there are several, a sheet's name is its threads' project."""
    tables, refusals = {}, []
    for name, rows in _sheets(file, origin):
        sheet = replace(origin, name=f"{origin.name}, sheet {name!r}")
        try:
            if threads := list(read_table(rows, sheet)):
                tables[name] = threads
        except NotAnExportError as refusal:
            refusals.append(refusal)
    if refusals and not tables:
        raise refusals[0]
    origin.run.tally.warnings += [f"skipped: {refusal}" for refusal in refusals]
    for name, threads in tables.items():
        yield from (
            thread if thread.project or len(tables) == 1 else replace(thread, project=name) for thread in threads
        )


def _sheets(file: IO[bytes], origin: Origin) -> Iterator[tuple[str, Iterator[NumberedRow]]]:
    import python_calamine as calamine

    check_sheets(file, origin.name)
    file.seek(0)
    try:
        workbook = calamine.CalamineWorkbook.from_filelike(file)
        for sheet in workbook.sheets_metadata:
            if sheet.visible != calamine.SheetVisibleEnum.Visible:
                origin.warn(f"skipped the hidden sheet {sheet.name!r}.")
            elif sheet.typ == calamine.SheetTypeEnum.WorkSheet:
                yield sheet.name, _rows(workbook.get_sheet_by_name(sheet.name, load_merged_cells=False))
    except calamine.CalamineError as error:
        raise SourceError(f"{origin.name} cannot be read as a workbook ({error}). Save it again as xlsx.") from None


def _rows(sheet: Any) -> Iterator[NumberedRow]:
    """One at a time, since a stray cell may stand below a million empty rows."""
    for number, row in enumerate(sheet.iter_rows() if sheet.start else (), start=1):
        if row.count("") < len(row):
            yield number, ["" if cell == "" else _text(cell) for cell in row]


def _text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return value.isoformat() if isinstance(value, date) else re.sub(r"(?:_x000D_|\r)\n?", "\n", str(value))

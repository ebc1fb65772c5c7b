"""Excel and OpenDocument workbooks."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from typing import IO

from threadsift.errors import SourceError
from threadsift.sources.reading import NotAnExportError, Origin
from threadsift.sources.tables.table import read_table
from threadsift.threads import Thread


def read_workbook(file: IO[bytes], origin: Origin) -> Iterator[Thread]:
    """Every visible sheet that holds threads. Where there are several, a sheet's name is its threads' project."""
    tables, refusals = {}, []
    for name, rows in _sheets(file, origin):
        sheet = replace(origin, name=f"{origin.name}, sheet {name!r}")
        try:
            if threads := list(read_table(enumerate(rows, start=1), sheet)):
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


def _sheets(file: IO[bytes], origin: Origin) -> Iterator[tuple[str, list[list[str]]]]:
    import python_calamine as calamine

    file.seek(0)
    try:
        workbook = calamine.CalamineWorkbook.from_filelike(file)
        for sheet in workbook.sheets_metadata:
            if sheet.visible != calamine.SheetVisibleEnum.Visible:
                origin.warn(f"skipped the hidden sheet {sheet.name!r}.")
            elif sheet.typ == calamine.SheetTypeEnum.WorkSheet:
                rows = workbook.get_sheet_by_name(sheet.name, load_merged_cells=False).to_python()
                yield sheet.name, [list(map(_text, row)) for row in rows]
    except calamine.CalamineError as error:
        raise SourceError(f"{origin.name} cannot be read as a workbook ({error}). Save it again as xlsx.") from None


def _text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return value.isoformat() if isinstance(value, date) else re.sub(r"(?:_x000D_|\r)\n?", "\n", str(value))

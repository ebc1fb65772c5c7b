"""Excel and OpenDocument workbooks."""

import re
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from typing import IO, Any

from threadsift.core.errors import SourceError
from threadsift.core.threads import Thread
from threadsift.sources.formats.tables.names import Field, field_of, names_text
from threadsift.sources.formats.tables.sheet_survey import Sheet, survey_xls, survey_zipped
from threadsift.sources.formats.tables.table import NumberedRow, read_table
from threadsift.sources.reading import Origin, Skip, Tally


def sheets_of(
    file: IO[bytes], archive: zipfile.ZipFile | None, origin: Origin
) -> Iterator[tuple[Origin, Iterator[Thread]]]:
    """`archive` is None for the old xls."""
    import python_calamine as calamine

    tally = origin.run.tally
    try:
        surveys = survey_zipped(archive, origin.name) if archive else survey_xls(file)
        file.seek(0)
        workbook = calamine.CalamineWorkbook.from_filelike(file)
        for sheet in workbook.sheets_metadata:
            is_hidden = sheet.visible != calamine.SheetVisibleEnum.Visible
            if sheet.typ == calamine.SheetTypeEnum.WorkSheet and not (is_hidden and tally.withholds(Skip.HIDDEN)):
                cells = workbook.get_sheet_by_name(sheet.name, load_merged_cells=False)
                member = replace(origin, name=f"{origin.name}, sheet {sheet.name!r}", sheet=sheet.name, standing=[])
                yield member, read_table(_rows(cells, surveys[sheet.name], tally), member)
    except (SourceError, MemoryError, GeneratorExit, KeyboardInterrupt):
        raise
    except BaseException as error:  # three parsers, each with errors of its own; a panic in calamine is no Exception
        cause = f"{error!s:.100}" or type(error).__name__
        raise SourceError(f"{origin.name} cannot be read as a workbook ({cause}). Save it again as xlsx.") from None


def _rows(sheet: Any, survey: Sheet, tally: Tally) -> Iterator[NumberedRow]:
    """One at a time, since a stray cell may stand below a million empty rows."""
    if not sheet.start:
        return
    first, height = sheet.start[1], sheet.end[0] + 1
    hidden_rows = {row for rows in survey.hidden_rows for row in range(max(0, rows.start), min(rows.stop, height))}
    hidden = {n for n in range(sheet.width) if any(first + n in columns for columns in survey.hidden_columns)}
    hidden, counted = set() if tally.include_private else hidden, set[int]()
    for number, row in enumerate(sheet.iter_rows()):
        if row.count("") == len(row) or (number in hidden_rows and tally.withholds(Skip.HIDDEN)):
            continue
        cells = ["" if cell == "" else _text(cell) for cell in row]
        for index in [index for index in hidden if cells[index]]:
            is_a_mark = field_of(cells[index]) in (Field.PRIVATE, Field.PUBLIC, Field.ACCESS, Field.PRIVATE_NOTE)
            if index not in counted and is_a_mark and any(map(names_text, cells)):
                hidden.remove(index)  # it says which rows to leave out, and is never shown
            else:
                tally.skipped[Skip.HIDDEN] += index not in counted
                counted.add(index)
                cells[index] = ""
        yield number + 1, cells


def _text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return value.isoformat() if isinstance(value, date) else re.sub(r"(?:_x000D_|\r)\n?", "\n", str(value))

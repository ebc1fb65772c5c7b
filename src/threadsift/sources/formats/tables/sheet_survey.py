"""Finds what calamine does not tell: a sheet's hidden rows and columns, and whether it would fit in memory.

calamine takes 32 bytes for each cell of a sheet's filled area, and a copy of its text for each filled cell.
"""

import io
import posixpath
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import IO, Any
from xml.parsers import expat

from threadsift.core.errors import SourceError
from threadsift.core.limits import MOST_WORKBOOK_CELLS, MOST_WORKBOOK_CHARACTERS

_ADDRESS = re.compile(r"\$?([A-Za-z]{1,7})\$?([0-9]{1,10})")
_HIDING = "1", "true", "collapse", "filter"


@dataclass
class Sheet:
    """Rows and columns count from 0."""

    hidden_rows: list[range] = field(default_factory=list)
    hidden_columns: list[range] = field(default_factory=list)
    height: int = 0
    width: int = 0


class _Survey:
    def __init__(self, archive: zipfile.ZipFile, name: str) -> None:
        self.sheets: dict[str, Sheet] = {}
        self._archive, self._name = archive, name
        self._members = {member.lower(): member for member in archive.namelist()}
        self._cells = self._characters = 0

    def read_xlsx(self) -> None:
        links = [found for _, found, _ in self._tags("xl/_rels/workbook.xml.rels") if found and "Target" in found]
        paths = {link.get("Id"): posixpath.normpath(posixpath.join("xl", link["Target"])) for link in links}
        lengths = [0]
        for tag, attributes, text in self._tags("xl/sharedstrings.xml"):
            lengths[-1] += len(text)
            lengths += [0] * (tag == "si" and attributes is None)
        for tag, attributes, _ in self._tags("xl/workbook.xml"):
            if tag == "sheet" and attributes:
                self._read_worksheet(attributes.get("name", ""), paths.get(attributes.get("id"), ""), lengths)

    def _read_worksheet(self, name: str, path: str, lengths: list[int]) -> None:
        sheet = self.sheets[name] = Sheet()
        row = column = -1
        is_shared = False
        for tag, attributes, text in self._tags(path):
            if attributes is None:
                if tag in ("v", "t"):
                    length = lengths[int(text)] if is_shared and text.strip() else len(text)
                    self._fill(sheet, row + 1, column + 1, length)
            elif tag == "c":
                column, is_shared = column + 1, attributes.get("t") == "s"
                if address := _ADDRESS.fullmatch(attributes.get("r", "")):
                    letters = reversed(address[1].upper())
                    column = sum((ord(letter) - 64) * 26**place for place, letter in enumerate(letters)) - 1
                    row = int(address[2]) - 1
            elif tag == "row":
                row, column = int(attributes.get("r", row + 2)) - 1, -1
                if attributes.get("hidden") in _HIDING:
                    sheet.hidden_rows.append(range(row, row + 1))
            elif tag == "col" and (attributes.get("hidden") in _HIDING or attributes.get("width") == "0"):
                sheet.hidden_columns.append(range(int(attributes.get("min", 1)) - 1, int(attributes.get("max", 0))))

    def read_ods(self) -> None:
        sheet, rows, columns, length, is_filled = Sheet(), range(0), range(0), 0, False
        for tag, attributes, text in self._tags("content.xml"):
            length += len(text)
            if attributes is None:
                if tag.endswith("table-cell") and is_filled:
                    self._fill(sheet, rows.stop, columns.stop, length * len(rows) * len(columns))
            elif tag == "table":
                sheet = self.sheets[attributes.get("name", "")] = Sheet()
                rows = columns = range(0)
            elif tag == "table-row":
                rows, columns = _next(rows, attributes.get("number-rows-repeated")), range(0)
                sheet.hidden_rows += [rows] * (attributes.get("visibility") in _HIDING)
            elif tag == "table-column" or tag.endswith("table-cell"):
                columns = _next(columns, attributes.get("number-columns-repeated"))
                sheet.hidden_columns += [columns] * (attributes.get("visibility") in _HIDING)
                length = len(attributes.get("string-value", "")) + len(attributes.get("formula", ""))
                is_filled = any("value" in key or key == "formula" for key in attributes)
            else:
                length += int(attributes.get("c", 1)) if tag == "s" else 1  # <text:s> is a run of spaces

    def _fill(self, sheet: Sheet, height: int, width: int, characters: int) -> None:
        self._cells -= sheet.height * sheet.width
        sheet.height, sheet.width = max(sheet.height, height), max(sheet.width, width)
        self._cells += sheet.height * sheet.width
        self._characters += characters
        if self._cells > MOST_WORKBOOK_CELLS:
            raise SourceError(
                f"{self._name} is over the limit of {MOST_WORKBOOK_CELLS:,} cells, with a sheet that reaches to "
                f"row {sheet.height:,} and column {sheet.width:,}: clear any stray cells there, or save it as CSV."
            )
        if self._characters > MOST_WORKBOOK_CHARACTERS:
            raise SourceError(f"{self._name} is over the limit of {MOST_WORKBOOK_CHARACTERS:,} characters: split it.")

    def _tags(self, path: str) -> Iterator[tuple[str, dict[str, str] | None, str]]:
        """Each tag without its prefix, its attributes or None if it closes, and the text before it."""
        if (member := self._members.get(path.lower().lstrip("/"))) is None:
            return
        tags: list[tuple[str, dict[str, str] | None, str]] = []
        text: list[str] = []

        def add(tag: str, attributes: dict[str, str] | None = None) -> None:
            plain = attributes and {key.rpartition(":")[2]: value for key, value in attributes.items()}
            tags.append((tag.rpartition(":")[2], plain, "".join(text)))
            text.clear()

        parser = expat.ParserCreate()
        parser.StartElementHandler = parser.EndElementHandler = add
        parser.CharacterDataHandler = text.append
        with self._archive.open(member) as file:
            while chunk := file.read(1 << 16):
                parser.Parse(chunk)
                yield from tags
                tags.clear()
        parser.Parse(b"", True)
        yield from tags


def _next(last: range, repeats: str | None) -> range:
    return range(last.stop, last.stop + min(max(1, int(repeats or 1)), 1 << 40))


def survey_zipped(archive: zipfile.ZipFile, name: str) -> dict[str, Sheet]:
    survey = _Survey(archive, name)
    survey.read_xlsx()
    survey.read_ods()
    return survey.sheets


def survey_xls(file: IO[bytes]) -> dict[str, Sheet]:
    """Its sheets cannot be large: they end at 65,536 rows and 256 columns."""
    import xlrd

    file.seek(0)
    book = xlrd.open_workbook(file_contents=file.read(), formatting_info=True, ragged_rows=True, logfile=io.StringIO())
    return {sheet.name: Sheet(_hidden(sheet.rowinfo_map), _hidden(sheet.colinfo_map)) for sheet in book.sheets()}


def _hidden(formats: dict[int, Any]) -> list[range]:
    return [range(number, number + 1) for number, each in formats.items() if each.hidden]

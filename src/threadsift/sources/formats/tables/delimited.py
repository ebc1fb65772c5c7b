"""CSV and TSV."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING

from threadsift.core.limits import LARGEST_RECORD_CHARACTERS
from threadsift.core.threads import Thread
from threadsift.sources.formats.tables.header import header_score
from threadsift.sources.formats.tables.table import SAMPLE_ROWS, NumberedRow, read_table
from threadsift.sources.parsing.decoding import Text
from threadsift.sources.reading import Hints, Origin

if TYPE_CHECKING:
    from _csv import Reader

_DELIMITERS = ",;\t|"
_NO_DELIMITER = "\x1f"  # a table of one column, whose commas are its text's
_DECLARED = re.compile(r'"?sep=(.)"?\n')  # Excel's hint


def looks_like_a_table(head: str, hints: Hints) -> bool:
    """For a file whose name does not say. A letter with a list of words in it is no table."""
    delimiter = _delimiter(head, hints)
    rows = _sample(head, delimiter)
    scores = [header_score(row, hints) for row in rows[:6]]
    if len(rows) < 2 or (delimiter == "|" and re.search(r"^[ |:]*---", head, re.MULTILINE)):
        return False
    start = scores.index(max(scores))
    widths = [len(row) for row in rows[start:]]
    is_even = len(widths) > 1 and widths.count(widths[0]) >= len(widths) - 1 and widths[1] == widths[0] > 1
    is_spaced = any(
        cell.startswith(" ") for cell in next(csv.reader([head.partition("\n")[0]], delimiter=delimiter), [])
    )
    if scores[start]:
        return is_even or hints.names_columns or (scores[start] > (2 if start else 1) and not is_spaced)
    return is_even and len(rows) > 2 and not is_spaced


def read_delimited(text: Text, origin: Origin) -> Iterator[Thread]:
    return read_table(_rows(text, _delimiter(text.head, origin.run.hints), origin), origin)


def _rows(text: Text, delimiter: str, origin: Origin) -> Iterator[NumberedRow]:
    last_line, is_exhausted = "", False

    def lines() -> Iterator[str]:
        nonlocal last_line, is_exhausted
        for each in text.lines():
            last_line = each
            yield each
        is_exhausted = True

    reader = _reader(lines(), delimiter)
    line, width, is_even = 1, 0, True
    try:
        for cells in reader:
            if is_exhausted:  # the reader asks for a line past the last only from inside quotes
                raise origin.error(
                    line, "the row that starts here is cut short, or a quote in it never closes. Mend it."
                )
            if any(cells):
                if len(cells) < width and is_even and not last_line.endswith("\n"):
                    raise origin.error(line, "the row that starts here is cut short. Export the file again.")
                is_even, width = (True, len(cells)) if len(cells) > width else (is_even and len(cells) == width, width)
            if line > 1 or not _DECLARED.match(last_line):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        raise origin.error(line, "a cell here is far over the limit of 10 MB, or its quote never closes.") from None


def _reader(lines: Iterator[str], delimiter: str) -> "Reader":
    csv.field_size_limit(max(csv.field_size_limit(), LARGEST_RECORD_CHARACTERS))
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True)


def _sample(head: str, delimiter: str) -> list[list[str]]:
    return list(islice(filter(any, _reader(io.StringIO(head), delimiter)), SAMPLE_ROWS))


def _delimiter(head: str, hints: Hints) -> str:
    """The one that gives the best header, or else the most rows of one width."""
    if (declared := _DECLARED.match(head)) and declared[1] in _DELIMITERS:
        return declared[1]

    def merit(delimiter: str) -> tuple[int, int]:
        rows = _sample(head, delimiter)
        widths = Counter(len(row) for row in rows if len(row) > 1)
        names = max((header_score(row, hints) for row in rows[:20] if len(row) > 1), default=0)
        return names, max(widths.values(), default=0)

    best = max(_DELIMITERS, key=merit)
    first = next(iter(_sample(head, best)), [])
    return _NO_DELIMITER if len(first) == 1 and header_score(first, hints) >= max(1, merit(best)[0]) else best

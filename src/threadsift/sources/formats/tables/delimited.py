"""CSV and TSV."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from threadsift.core.limits import LARGEST_POST_BYTES, LARGEST_RECORD_CHARACTERS
from threadsift.core.threads import Thread
from threadsift.sources.formats.tables.header import header_score
from threadsift.sources.formats.tables.table import SAMPLE_ROWS, NumberedRow, read_table
from threadsift.sources.parsing.decoding import Text
from threadsift.sources.reading import Hints, Origin

_DELIMITERS = ",;\t|"
_NO_DELIMITER = "\x1f"  # a table of one column, whose commas are its text's
_DECLARED = re.compile(r'"?sep=(.)"?\n')  # Excel's hint
_TOO_LONG = "a cell here is far over the limit of 10 MB, or its quote never closes."
_UNCLOSED = "the row that starts here is cut short, or a quote in it never closes. Mend it."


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
        return is_even or bool(hints.named_columns) or (scores[start] > (2 if start else 1) and not is_spaced)
    return is_even and len(rows) > 2 and not is_spaced


def read_delimited(text: Text, origin: Origin) -> Iterator[Thread]:
    return read_table(_rows(text, _delimiter(text.head, origin.run.hints), origin), origin)


class _Lines:
    """The lines of a text, of which those of the last row can be read again."""

    def __init__(self, text: Text) -> None:
        self._lines, self._again = text.lines(), list[str]()
        self.taken: list[str] = []
        self.is_exhausted = False

    def __iter__(self) -> "_Lines":
        return self

    def __next__(self) -> str:
        self.is_exhausted = True
        self.taken.append(self._again.pop() if self._again else next(self._lines))
        self.is_exhausted = False
        return self.taken[-1]

    def keep(self, count: int) -> None:
        self._again += reversed(self.taken[count:])
        del self.taken[count:]


def _rows(text: Text, delimiter: str, origin: Origin) -> Iterator[NumberedRow]:
    lines = _Lines(text)
    strict, lenient = _reader(lines, delimiter, strict=True), _reader(lines, delimiter)
    line, width, is_even = 1, 0, True
    while True:
        lines.taken.clear()
        cells: list[str] | None
        try:
            cells = next(strict)
        except StopIteration:
            return
        except csv.Error:
            cells = None
        if (cells is None or lines.taken[1:]) and (plain := _unquoted(lines.taken, delimiter, width, cells is None)):
            cells = plain
            lines.keep(1)
        elif cells is None:
            lines.keep(0)
            try:
                cells = next(lenient)
            except csv.Error:
                raise origin.error(line, _TOO_LONG) from None
            if lines.is_exhausted:  # the reader asks for a line past the last only from inside quotes
                raise origin.error(line, _UNCLOSED)
        if any(cells):
            if len(cells) < width and is_even and not lines.taken[-1].endswith("\n"):
                origin.warn(f"its last row, on line {line}, lacks cells. If the file was cut short, export it again.")
            is_even, width = (True, len(cells)) if len(cells) > width else (is_even and len(cells) == width, width)
        if line > 1 or not _DECLARED.match(lines.taken[0]):
            yield line, cells
        line += len(lines.taken)


def _unquoted(taken: list[str], delimiter: str, width: int, is_broken: bool) -> list[str] | None:
    """The first line as a row, if a quote in it is only text and has swallowed rows that are whole."""
    literal = taken[0].removesuffix("\n").split(delimiter)
    if len(taken[0]) > LARGEST_POST_BYTES or not taken[0].endswith("\n") or (width < 2 and not is_broken):
        return None
    if delimiter == "\t":  # many programs that write tabs never quote
        are_whole = all(line.count("\t") == width - 1 and line[0] != "\t" for line in taken if line.strip())
        return literal if are_whole and (is_broken or taken[3:] or re.search(r'\d"', taken[-1])) else None
    alone = [next(_reader(iter([line.removesuffix("\n")]), delimiter), []) for line in taken[:3]]
    if not (is_broken and taken[1:] and all(len(cells) == width for cells in alone[1:])):
        return None
    return literal if len(literal) == width else alone[0] if len(alone[0]) == width else None


def _reader(lines: Iterator[str], delimiter: str, *, strict: bool = False) -> Iterator[list[str]]:
    csv.field_size_limit(max(csv.field_size_limit(), LARGEST_RECORD_CHARACTERS))
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)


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

"""Finds a table's header row."""

from collections import Counter
from collections.abc import Sequence

from threadsift.sources.formats.tables.columns import LONGEST_NAME, Cells
from threadsift.sources.formats.tables.names import TEXT_FIELDS, Field, field_of
from threadsift.sources.parsing.words import folded
from threadsift.sources.reading import Hints


def header_score(cells: Cells, hints: Hints) -> int:
    """How many fields the cells name; 0 unless one of them can hold a thread's text."""
    names = [cell for cell in cells if 0 < len(cell) < LONGEST_NAME]
    fields = {found[0] for name in names if (found := field_of(name))}
    asked = {folded(name) for name in (hints.title_column, hints.body_column) if name}
    hits = sum(len(cell) < 10 * LONGEST_NAME and folded(cell) in asked for cell in cells) if asked else 0
    has_text = fields.intersection((*TEXT_FIELDS, Field.COMMENT)) or (Field.ID in fields and len(fields) > 2)
    return len(fields) + 10 * hits if has_text or hits else 0


def find_header(rows: Sequence[Cells], hints: Hints) -> int:
    """Titles and notes may stand above it."""
    filled = [sum(map(bool, row)) for row in rows]
    usual = Counter(count for count in filled if count > 1).most_common(1)
    first_full = next(index for index, count in enumerate(filled) if not usual or count >= usual[0][0])
    scores = [header_score(row, hints) for row in rows]
    # Below a full row, one known name is more likely a value, such as "Question".
    scores = [score if index <= first_full or score > 1 or not usual else 0 for index, score in enumerate(scores)]
    best = max(range(len(rows)), key=lambda index: (scores[index], filled[index] > 1))
    return best if scores[best] else first_full

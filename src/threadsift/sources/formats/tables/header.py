"""Finds a table's header row."""

import re
from collections import Counter
from collections.abc import Sequence

from threadsift.sources.formats.tables.names import LOOSE, TEXT_FIELDS, Field, is_question, meaning_of
from threadsift.sources.formats.tables.values import Cells, are_dates, is_number, mean_words, words_in
from threadsift.sources.reading import Hints
from threadsift.sources.spelling import folded

_SENTENCE = re.compile(r"(?:\S++\s){2}.*[.!。]$|https?://|\S++(?<=\w)@", re.DOTALL)


def header_score(cells: Cells, hints: Hints) -> int:
    """How many fields the cells name; 0 unless one of them can hold a thread's text."""
    meanings = ((cell, found) for cell in cells if cell and (found := meaning_of(cell)))
    fields = {field for cell, (field, rank) in meanings if rank < LOOSE or cell.count(" ") < 2} - {Field.OTHER}
    asked = hints.folded_names
    hits = sum(len(cell) < 1000 and folded(cell) in asked for cell in cells) if asked else 0
    has_text = fields.intersection((*TEXT_FIELDS, Field.COMMENT)) or len(fields) > 2
    return len(fields) + 10 * hits if has_text or hits else 0


def find_header(rows: Sequence[Cells], hints: Hints) -> tuple[Cells, int]:
    """The header, and where the data starts. Titles and notes may stand above it. With none, columns get numbers."""
    filled = [sum(map(bool, row)) for row in rows]
    usual = Counter(count for count in filled if count > 1).most_common(1)
    first_full = next(index for index, count in enumerate(filled) if not usual or count >= usual[0][0])
    scores = [header_score(row, hints) for row in rows]
    # One known name is more likely a value, such as "Question", below a full row or beside a sentence.
    likely = [
        index
        for index, row in enumerate(rows)
        if scores[index] > (1 if index <= first_full or filled[index] < 4 else filled[index] // 2)
        or (
            (index == first_full or (scores[index] and (index < first_full or (not usual and index < 4))))
            and not _is_data(row, rows[index + 1 :])
        )
    ]
    if not likely:
        return [f"Column {number + 1}" for number in range(max(map(len, rows)))], first_full
    best = max(likely, key=lambda index: (filled[index] > 1, scores[index]))
    if rows[best + 2 :] and rows[best + 2][0].startswith('{"ImportId"'):  # Qualtrics: codes, questions, then these
        return rows[best + 1], best + 3
    is_subtitled = any("Open-Ended Response" in row for row in rows[best + 1 : best + 2])  # as SurveyMonkey's are
    return rows[best], best + 1 + is_subtitled


def _is_data(row: Cells, below: Sequence[Cells]) -> bool:
    """It has a value that no name looks like, and no name above a column of numbers or dates."""
    for index, name in enumerate(row):
        cells = [each[index] for each in below if index < len(each) and each[index]]
        if name and cells and not _is_figure(name) and all(map(_is_figure, cells)):
            return False
    if sum(bool(meaning_of(cell)) or is_question(cell) for cell in row) > max(1, len(row) / 2):
        return False
    lengths = [mean_words([each[index] for each in below if each[index:]]) for index in range(len(row))]
    is_like_the_rest = all(words_in(cell) >= length / 2 for cell, length in zip(row, lengths, strict=True))
    if below and is_like_the_rest and max(map(words_in, row)) > 1 and not any(map(meaning_of, row)):
        return not any(map(is_question, row))
    return any(
        _is_figure(cell) or _SENTENCE.match(cell[:2000]) or (words_in(cell) > 3 and not is_question(cell))
        for cell in row
    )


def _is_figure(cell: str) -> bool:
    return is_number(cell) or are_dates([cell])

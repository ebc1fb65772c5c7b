"""Works out which of a table's columns holds what."""

import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass

from threadsift.core.errors import SourceError
from threadsift.core.labels import Markup
from threadsift.sources.formats.tables.names import Field, field_of
from threadsift.sources.parsing.dates import readings
from threadsift.sources.parsing.words import folded
from threadsift.sources.reading import NotAnExportError, Origin

Cells = Sequence[str]

JIRA_KEY = re.compile(r"[A-Z][A-Z\d_]*-\d+")
# date;author;text
JIRA_COMMENT = re.compile(r"(?P<date>\d[^;\n]{5,38}\d:\d\d[^;\n]{0,12});(?P<author>[^;\n]*);")
_JIRA_ATTACHMENT = re.compile(r"(?:[^;\n]*;){3}https?://\S+")  # date;author;name;address

LONGEST_NAME = 100
_FEWEST_WORDS_IN_PROSE = 5
_PLAIN_NAMES = ("name", "issue", "task", "feature", "item", "topic")  # a title, if nothing else is
_JIRA_ALL_FIELDS = [Field.SUMMARY, Field.KEY, None, Field.TYPE, Field.STATUS]  # in any language


@dataclass(frozen=True)
class Layout:
    header: Cells
    columns: dict[Field, list[int]]  # the best column first
    is_jira: bool

    @property
    def markup(self) -> Markup:
        return Markup.JIRA if self.is_jira else Markup.PLAIN if Field.RATING in self.columns else Markup.MARKDOWN


def layout_of(header: Cells, sample: Sequence[Cells], origin: Origin) -> Layout:
    """`sample` is the first rows, by which columns with unknown names are judged."""
    named = sorted((found[1], index, found[0]) for index, name in enumerate(header) if (found := field_of(name)))
    columns: dict[Field, list[int]] = {}
    for _, index, field in named:
        columns.setdefault(field, []).append(index)
    values = [[row[index] for row in sample if index < len(row) and row[index]] for index in range(len(header))]
    is_jira = _find_jira_columns(columns, values)
    for field in (Field.TEXT, Field.COMMENT):  # "Reviews" and "Comments" are often counts
        columns[field] = [index for index in columns.get(field, []) if not _are_numbers(values[index])]
    hints, is_told = origin.run.hints, False
    for field, name in ((Field.TITLE, hints.title_column), (Field.BODY, hints.body_column)):
        if name and (asked := _column_named(name, header, origin)) is not None:
            _assign(columns, field, asked)
            is_told = True
    _choose_text_columns(columns, header, values, origin, is_jira=is_jira, is_told=is_told)
    return Layout(header, {field: found for field, found in columns.items() if found}, is_jira)


def _find_jira_columns(columns: dict[Field, list[int]], values: list[list[str]]) -> bool:
    keys = [index for index, cells in enumerate(values) if cells and all(map(JIRA_KEY.fullmatch, cells))]
    # Jira writes its numeric id right after the key.
    paired = [index for index in keys if index + 1 < len(values) and _are_numbers(values[index + 1])]
    if not (Field.KEY in columns or (keys and Field.SUMMARY in columns) or (paired and Field.TITLE not in columns)):
        return False
    if paired[:1] == [1] and Field.SUMMARY not in columns and Field.KEY not in columns and Field.ID not in columns:
        for index, field in enumerate(_JIRA_ALL_FIELDS[: len(values)]):
            if field and field not in columns:
                _assign(columns, field, index)
        _place_jira_details(columns, values)
    if Field.KEY not in columns:
        columns[Field.KEY] = (sorted(set(keys).intersection(columns.get(Field.ID, []))) or paired or keys)[:1]
    named = set(columns.get(Field.COMMENT, []))
    for index, cells in enumerate(values):
        if cells and all(map(_is_jira_comment, cells)) and index not in named:
            columns.setdefault(Field.COMMENT, []).append(index)
    return True


def _is_jira_comment(cell: str) -> bool:
    found = JIRA_COMMENT.match(cell)
    return bool(found and readings(found["date"]) and not _JIRA_ATTACHMENT.fullmatch(cell))


def _place_jira_details(columns: dict[Field, list[int]], values: list[list[str]]) -> None:
    """With all fields, the first dates are Created and Updated. Before them, only the project has a description."""
    dated = [index for index, cells in enumerate(values) if cells and all(":" in c and readings(c) for c in cells)]
    if dated[1:] and dated[1] == dated[0] + 1:
        used = {index for found in columns.values() for index in found}
        columns.setdefault(Field.OTHER, []).extend(index for index in range(dated[0]) if index not in used)
        columns.setdefault(Field.CREATED, [dated[0]])
        columns.setdefault(Field.UPDATED, [dated[1]])


def _choose_text_columns(
    columns: dict[Field, list[int]],
    header: Cells,
    values: list[list[str]],
    origin: Origin,
    *,
    is_jira: bool,
    is_told: bool,
) -> None:
    def take(field: Field, source: Field) -> None:
        if not columns.get(field) and columns.get(source):
            columns[field] = columns.pop(source)

    take(Field.TITLE, Field.SUMMARY)
    if not columns.get(Field.BODY):
        rivals = [index for index in columns.get(Field.TEXT, []) if values[index]] or columns.get(Field.TEXT, [])[:1]
        if len(prose := [index for index in rivals if _mean_words(values[index]) >= 3] or rivals) > 1:
            raise _unclear(header, f"several columns could hold the text: {_listed(header, prose)}", prose, origin)
        columns[Field.BODY] = prose
    elif not is_told and (
        unread := [index for index in columns[Field.TEXT] if _mean_words(values[index]) >= _FEWEST_WORDS_IN_PROSE]
    ):
        taken = _listed(header, columns[Field.BODY][:1])
        origin.warn(f"took the text from {taken}, not {_listed(header, unread)}. For another, pass --body-column.")
    take(Field.BODY, Field.SUMMARY)
    if not is_jira and len(columns.get(Field.COMMENT, [])) == 1:
        take(Field.BODY, Field.COMMENT)
    used = {index for found in columns.values() for index in found}
    free = [index for index in range(len(header)) if index not in used]
    if not columns.get(Field.TITLE):
        # Beside a review, a name is the writer's.
        plain = [index for index in free if folded(header[index]) in _PLAIN_NAMES and _mean_words(values[index]) > 2.5]
        columns[Field.TITLE] = plain[:1]
    if columns.get(Field.BODY) or is_told or (is_jira and Field.SUMMARY in map(_field, header)):
        return
    titles = set(columns[Field.TITLE])
    prose = [index for index in free if index not in titles and _mean_words(values[index]) >= _FEWEST_WORDS_IN_PROSE]
    wordy = [index for index in free if _mean_words(values[index]) > 2.5]
    if len(prose) == 1 and (columns[Field.TITLE] or wordy == prose) and len(header) > 1:
        columns[Field.BODY] = prose
        origin.warn(f"took the text from the column {_listed(header, prose)}. For another, pass --body-column.")
    elif prose or not columns[Field.TITLE]:
        raise _unclear(header, "no column is plainly the text", prose or wordy, origin)


def _field(name: str) -> Field | None:
    return found[0] if (found := field_of(name)) else None


def _assign(columns: dict[Field, list[int]], field: Field, index: int) -> None:
    for found in columns.values():
        if index in found:
            found.remove(index)
    columns[field] = [index]


def _column_named(name: str, header: Cells, origin: Origin) -> int | None:
    for spelling in (str, folded):
        if spelling(name) in (spelled := list(map(spelling, header))):
            return spelled.index(spelling(name))
    if origin.run.is_one_file:
        raise NotAnExportError(f"{origin.name} has no column {name!r}. Its columns are: {_listed(header)}.")
    origin.warn(f"it has no column {name!r}, so its columns were told by their names.")
    return None


def _unclear(header: Cells, problem: str, likely: list[int], origin: Origin) -> SourceError:
    title, body = ["NAME", "NAME", *(shlex.quote(header[index][:LONGEST_NAME]) for index in likely[:2])][-2:]
    return NotAnExportError(
        f"{origin.name}: {problem}. Its columns are: {_listed(header)}. Name one or both, "
        f"as in: --title-column {title} --body-column {body}"
    )


def _listed(header: Cells, indexes: Sequence[int] | None = None) -> str:
    names = header if indexes is None else [header[index] for index in indexes]
    return ", ".join(f'"{name[:LONGEST_NAME]}"' for name in dict.fromkeys(names) if name)


def _are_numbers(cells: Cells) -> bool:
    return bool(cells) and all(cell.replace(".", "", 1).isdecimal() for cell in cells)


def _mean_words(cells: Cells) -> float:
    """Dates count as none, and two Chinese or Japanese characters as one."""
    texts = [cell[:2000] for cell in cells if not readings(cell[:200])]
    words = sum(len(text.split()) + len(re.findall(r"[\u3040-\u9fff]", text)) / 2 for text in texts)
    return words / len(cells) if cells else 0

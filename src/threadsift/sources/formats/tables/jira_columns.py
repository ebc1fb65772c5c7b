"""Knows Jira's CSV by its values, in any language."""

import re

from threadsift.sources.formats.tables.names import Field
from threadsift.sources.formats.tables.values import are_numbers
from threadsift.sources.parsing.dates import readings

Columns = dict[Field, list[int]]  # the best column first

JIRA_KEY = re.compile(r"[A-Z][A-Z\d_]*-\d+")
# date;author;text
JIRA_COMMENT = re.compile(r"(?P<date>\d[^;\n]{5,38}\d:\d\d[^;\n]{0,12});(?P<author>[^;\n]*);")
_JIRA_ATTACHMENT = re.compile(r"(?:[^;\n]*;){3}https?://\S+")  # date;author;name;address
_ALL_FIELDS = [Field.SUMMARY, Field.KEY, None, Field.TYPE, Field.STATUS]


def find_jira_columns(columns: Columns, values: list[list[str]]) -> bool:
    keys = [index for index, cells in enumerate(values) if cells and all(map(JIRA_KEY.fullmatch, cells))]
    # Jira writes its numeric id right after the key.
    paired = [index for index in keys if index + 1 < len(values) and are_numbers(values[index + 1])]
    if not (Field.KEY in columns or (keys and Field.SUMMARY in columns) or (paired and Field.TITLE not in columns)):
        return False
    if paired[:1] == [1] and Field.SUMMARY not in columns and Field.KEY not in columns and Field.ID not in columns:
        for index, field in enumerate(_ALL_FIELDS[: len(values)]):
            if field and field not in columns:
                assign(columns, field, [index])
        _place_details(columns, values)
    if Field.KEY not in columns:
        columns[Field.KEY] = (sorted(set(keys).intersection(columns.get(Field.ID, []))) or paired or keys)[:1]
    named = set(columns.get(Field.COMMENT, []))
    for index, cells in enumerate(values):
        if cells and all(map(_is_comment, cells)) and index not in named:
            columns.setdefault(Field.COMMENT, []).append(index)
    return True


def assign(columns: Columns, field: Field, indexes: list[int]) -> None:
    """These columns hold that field and no other."""
    for other, found in list(columns.items()):
        columns[other] = [index for index in found if index not in indexes]
        if not columns[other]:
            del columns[other]
    columns.pop(field, None)
    if indexes:
        columns[field] = indexes


def _is_comment(cell: str) -> bool:
    found = JIRA_COMMENT.match(cell)
    return bool(found and readings(found["date"]) and not _JIRA_ATTACHMENT.fullmatch(cell))


def _place_details(columns: Columns, values: list[list[str]]) -> None:
    """With all fields, the first dates are Created and Updated. Before them, only the project has a description."""
    dated = [index for index, cells in enumerate(values) if cells and all(":" in c and readings(c) for c in cells)]
    if dated[1:] and dated[1] == dated[0] + 1:
        used = {index for found in columns.values() for index in found}
        columns.setdefault(Field.OTHER, []).extend(index for index in range(dated[0]) if index not in used)
        columns.setdefault(Field.CREATED, [dated[0]])
        columns.setdefault(Field.UPDATED, [dated[1]])

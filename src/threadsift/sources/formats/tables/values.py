"""What a cell holds, and what a column's cells are like."""

import re
from collections.abc import Sequence

from threadsift.sources.parsing.dates import readings

Cells = Sequence[str]

NOTHING = {"", "nan", "null", "n/a", "#n/a", "na", "none", "nat", "-", "--", "---", "[]"}
NOTHING |= {"unscheduled", "no subsystem"}  # YouTrack's
YES = {"yes", "y", "true", "x", "1", "1.0", "ja", "oui", "sí", "sim", "да", "✓", "checked"}
YES |= {"sì", "si", "t", "✔", "✅", "wahr", "vrai", "verdadero"}
NO = {"no", "n", "false", "0", "0.0", "nein", "non", "não", "нет", "public", "unchecked"}
NO |= {"f", "falsch", "faux", "falso", "all users"}  # the last is a group of YouTrack's

_COUNT = re.compile(
    r"(?:[+~▲△↑⬆👍]\ufe0f? ?)?(?:(?P<scaled>\d{1,4}(?:[.,]\d{1,3})?) ?(?P<unit>[km])\b|(?P<float>\d(?:\.\d+)?e\+?0?\d)"
    r"|(?P<whole>-?\d{1,3}(?:[,.'’\s]\d{3}){1,5}|-?\d{1,15})(?:[.,]0{1,2})?)\+?(?: ?[^\W\d]{1,12}| up votes| ?👍)?",
    re.IGNORECASE,
)
_NO_PROSE = re.compile(r"[\[{]\s*[{'\"]|(?:https?://\S+[\s,;]*)+$")  # a data frame's objects, or links


def count_in(cell: str | None) -> int | None:
    """A whole number, as people and spreadsheets write them: 1,200, 1200.0, 1.2E+03, 1.2k or 12 votes."""
    if not (found := _COUNT.fullmatch(cell or "")):
        return None
    if found["whole"]:
        return 0 if found["whole"].startswith("-") else int(re.sub(r"\D", "", found["whole"]))
    unit = {"k": 1e3, "m": 1e6}.get((found["unit"] or "").lower(), 1)
    return round(float((found["scaled"] or found["float"]).replace(",", ".")) * unit)


def is_number(cell: str) -> bool:
    return cell.removeprefix("-").replace(".", "", 1).isdecimal()


def are_numbers(cells: Cells) -> bool:
    return bool(cells) and all(map(is_number, cells))


def are_dates(cells: Cells) -> bool:
    return bool(cells) and all(not is_number(cell) and len(cell) < 50 and readings(cell) for cell in cells)


def words_in(cell: str) -> float:
    """A date counts as none, and two Chinese or Japanese characters as one."""
    text = cell[:2000]
    if _NO_PROSE.match(text) or (len(text) < 45 and readings(text)):
        return 0
    return len(text.split()) + len(re.findall(r"[\u3040-\u9fff]", text)) / 2


def mean_words(cells: Cells) -> float:
    return sum(map(words_in, cells)) / len(cells) if cells else 0


def are_typed(cells: Cells) -> bool:
    """Whether people wrote them, and did not choose them from a list."""
    is_wordy = mean_words(cells) >= 2 or any(words_in(cell) >= 5 for cell in cells)
    once = [cell for cell in cells if cells.count(cell) == 1]
    return is_wordy and (len(cells) < 5 or len(once) > len(cells) / 4 or mean_words(once) >= 5)

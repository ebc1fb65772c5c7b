"""Tells the exports in a folder, an archive or a workbook from what merely lies beside them."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import PurePath

from threadsift.core.errors import SourceError
from threadsift.sources.combining import Found
from threadsift.sources.reading import NotAnExportError, Origin, Skip, Standing

_MOST_ROWS = 50  # a longer table is no lookup table, unless its name says so
_MOST_STRAYS = 5  # more in one folder are what it is for
_ABOUT = re.compile(r"(?:read ?me|licen[cs]e|copying|notice|changelog)(?:\.(?:md|txt|rst))?", re.IGNORECASE)
_LISTS = re.compile(
    r"(?:look ?ups?|legend|instructions|read ?me|labels|milestones|manifest|package|settings|config|users|members"
    r"|votes|voters|organi[sz]ations|statuses|categories|tags|dropdowns?|lists|glossary|pivot.*)(?:\.\w+)*",
    re.IGNORECASE,
)
_ATTACHED = {"attachments", "files", "uploads", "assets"}
_CODE = {".py", ".js", ".ts", ".sh", ".sql", ".ipynb", ".log"}
_EXPORTS = {"", ".json", ".jsonl", ".ndjson", ".csv", ".tsv", ".xml", ".mbox", ".eml", ".txt", ".md", ".zip"}
_EXPORTS |= {".xlsx", ".xlsm", ".xls", ".xlsb", ".ods", ".parquet"}


def without_strays(members: Iterable[tuple[Origin, Iterator[Found]]]) -> Iterator[Found]:
    """A doubtful member waits, and is left out if a likelier one lies in or under its folder."""
    doubtful: list[tuple[Origin, Standing, list[Found]]] = []
    best: dict[PurePath, Standing] = {}
    refusals: list[tuple[Origin, SourceError]] = []
    for origin, found in members:
        path, pieces, first = PurePath(origin.short_name), origin.run.pieces, []
        try:
            if not origin.sheet and _ABOUT.fullmatch(path.name):
                raise NotAnExportError(f"{origin.name} is about its folder. Name it to have it read.")
            first = list(islice(found, 1 if origin.suffix in _EXPORTS else _MOST_ROWS))
        except SourceError as error:
            if not isinstance(error, NotAnExportError) and origin.suffix in _EXPORTS:
                raise
            refusals.append((origin, error))
            continue
        is_a_list = _LISTS.fullmatch(origin.sheet or path.name)
        standing = Standing.GUESSED if is_a_list or origin.suffix in _CODE else Standing.SURE
        if (standing := min([standing, *origin.standing[-1:]])) < Standing.SURE:
            first += islice(found, None if is_a_list else _MOST_ROWS)
        if first and standing < Standing.SURE and (is_a_list or len(first) <= _MOST_ROWS):
            doubtful.append((origin, standing, first))
        elif first or origin.run.pieces > pieces:
            standing = Standing.SURE
            yield from first
            yield from found
        else:
            continue
        best |= {folder: max(standing, best.get(folder, standing)) for folder in path.parents}
    if refusals and not best and refusals[0][0].sheet:
        raise refusals[0][1]
    crowds = Counter(PurePath(origin.short_name).parent for origin, _, _ in doubtful if not origin.sheet)
    for origin, standing, held in doubtful:
        folder = PurePath(origin.short_name).parent
        is_attached = not _ATTACHED.isdisjoint(folder.parts) and standing < max(best.values())
        if is_attached or (standing < best[folder] and crowds[folder] <= _MOST_STRAYS):
            cure = "Save it by itself" if origin.sheet else "Name it"
            said = f"{origin.name} is unlike the exports beside it. {cure} to have it read."
            refusals.append((origin, SourceError(said)))
            origin.run.tally.files -= not origin.sheet
        else:
            yield from held
    for origin, refusal in refusals:
        tally = origin.run.tally
        tally.skip(Skip.SHEET if origin.sheet else Skip.FILE)
        tally.warnings.append(f"skipped: {refusal}")
        tally.layouts.pop(origin.name, None)

"""Keeps the result folder in step with a plan."""

import re
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

from pyarrow.fs import FileType

from threadsift.cluster.places import DRAFT, Place
from threadsift.core.errors import ThreadsiftError
from threadsift.sources.files import HIDDEN
from threadsift.sources.results import (
    PLAN_FILE,
    PROBLEMS_FILE,
    RECEIPTS_FOLDER,
    VECTORS_FOLDER,
    Plan,
    Receipt,
    receipt_name,
)

_PART = re.compile(r"part-\d+-(?P<key>[0-9a-f]{24})\.jsonl")
_BESIDE_A_PART = re.compile(rf"(?:{RECEIPTS_FOLDER}|{VECTORS_FOLDER})/(?P<key>[0-9a-f]{{24}})")
_READERS = 16


def earlier_plan(folder: Place) -> Plan | None:
    """None if no work would be lost by starting afresh."""
    if folder.info().type == FileType.File:
        raise ThreadsiftError(f"{folder.name} is a file, and --ray writes a folder. Name a new or empty one.")
    names = folder.files()
    if PLAN_FILE in names:
        plan = Plan.from_json((folder / PLAN_FILE).read(), (folder / PLAN_FILE).name)
        return plan if any(map(_PART.fullmatch, names)) else None
    if strangers := sorted(name for name in names if not HIDDEN.match(name)):
        raise ThreadsiftError(f"{folder.name} holds other files, such as {strangers[0]}. Name a new or empty folder.")
    return None


def check_same_job(folder: Place, earlier: Plan, settings: dict[str, object], files: set[str]) -> None:
    """Hours of work are not thrown away for a slip of the hand. Files may be added, and may change."""
    for name, value in earlier.settings.items():
        if settings.get(name) != value:
            raise ThreadsiftError(
                f"{folder.name} holds results with another {name} ({value or 'none'}). "
                "Use that again, name another folder, or delete this one."
            )
    if missing := [file.name for file in earlier.files if file.name not in files]:
        raise ThreadsiftError(
            f"{folder.name} holds results of other inputs, such as {missing[0]}. "
            "Name those too, name another folder, or delete this one."
        )


def adopt(folder: Place, plan: Plan) -> None:
    with folder.explained("written"):
        for name in (RECEIPTS_FOLDER, VECTORS_FOLDER):
            folder.system.create_dir((folder / name).path)
    (folder / PLAN_FILE).write([plan.to_json()])
    tidy(folder, plan)


def tidy(folder: Place, plan: Plan) -> None:
    """Renumbers the parts that moved in the order, and removes drafts and the results of input that has changed."""
    parts = plan.parts
    for name in folder.files():
        ours = _PART.fullmatch(name) or _BESIDE_A_PART.fullmatch(name)
        if DRAFT.fullmatch(name.rpartition("/")[2]) or (ours and ours["key"] not in parts):
            (folder / name).delete()
        elif ours and ours.re is _PART and name != parts[ours["key"]]:
            with folder.explained("written"):
                folder.system.move((folder / name).path, (folder / parts[ours["key"]]).path)


def unfinished(folder: Place, plan: Plan) -> set[str]:
    names = folder.files()
    return {key for key, part in plan.parts.items() if part not in names or receipt_name(key) not in names}


def receipts(folder: Place, keys: Sequence[str]) -> Iterator[Receipt]:
    def read(key: str) -> Receipt:
        file = folder / receipt_name(key)
        return Receipt.from_json(file.read(), file.name)

    with ThreadPoolExecutor(_READERS) as pool:
        yield from pool.map(read, keys)


def list_problems(folder: Place, problems: Sequence[str]) -> None:
    if problems:
        (folder / PROBLEMS_FILE).write(f"{problem}\n".encode() for problem in problems)
    else:
        (folder / PROBLEMS_FILE).delete()

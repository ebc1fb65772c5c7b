"""The decisions file: a line of JSON for each mark, only ever appended to."""

import json
import os
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path

from threadsift.core.errors import ThreadsiftError
from threadsift.core.marks import DECISIONS_FILE, OPERANDS, Mark, Marks, Target, Verb

_LINE_START = b'{"mark"'


def decisions_path(given: str | os.PathLike[str] | None) -> Path:
    return Path(DECISIONS_FILE if given is None else given)


def read_marks(path: Path) -> Marks:
    """Empty if there is no such file yet. A line that a crash or a merge spoiled costs only itself."""
    try:
        lines = path.read_bytes().splitlines()
    except FileNotFoundError:
        return Marks(str(path))
    except OSError as error:
        raise ThreadsiftError(f"Cannot read the decisions in {path}: {error.strerror}.") from None
    found = {number: _mark(line, number) for number, line in enumerate(lines, 1) if line.strip()}
    if found and not any(found.values()) and not any(_LINE_START.startswith(ln[:7]) for ln in lines if ln):
        raise ThreadsiftError(f"{path} is not a file of decisions. Name another with --decisions.")
    unreadable = tuple(number for number, mark in found.items() if not mark)
    return Marks(str(path), tuple(filter(None, found.values())), unreadable)


def append_marks(path: Path, marks: Sequence[Mark]) -> None:
    """In one write to a file opened for appending, so that the lines of two writers do not mix."""
    read_marks(path)  # which refuses any other file
    today = datetime.now(UTC).date().isoformat()
    lines = "".join(json.dumps(_record(mark) | {"on": today}, ensure_ascii=False) + "\n" for mark in marks)
    try:
        with path.open("a+b", buffering=0) as file:
            file.seek(max(0, file.seek(0, os.SEEK_END) - 1))
            opening = b"" if file.read(1) in (b"", b"\n") else b"\n"
            content = opening + lines.encode(errors="backslashreplace")
            if file.write(content) < len(content):
                raise ThreadsiftError(f"Cannot write all of the marks to {path}. Is the disk full?")
            os.fsync(file.fileno())
    except OSError as error:
        raise ThreadsiftError(f"Cannot write {path}: {error.strerror}. Name another file with --decisions.") from None


def _record(mark: Mark) -> dict[str, object]:
    threads = [{key: value for key, value in target._asdict().items() if value} for target in mark.targets]
    return {"mark": mark.verb, **({"names": mark.names} if mark.names else {}), "threads": threads}


def _mark(line: bytes, number: int) -> Mark | None:
    try:
        record = json.loads(line)
        verb, names = Verb(record["mark"]), tuple(record.get("names", ()))
        targets = tuple(Target(**target) for target in record.get("threads", ()))
    except (ValueError, LookupError, TypeError, RecursionError):
        return None
    texts = [*names, *(target.id for target in targets), *(part for t in targets for part in t if part is not None)]
    wanted = sum(operand in "AB" for operand in OPERANDS[verb])
    is_whole = len(names) == len(OPERANDS[verb]) - wanted and (verb is Verb.RENAME or len(targets) == wanted)
    return Mark(verb, targets, names, number) if is_whole and all(isinstance(t, str) and t for t in texts) else None

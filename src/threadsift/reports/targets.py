"""Files that a command writes: never one that it reads, and never half of one."""

import io
import os
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from threadsift.core.errors import ThreadsiftError
from threadsift.core.files import replacing

_TELLING_BYTES = 64


def check_target(target: Path, sources: Sequence[str]) -> None:
    """Call it before the slow work, so that none is wasted."""
    with _explained(target):
        real = Path(os.path.realpath(target))
        if not real.parent.is_dir():
            raise ThreadsiftError(f"Cannot write {target}: its folder does not exist. Make it, or name another file.")
        for source in sources:
            if clash := _clash(real, source):
                raise ThreadsiftError(f"Will not write {target}: {clash}.")
        if os.path.lexists(real) and not (real.is_file() and os.access(real, os.W_OK)):
            raise ThreadsiftError(f"Cannot replace {target}: it is read-only, or not a file. Name another file.")
        tempfile.TemporaryFile(dir=real.parent).close()


def replace_file(target: Path, content: bytes) -> None:
    with _explained(target), replacing(target) as file:
        file.write(content)


def _clash(target: Path, source: str) -> str | None:
    if source == "-":
        return "it is the source on standard input. Name another file" if _feeds_standard_input(target) else None
    if not os.path.isdir(source):  # noqa: PTH112 (Path.is_dir raises on a long URL)
        return f"it is the source {source}. Name another file" if _is_same(target, source) else None
    if any(_is_same(folder, source) for folder in target.parents):
        return f"every file in {source} is read as a source. Name a file outside that folder"
    files = (Path(parent, name) for parent, _, names in os.walk(source) for name in names)
    linked = next((file for file in files if _is_same(target, file)), None) if target.exists() else None
    return f"it is the source {linked}. Name another file" if linked else None


def _is_same(path: Path, other: str | Path) -> bool:
    with suppress(OSError):
        return path.samefile(other)
    return False


def _feeds_standard_input(target: Path) -> bool:
    if not (sys.stdin and target.is_file() and isinstance(sys.stdin.buffer, io.BufferedReader)):
        return False
    if os.path.samestat(target.stat(), os.fstat(sys.stdin.fileno())):
        return True
    # Through `cat FILE |`, only the content tells.
    coming = sys.stdin.buffer.peek()
    with target.open("rb") as file:
        return bool(coming) and file.read(max(len(coming), _TELLING_BYTES)) == coming


@contextmanager
def _explained(target: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise ThreadsiftError(f"Cannot write {target}: {error.strerror}. Name a file somewhere else.") from None

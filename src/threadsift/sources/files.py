"""Opens sources: files, folders, gzip, zip and standard input."""

import gzip
import io
import os
import re
import shutil
import sys
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import replace
from pathlib import Path, PurePath
from typing import IO, Any

from threadsift.core.errors import SourceError
from threadsift.core.marks import DECISIONS_FILE
from threadsift.core.threads import Thread
from threadsift.sources.combining import Found
from threadsift.sources.formats.detecting import read_content
from threadsift.sources.formats.parquet import PARQUET_MARK, read_parquet
from threadsift.sources.formats.tables.workbook import read_workbook
from threadsift.sources.reading import NotAnExportError, Origin, Run, Skip, source_name
from threadsift.sources.results import PLAN_FILE, read_results

_HEAD_BYTES = 4096
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_ZIP = b"PK\x03\x04"
_IN_A_WORKBOOK = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
HIDDEN = re.compile(rf"\.|~\$|(?:{re.escape(DECISIONS_FILE)}|__MACOSX|_SUCCESS|_metadata|_common_metadata)$")
_ABOUT_THE_FOLDER = re.compile(r"(?:readme|licen[cs]e|copying|notice|changelog)(?:\.(?:md|txt|rst))?", re.IGNORECASE)


def holds_files(source: str | os.PathLike[str]) -> bool:
    if source == "-":
        return False
    with suppress(OSError, zipfile.BadZipFile):  # reading it will name the fault
        if Path(source).is_file():
            with zipfile.ZipFile(source) as archive:
                return _IN_A_WORKBOOK.isdisjoint(archive.namelist())
        return Path(source).is_dir()
    return False


def read_path(source: str | os.PathLike[str], run: Run) -> Iterator[Found]:
    path = None if source == "-" else Path(source)
    origin = Origin(source_name(source), path, path.name if path else "stdin", run)
    pieces, is_empty = run.pieces, True
    with _explained(origin):
        for found in _read_folder(path, run) if path and path.is_dir() else _read_file(origin):
            is_empty = False
            yield found
    if is_empty and run.pieces == pieces:
        run.tally.empty_sources.append(origin.name)


def _read_folder(folder: Path, run: Run) -> Iterator[Found]:
    def fail(error: OSError) -> None:
        raise SourceError(f"{error.filename} cannot be read: {error.strerror}.")

    for parent, folders, names in os.walk(folder, onerror=fail):
        if PLAN_FILE in names:
            folders.clear()
            yield from read_results(Path(parent), run, _read_file)
            continue
        folders[:] = sorted((name for name in folders if not HIDDEN.match(name)), key=natural_order)
        for name in sorted(names, key=natural_order):
            if not HIDDEN.match(name) and (path := Path(parent, name)).is_file():
                origin = Origin(str(path), path, path.relative_to(folder).as_posix(), run)
                yield from _among_others(_read_file(origin), origin)


def _among_others(found: Iterator[Found], origin: Origin) -> Iterator[Found]:
    try:
        if _ABOUT_THE_FOLDER.fullmatch(PurePath(origin.short_name).name):
            raise NotAnExportError(f"{origin.name} is about its folder. Name it to have it read.")
        with _explained(origin):
            yield from found
    except NotAnExportError as error:
        origin.run.tally.skip(Skip.FILE)
        origin.run.tally.warnings.append(f"skipped: {error}")


def _read_file(origin: Origin) -> Iterator[Found]:
    with (
        origin.path.open("rb") if origin.path else nullcontext(sys.stdin.buffer if sys.stdin else io.BytesIO()) as file
    ):
        yield from _read_stream(file, origin, may_hold_files=True)


def _read_stream(stream: IO[bytes], origin: Origin, *, may_hold_files: bool) -> Iterator[Found]:
    head, stream = _peek(stream)
    if head.startswith(b"\x1f\x8b"):
        head, stream = _peek(gzip.GzipFile(fileobj=stream))
    if not head.startswith((_ZIP, _OLD_EXCEL, PARQUET_MARK)):
        yield from _counted(read_content(stream, head, origin), origin)
        return
    with tempfile.TemporaryFile() as copy:  # these formats are read from their end
        shutil.copyfileobj(stream, copy)
        if head.startswith(PARQUET_MARK):
            yield from _counted(read_parquet(copy, origin), origin)
        elif head.startswith(_OLD_EXCEL) or _IN_A_WORKBOOK.intersection(zipfile.ZipFile(copy).namelist()):
            yield from _counted(read_workbook(copy, origin), origin)
        elif may_hold_files and "[Content_Types].xml" not in (archive := zipfile.ZipFile(copy)).namelist():
            yield from _read_archive(archive, origin)
        else:
            raise NotAnExportError(f"{origin.name} is an archive or an office document. Unpack it, or save it as text.")


def _read_archive(archive: zipfile.ZipFile, origin: Origin) -> Iterator[Found]:
    if any(PurePath(name).name == PLAN_FILE for name in archive.namelist()):
        raise SourceError(f"{origin.name} holds a folder of results. Unpack it, so that it can be checked.")
    for member in sorted(archive.infolist(), key=lambda member: natural_order(member.filename)):
        path = PurePath(member.filename)
        if member.is_dir() or any(map(HIDDEN.match, path.parts)):
            continue
        inner = replace(origin, name=f"{origin.name}/{path}", path=None, short_name=member.filename)
        try:
            stream = archive.open(member)
        except RuntimeError:
            raise SourceError(f"{origin.name} is locked, or packed in an unusual way. Unpack it first.") from None
        with stream:
            yield from _among_others(_read_stream(stream, inner, may_hold_files=False), inner)


def _counted(threads: Iterator[Thread], origin: Origin) -> Iterator[Found]:
    for thread in threads:
        yield origin, thread
    origin.run.tally.files += 1


@contextmanager
def _explained(origin: Origin) -> Iterator[None]:
    try:
        yield
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise SourceError(f"{origin.name} is a damaged gzip file ({error}). Download or export it again.") from None
    except zipfile.BadZipFile:
        raise SourceError(f"{origin.name} is a zip or xlsx file that is cut short or damaged. Get it again.") from None
    except FileNotFoundError:
        raise SourceError(f"{origin.name}: no such file. Check the path.") from None
    except OSError as error:
        raise SourceError(f"{origin.name} cannot be read: {error.strerror}.") from None


def natural_order(name: str) -> str:
    """Page 2 comes before page 10."""
    return re.sub(r"\d+", lambda number: number[0].zfill(20), name)


def _peek(stream: Any) -> tuple[bytes, IO[bytes]]:
    """The first bytes, and a stream that still begins with them. A pipe's own `peek` may give just one."""
    head = stream.read(_HEAD_BYTES)
    return head, io.BufferedReader(_Rejoined(head, stream))


class _Rejoined(io.RawIOBase):
    def __init__(self, head: bytes, rest: io.BufferedIOBase) -> None:
        self._head, self._rest = io.BytesIO(head), rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        return self._head.readinto(buffer) or self._rest.readinto1(buffer)

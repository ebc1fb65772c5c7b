"""Opens sources: files, folders, gzip, zip and standard input."""

import gzip
import io
import lzma
import os
import re
import shutil
import sys
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import repeat
from pathlib import Path, PurePath
from typing import IO, Any

from threadsift.core.errors import SourceError
from threadsift.core.limits import ALWAYS_UNPACKED_BYTES, MOST_UNPACKED_RATIO
from threadsift.core.marks import DECISIONS_FILE
from threadsift.core.threads import Thread
from threadsift.sources.combining import Found
from threadsift.sources.formats.detecting import read_content
from threadsift.sources.formats.parquet import PARQUET_MARK, read_parquet
from threadsift.sources.formats.tables.workbook import sheets_of
from threadsift.sources.reading import NotAnExportError, Origin, Run, source_name
from threadsift.sources.results import PLAN_FILE, read_results
from threadsift.sources.strays import without_strays

_HEAD_BYTES = 4096
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_GZIP = b"\x1f\x8b"
_ZIP = b"PK\x03\x04"
_IN_A_WORKBOOK = {"xl/workbook.xml", "content.xml"}
HIDDEN = re.compile(rf"\.|~\$|(?:{re.escape(DECISIONS_FILE)}|__MACOSX|_SUCCESS|_metadata|_common_metadata)$")


def read_path(source: str | os.PathLike[str], run: Run) -> Iterator[Found]:
    path = None if source == "-" else Path(source)
    origin = Origin(source_name(source), path, path.name if path else "stdin", run)
    run.reading, pieces, is_empty = origin, run.pieces, True
    with _explained(origin):
        for found in without_strays(_files_in(path, run)) if path and path.is_dir() else _read_file(origin):
            is_empty = False
            yield found
    if is_empty and run.pieces == pieces:
        run.tally.empty_sources.append(origin.name)


def _files_in(folder: Path, run: Run) -> Iterator[tuple[Origin, Iterator[Found]]]:
    def fail(error: OSError) -> None:
        raise SourceError(f"{error.filename} cannot be read: {error.strerror}.")

    for parent, folders, names in os.walk(folder, onerror=fail):
        if PLAN_FILE in names:
            folders.clear()
            yield Origin(parent, None, PLAN_FILE, run), read_results(Path(parent), run, _read_file)
            continue
        clones = [name for name in ("repository", "wiki") if Path(parent, name, ".git").exists()]  # in a backup
        run.tally.warnings += [f"skipped: {Path(parent, name)} is a clone. Name it to have it read." for name in clones]
        folders[:] = sorted((name for name in folders if not (HIDDEN.match(name) or name in clones)), key=natural_order)
        for name in sorted(names, key=natural_order):
            if not HIDDEN.match(name) and (path := Path(parent, name)).is_file():
                origin = Origin(str(path), path, path.relative_to(folder).as_posix(), run)
                yield origin, _read_file(origin)


def _read_file(origin: Origin) -> Iterator[Found]:
    with _explained(origin):
        if not origin.path:
            yield from _read_stream(sys.stdin.buffer if sys.stdin else io.BytesIO(), origin, may_hold_files=True)
            return
        with origin.path.open("rb") as file:
            if file.seekable() and file.peek(2).startswith(_GZIP):  # so that a refusal comes before any work
                with suppress(EOFError, zlib.error, gzip.BadGzipFile):
                    unpacked = _Unpacked(file, origin)
                    while unpacked.size <= 2 * ALWAYS_UNPACKED_BYTES and unpacked.read(1 << 16):
                        pass
                file.seek(0)
            size, tally = os.fstat(file.fileno()).st_size if file.seekable() else 0, origin.run.tally
            for found in _read_stream(file, origin, may_hold_files=True):
                if size and (tally.share_read or file.tell() < size):  # some formats are taken in whole at once
                    tally.share_read = file.tell() / size
                yield found


def _read_stream(stream: IO[bytes], origin: Origin, *, may_hold_files: bool) -> Iterator[Found]:
    head, stream = _peek(stream)
    if head.startswith(_GZIP):
        head, stream = _peek(io.BufferedReader(_Unpacked(stream, origin)))
    if not head.startswith((_ZIP, _OLD_EXCEL, PARQUET_MARK)):
        yield from _counted(read_content(stream, head, origin), origin)
        return
    with tempfile.TemporaryFile() as copy:  # these formats are read from their end
        shutil.copyfileobj(stream, copy)
        if head.startswith(PARQUET_MARK):
            yield from _counted(read_parquet(copy, origin), origin)
            return
        origin.run.streams = False
        size, archive = copy.tell(), None if head.startswith(_OLD_EXCEL) else zipfile.ZipFile(copy)
        if archive:
            _check_size(sum(member.file_size for member in archive.infolist()), size, origin)
        if not archive or _IN_A_WORKBOOK.intersection(archive.namelist()):
            sheets = sheets_of(copy, archive, origin)
            yield from without_strays((sheet, zip(repeat(sheet), threads)) for sheet, threads in sheets)
            origin.run.tally.files += 1
        elif may_hold_files and "[Content_Types].xml" not in archive.namelist():
            origin.run.is_one_file = False
            yield from without_strays(_members_of(archive, origin))
        else:
            raise NotAnExportError(f"{origin.name} is an archive or an office document. Unpack it, or save it as CSV.")


def _members_of(archive: zipfile.ZipFile, origin: Origin) -> Iterator[tuple[Origin, Iterator[Found]]]:
    def read(member: zipfile.ZipInfo, inner: Origin) -> Iterator[Found]:
        with _explained(inner):
            try:
                stream = archive.open(member)
            except RuntimeError:
                raise SourceError(f"{origin.name} is locked, or packed in an unusual way. Unpack it first.") from None
            with stream:
                yield from _read_stream(stream, inner, may_hold_files=False)

    if any(PurePath(name).name == PLAN_FILE for name in archive.namelist()):
        raise SourceError(f"{origin.name} holds a folder of results. Unpack it, so that it can be checked.")
    for member in sorted(archive.infolist(), key=lambda member: natural_order(member.filename)):
        path = PurePath(member.filename)
        if path.name and not member.is_dir() and not any(map(HIDDEN.match, path.parts)):
            inner = Origin(f"{origin.name}/{path}", None, member.filename, origin.run)
            yield inner, read(member, inner)


def _check_size(unpacked: int, packed: int, origin: Origin) -> None:
    if unpacked > max(ALWAYS_UNPACKED_BYTES, MOST_UNPACKED_RATIO * packed):
        raise SourceError(
            f"{origin.name} unpacks to over {MOST_UNPACKED_RATIO} times its size, which is the limit, "
            "and more than any export does."
        )


def _counted(threads: Iterator[Thread], origin: Origin) -> Iterator[Found]:
    for thread in threads:
        yield origin, thread
    origin.run.tally.files += 1


@contextmanager
def _explained(origin: Origin) -> Iterator[None]:
    try:
        yield
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise SourceError(f"{origin.name} is a damaged gzip or zip file ({error}). Get it again.") from None
    except MemoryError:
        raise SourceError(f"{origin.name} has a record that does not fit in memory. Split it.") from None
    except (zipfile.BadZipFile, NotImplementedError, UnicodeDecodeError, lzma.LZMAError):
        raise SourceError(f"{origin.name} is a zip or xlsx file that is cut short or damaged. Get it again.") from None
    except FileNotFoundError:
        raise SourceError(f"{origin.name}: no such file. Check the path.") from None
    except OSError as error:
        raise SourceError(f"{origin.name} cannot be read: {error.strerror or error}.") from None


def natural_order(name: str) -> str:
    """Page 2 comes before page 10."""
    return re.sub(r"\d+", lambda number: number[0].zfill(20), name)


def _peek(stream: Any) -> tuple[bytes, IO[bytes]]:
    """The first bytes, and a stream that still begins with them. A pipe's own `peek` may give just one."""
    head = stream.read(_HEAD_BYTES)
    return head, io.BufferedReader(_Rejoined(head, stream))


class _Rejoined(io.RawIOBase):
    def __init__(self, head: bytes, rest: io.BufferedIOBase) -> None:
        self._head, self._rest, self.size = io.BytesIO(head), rest, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        count = self._head.readinto(buffer) or self._rest.readinto1(buffer)
        self.size += count
        return count


class _Unpacked(_Rejoined):
    def __init__(self, stream: Any, origin: Origin) -> None:
        self._packed, self._origin = _Rejoined(b"", stream), origin
        super().__init__(b"", gzip.GzipFile(fileobj=io.BufferedReader(self._packed), mode="rb"))

    def readinto(self, buffer: Any) -> int:
        count = super().readinto(buffer)
        _check_size(self.size, self._packed.size, self._origin)
        return count

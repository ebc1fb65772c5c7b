"""JSON Lines, gzipped or not, in shards of whole lines."""

import gzip
import hashlib
import io
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath

from threadsift.cluster.places import Place
from threadsift.cluster.shards import Cut, Shard, on_its_own
from threadsift.core.errors import SourceError
from threadsift.core.threads import Thread
from threadsift.sources.formats.json_cursor import Cursor
from threadsift.sources.formats.json_records import json_records
from threadsift.sources.formats.json_threads import threads_alone
from threadsift.sources.parsing.decoding import encoding_of, is_wide
from threadsift.sources.reading import NotAnExportError, Origin

LARGEST_SHARD_BYTES = 16 << 20
LONGEST_LINE_BYTES = 256 << 20
_SAMPLE_BYTES = 1 << 17
_BOM = b"\xef\xbb\xbf"


@dataclass(frozen=True, kw_only=True)
class LineShard(Shard):
    start: int  # in the unpacked bytes
    encoding: str


class Lines:
    """An open file. It serves shard after shard, since gzip can be read only from its beginning."""

    def __init__(self, file: Place) -> None:
        self.file, self.position = file, 0
        plain = io.BufferedReader(file.open(), 1 << 20)
        self._is_packed = plain.peek().startswith(b"\x1f\x8b")
        self._stream = gzip.GzipFile(fileobj=plain) if self._is_packed else plain

    def next(self) -> bytes:
        line = self._stream.readline(LONGEST_LINE_BYTES)
        self.position += len(line)
        return line

    def threads(self, shard: LineShard, origin: Origin, problems: list[str]) -> Iterator[Thread]:
        for number, line in enumerate(self._lines_of(shard), start=shard.first):
            try:
                yield from _threads_in(line.decode(shard.encoding), number, origin)
            except UnicodeDecodeError:
                cure = "Mend it, or name the file's encoding with --encoding."
                problems.append(str(origin.error(number, f"a byte here is not {shard.encoding.upper()}. {cure}")))
            except SourceError as error:
                problems.append(str(error))

    def _lines_of(self, shard: LineShard) -> list[bytes]:
        with self.file.explained("read"):
            if not self._is_packed:
                self.position = self._stream.seek(shard.start)
            elif self.position > shard.start:
                self.position = self._stream.seek(0)
            while self.position < shard.start and self.next():  # as `cut_lines` read it, to stop short of any damage
                pass
            lines = [self.next() for _ in range(shard.count)]
        if _digest(lines) != shard.digest:
            raise shard.changed()
        return lines


def cut_lines(file: Place, most_lines: int, encoding: str | None) -> Cut:
    """Reads the file once. Shards end after a number of lines, so that mending a line changes only its own."""
    cut = Cut()
    for first, start, lines in _batches(Lines(file), most_lines, cut.problems):
        if not cut.shards:
            _check_format(file, lines)
            encoding = "utf-8" if lines[0].startswith(_BOM) else encoding
        if not encoding and (sample := b"".join(line for line in lines if not line.isascii())[:_SAMPLE_BYTES]):
            encoding = encoding_of(sample) or "utf-8"
            if encoding != "utf-8":
                cure = "If its letters look wrong, pass --encoding."
                cut.warnings.append(f"{file.name}: this is not UTF-8, and was read as {encoding}. {cure}")
        cut.shards.append(
            LineShard(
                file=file,
                first=first,
                count=len(lines),
                digest=_digest(lines),
                start=start,
                encoding=encoding or "utf-8",
            )
        )
    return cut


def _batches(source: Lines, most_lines: int, problems: list[str]) -> Iterator[tuple[int, int, list[bytes]]]:
    """Runs of lines that are not all blank, each with the number and the offset of its first."""
    first, has_more = 1, True
    while has_more:
        start, lines, passed_over = source.position, list[bytes](), 0
        try:
            while len(lines) < most_lines and source.position - start < LARGEST_SHARD_BYTES:
                if not (has_more := bool(line := source.next())):
                    break
                if _is_cut_off(line):
                    while _is_cut_off(source.next()):
                        pass
                    passed_over = 1
                    place = f"{source.file.name}, line {first + len(lines)}"
                    problems.append(f"{place}: this line is over {LONGEST_LINE_BYTES >> 20} MB. Put a thread on each.")
                    break
                lines.append(line)
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            has_more, place = False, f"{source.file.name}, line {first + len(lines)}"
            problems.append(f"{place}: the gzip file is damaged, and ends here ({error}). Get it again.")
        if not all(line.isspace() for line in lines):
            yield first, start, lines
        first += len(lines) + passed_over


def _is_cut_off(line: bytes) -> bool:
    return len(line) == LONGEST_LINE_BYTES and not line.endswith(b"\n")


def _check_format(file: Place, lines: list[bytes]) -> None:
    opening = [line.removeprefix(_BOM).rstrip() for line in lines if not line.isspace()][:3]
    if is_wide(lines[0][:4]) and opening[0].strip(b"\x00\xfe\xff").startswith(b"{"):
        raise SourceError(f"{file.name} is UTF-16 or UTF-32, which --ray does not read. Save it as UTF-8.")
    is_named_so = PurePosixPath(file.name.lower().removesuffix(".gz")).suffix in (".jsonl", ".ndjson")
    has_a_record = any(line.startswith((b"{", b"[{")) and line.endswith((b"}", b"}]")) for line in opening)
    if opening[0] in (b"{", b"[", b"[{") or not (is_named_so or has_a_record):
        raise NotAnExportError(
            f"{file.name} is neither JSON Lines, with a thread on each line, nor Parquet. Analyze it without --ray."
        )


def _threads_in(line: str, number: int, origin: Origin) -> Iterator[Thread]:
    cursor = Cursor(iter([line.rstrip("\r\n")]), origin)
    cursor.line = number
    for record in json_records(cursor):
        with on_its_own(origin, f"line {number}"):
            threads = threads_alone(record, origin)
        yield from threads


def _digest(lines: list[bytes]) -> str:
    digest = hashlib.sha256()
    for line in lines:
        digest.update(line)
    return digest.hexdigest()

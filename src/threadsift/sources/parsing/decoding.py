"""A stream of bytes as a stream of text, with every line ending in a line feed."""

import codecs
import io
import json
from collections.abc import Iterator
from itertools import chain
from typing import IO

from threadsift.sources.reading import NotAnExportError, Origin

_CHUNK = 1 << 16
_CODE_PAGES = [*(f"cp{number}" for number in range(1250, 1257)), "cp932", "gb18030", "cp949", "big5hkscs"]


class Text:
    """`head` is its beginning, by which the format is told. It can be read once, as `chunks` or as `lines`."""

    def __init__(self, stream: IO[bytes], origin: Origin) -> None:
        self.chunks = _decoded(stream, origin)
        self.head = next(self.chunks, "")
        self._rest, self.chunks = self.chunks, chain([self.head], self.chunks)

    def is_all_in_head(self) -> bool:
        more = next(self._rest, "")
        self.chunks = chain([self.head + more], self._rest)
        return not more

    def lines(self) -> Iterator[str]:
        started: list[str] = []
        for chunk in self.chunks:
            *whole, rest = chunk.split("\n")
            for line in whole:
                yield "".join([*started, line, "\n"])
                started = []
            started.append(rest)
        if last := "".join(started):
            yield last


def is_wide(head: bytes) -> bool:
    return not json.detect_encoding(head).startswith("utf-8")


def encoding_of(sample: bytes) -> str | None:
    """None if it is no text. UTF-8 with a little damage is still UTF-8, so that the damage gets reported."""
    as_utf8 = sample.decode("utf-8", errors="ignore")
    sound = len(as_utf8) - len(as_utf8.encode("ascii", errors="ignore"))
    if 2 * sound >= len(sample) - len(as_utf8.encode()):
        return "utf-8"
    import chardet

    telling = b"\n".join(line for line in sample.split(b"\n") if not line.isascii())
    found = chardet.detect(telling, include_encodings=_CODE_PAGES, no_match_encoding=None, compat_names=False)
    return found["encoding"]


def _decoded(stream: IO[bytes], origin: Origin) -> Iterator[str]:
    content = stream.read(_CHUNK)
    marked = json.detect_encoding(content)
    # Until a byte beyond ASCII comes, any answer would be a guess, and none is needed.
    encoding = marked if marked != "utf-8" else origin.run.hints.encoding
    if (b"\x00\x00" if encoding is None else b"\x00" * 8) in content[:1000]:
        raise NotAnExportError(f"{origin.name} is not text, nor any other format that threadsift reads.")
    decoder = codecs.getincrementaldecoder(encoding or "ascii")()
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    line = 1
    while True:
        if encoding is None and not content.isascii():
            content += stream.read(_CHUNK) + stream.readline(_CHUNK)
            encoding = _chosen_encoding(content, line, origin)
            decoder = codecs.getincrementaldecoder(encoding)()
        try:
            text, fault = decoder.decode(content, final=not content), None
        except UnicodeDecodeError as error:
            text, fault = error.object[: error.start].decode(error.encoding.replace("charmap", encoding or "")), error
        text = newlines.decode(text.lstrip("\ufeff") if line == 1 else text, final=not content)
        line += text.count("\n")
        if text:
            yield text
        if fault and not content:
            raise origin.error(line, "the file is cut short in the middle of a character. Export it again.")
        if fault:
            cure = "Mend it, or name the file's encoding with --encoding."
            raise origin.error(line, f"a byte here is not {(encoding or '').removesuffix('-sig').upper()}. {cure}")
        if not content:
            return
        content = stream.read(_CHUNK)


def _chosen_encoding(sample: bytes, line: int, origin: Origin) -> str:
    if not (encoding := encoding_of(sample)):
        line += sample.decode("ascii", errors="replace").partition("\ufffd")[0].count("\n")
        cure = "Save the file as UTF-8, or name its encoding with --encoding."
        raise NotAnExportError(str(origin.error(line, f"this is not text in UTF-8 or a Windows code page. {cure}")))
    if encoding != "utf-8":
        origin.warn(f"this is not UTF-8, and was read as {encoding}. If its letters look wrong, pass --encoding.")
    return encoding

"""A stream of bytes as a stream of text, with every line ending in a line feed."""

import codecs
import io
import json
import re
from collections.abc import Iterator
from itertools import chain
from typing import IO

import charset_normalizer

from threadsift.sources.reading import NotAnExportError, Origin

_CHUNK = 1 << 16
_OTHER_CODE_PAGES = ["cp1250", "cp1251", "cp1253", "cp1255", "cp1256", "cp932", "gb18030", "cp949", "cp950"]
# What other alphabets look like in Windows-1252: runs of accents, signs inside words, and Czech's letters.
_NOT_WESTERN = re.compile(r"[¡-ÿƒ]{3,}|(?<=[a-z])[³¹¿¯¾Ÿ]|[³¹£](?=[a-z]{2})|ì[a-z]|ø[íá]|[ìø][šž]")
_FEWEST_TELLING_BYTES = 24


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
    """UTF-8 if it is that but for a little damage, or else a Windows code page. None where that would be a guess."""
    as_utf8 = sample.decode("utf-8", errors="replace")
    damaged = as_utf8.count("\ufffd")
    if 2 * (_beyond_ascii(as_utf8) - damaged) >= damaged:
        return "utf-8"
    # charset-normalizer takes French for Czech, so it is asked only about text that cannot be Western.
    western = sample.decode("cp1252", errors="replace")
    odd = sum(map(len, _NOT_WESTERN.findall(western)))
    if "\ufffd" not in western and 5 * odd < _beyond_ascii(western):
        return "cp1252"
    if _beyond_ascii(western) < _FEWEST_TELLING_BYTES:
        return None
    telling = b"\n".join(line for line in sample.split(b"\n") if not line.isascii())
    best = charset_normalizer.from_bytes(telling, cp_isolation=_OTHER_CODE_PAGES, preemptive_behaviour=False).best()
    return best.encoding if best else None


def _beyond_ascii(text: str) -> int:
    return len(text) - len(text.encode("ascii", errors="ignore"))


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
        raise NotAnExportError(str(origin.error(line, f"this is not text in UTF-8 or Windows-1252. {cure}")))
    if encoding != "utf-8":
        origin.warn(f"this is not UTF-8, and was read as {encoding}. If its letters look wrong, pass --encoding.")
    return encoding

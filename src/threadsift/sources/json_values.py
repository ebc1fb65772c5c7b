"""Streams the values of JSON Lines, of an array, or of several of either, each with its line number."""

import codecs
import io
import json
import re
from collections.abc import Iterator
from typing import Any

from threadsift.errors import SourceError

_CHUNK = 1 << 16
_LONGEST_LITERAL = 16  # a value cut by the end of the buffer fails this close to the end, unless it is a string
_NOT_SPACE = re.compile(r"[^\s\ufeff]")
_DECODER = json.JSONDecoder(parse_constant=lambda _: None)  # data frames write NaN for "no value"
# Bad bytes are marked, not raised at once, so that the error has a line and the records before it are read.
_UNDECODABLE = "\udcff"
_MARK_UNDECODABLE = "threadsift.mark"
codecs.register_error(_MARK_UNDECODABLE, lambda fault: (_UNDECODABLE, fault.end))


def json_values(stream: io.BufferedIOBase, encoding: str, name: str) -> Iterator[tuple[int, Any]]:
    """The items of a top-level array count as values of their own."""
    cursor = _Cursor(io.TextIOWrapper(stream, encoding, errors=_MARK_UNDECODABLE), name)  # type: ignore[type-var]
    while character := cursor.peek():
        if character != "[":
            yield cursor.line, cursor.value()
            continue
        cursor.skip()
        while cursor.peek() not in ("]", ""):
            yield cursor.line, cursor.value()
            if cursor.peek() == ",":
                cursor.skip()
            elif cursor.peek() not in ("]", ""):
                raise cursor.error("a comma or a closing ] is missing here. Mend it, or export the file again.")
        if not cursor.peek():
            raise cursor.error("the file is cut short: its list never closes. Export it again.")
        cursor.skip()


class _Cursor:
    def __init__(self, text: io.TextIOBase, name: str) -> None:
        self._text, self._name = text, name
        self._buffer, self._position = "", 0
        self.line = 1

    def peek(self) -> str:
        """Move to the next character that is not white space, and give it; "" at the end."""
        while not (found := _NOT_SPACE.search(self._buffer, self._position)):
            self._move(len(self._buffer))
            if not self._read_more():
                return ""
        self._move(found.start())
        return found[0]

    def skip(self) -> None:
        self._position += 1

    def value(self) -> Any:
        while True:
            try:
                value, end = _DECODER.raw_decode(self._buffer, self._position)
            except json.JSONDecodeError as fault:
                is_at_end = fault.msg.startswith("Unterminated") or fault.pos > len(self._buffer) - _LONGEST_LITERAL
                if not (is_at_end and self._read_more()):
                    raise self._syntax_error(fault) from None
            except (RecursionError, ValueError):
                raise self.error("this record is nested too deeply or holds a huge number. Remove it.") from None
            else:
                if (undecodable := self._buffer.find(_UNDECODABLE, self._position, end)) >= 0:
                    self._move(undecodable)
                    raise self.error("this is not UTF-8, as JSON must be. Save the file as UTF-8.")
                self._move(end)
                return value

    def error(self, problem: str) -> SourceError:
        return SourceError(f"{self._name}, line {self.line}: {problem}")

    def _syntax_error(self, fault: json.JSONDecodeError) -> SourceError:
        if fault.msg.startswith("Unterminated") or not self._buffer[fault.pos :].strip():
            return self.error("the record that starts here is cut short. Export the file again.")
        # A record of JSON Lines that lacks its end fails on the next line, which is innocent.
        if not self._buffer.startswith("\n{", fault.pos - 1):
            self._move(fault.pos)
        near = self._buffer[max(0, fault.pos - 20) : fault.pos + 20]
        cause = fault.msg.removesuffix(" at").lower()
        return self.error(f"this is not valid JSON ({cause}, near {near!r}). Mend or remove the line.")

    def _move(self, position: int) -> None:
        self.line += self._buffer.count("\n", self._position, position)
        self._position = position

    def _read_more(self) -> bool:
        pending = self._buffer[self._position :]
        # Doubling keeps the time linear for a record that is far longer than a chunk.
        more = self._text.read(max(_CHUNK, len(pending)))
        if more:
            self._buffer, self._position = pending + more, 0
        return bool(more)

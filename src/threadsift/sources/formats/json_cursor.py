"""Moves through JSON text a value at a time, holding little more than that value in memory."""

import json
import re
from collections.abc import Iterator
from typing import Any

from threadsift.core.errors import SourceError
from threadsift.sources.reading import Origin

_LONGEST_LITERAL = 32  # a value cut by the end of the buffer fails this close to the end, unless it is a string
_NOT_SPACE = re.compile(r"[^\s\ufeff]")
_BEGUN_LITERAL = re.compile(r"(?:t|tru?|f|fa|fals?|n|nul?|-|\.|\\?u\w{0,4})?\s*")
_DECODER = json.JSONDecoder(parse_constant=lambda _: None)  # data frames write NaN for "no value"


class Cursor:
    def __init__(self, chunks: Iterator[str], origin: Origin) -> None:
        self._chunks, self._origin = chunks, origin
        self._buffer, self._position, self._end = "", 0, 0
        self.line = 1

    def peek(self) -> str:
        """Move to the next character that is not white space, and give it; "" at the end."""
        while not (found := _NOT_SPACE.search(self._buffer, self._position)):
            self._move(len(self._buffer))
            if not self._read_more():
                return ""
        self._move(found.start())
        return found[0]

    def value(self) -> Any:
        value = self.look()
        self.accept()
        return value

    def look(self, longest: int | None = None) -> Any:
        """The next value, without moving past it. None if it is longer than `longest`."""
        self.peek()
        while True:
            try:
                value, self._end = _DECODER.raw_decode(self._buffer, self._position)
            except json.JSONDecodeError as fault:
                is_at_end = fault.msg.startswith("Unterminated") or fault.pos > len(self._buffer) - _LONGEST_LITERAL
                if is_at_end and longest and len(self._buffer) - self._position > longest:
                    return None
                if not (is_at_end and self._read_more()):
                    raise self._syntax_error(fault) from None
            except (RecursionError, ValueError):
                if longest:  # it may be a wrapper, with sound records before that part
                    return None
                raise self.error("this record is nested too deeply, or holds a huge number. Remove it.") from None
            else:
                may_go_on = type(value) in (int, float) and self._end > len(self._buffer) - _LONGEST_LITERAL
                if not (may_go_on and self._read_more()):
                    return value

    def accept(self) -> None:
        """Move past the value that `look` gave."""
        self._move(self._end)

    def items(self, closing: str = "]") -> Iterator[None]:
        """Stop before each item of the list that starts here. The caller moves past it."""
        self._position += 1
        while self.peek() not in (closing, ""):
            yield
            if self.peek() == ",":
                self._position += 1
            elif self.peek() not in (closing, ""):
                raise self.error(f"a comma or a closing {closing} is missing here. Mend it, or export the file again.")
        if not self.peek():
            raise self.error(f"the file is cut short: its closing {closing} never comes. Export it again.")
        self._position += 1

    def keys(self) -> Iterator[str]:
        """Stop before each value of the object that starts here."""
        for _ in self.items("}"):
            key = self.value()
            if not self.peek():
                raise self._cut_short()
            if not isinstance(key, str) or self.peek() != ":":
                raise self.error("this is not valid JSON (a key and a colon belong here). Mend or remove the line.")
            self._position += 1
            yield key

    def error(self, problem: str) -> SourceError:
        return self._origin.error(self.line, problem)

    def _cut_short(self) -> SourceError:
        end = self.line + self._buffer.rstrip().count("\n", self._position)
        where = f", where the file ends on line {end}" if end > self.line else ""
        return self.error(f"the record that starts here is cut short{where}. Export the file again.")

    def _syntax_error(self, fault: json.JSONDecodeError) -> SourceError:
        rest = self._buffer[fault.pos : fault.pos + _LONGEST_LITERAL]
        if fault.msg.startswith("Unterminated") or _BEGUN_LITERAL.fullmatch(rest):
            return self._cut_short()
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
        more, length = [], 0
        # Doubling keeps the time linear for a record that is far longer than a chunk.
        for chunk in self._chunks:
            more.append(chunk)
            if (length := length + len(chunk)) >= len(pending):
                break
        if length:
            self._buffer, self._position = "".join([pending, *more]), 0
        return bool(length)

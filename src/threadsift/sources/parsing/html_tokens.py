"""Cuts HTML into tags and text in linear time, which `html.parser` does not: it rescans after each unclosed tag."""

import html
import re
from collections.abc import Iterable, Iterator
from html.entities import html5
from typing import Literal, NamedTuple

from threadsift.core.limits import LARGEST_POST_BYTES

# Only a quoted value may hold "<", and there are only so many of those, so few attempts can cross any one place.
_TAG = re.compile(
    r"""<(?P<slash>/?)(?P<name>[a-zA-Z][^\s/<>]*+)(?:[^<>=]*+=++\s*+(?:"[^"]*+"|'[^']*+'|(?!["']))){0,100}+[^<>=]*+>"""
    r"|<(?!!--|/[a-zA-Z])[!?/][^<>]*+>"
)
_OPENING = re.compile(r"<[a-zA-Z!?/]")
_ATTRIBUTE = re.compile(r"""([^\s/=>]++)(?:\s*+=++\s*+(?:"([^"]*+)"|'([^']*+)'|([^\s>]*+)))?""")
_COMMENT_END = re.compile(r"--!?>")
_RAW_TEXT_END = {name: re.compile(rf"</{name}[\s/>]", re.IGNORECASE) for name in ("script", "style")}
_NAME_AFTER_AMPERSAND = re.compile(r"&([a-zA-Z][a-zA-Z0-9]*+)([;=]?)")
_HUGE_REFERENCE = re.compile(r"&#[0-9]{100,}+;?")


class Token(NamedTuple):
    kind: Literal["start", "end", "text"]
    name: str
    source: str
    line: int

    def attributes(self) -> dict[str, str]:
        found = _ATTRIBUTE.finditer(self.source, 1 + len(self.name))
        # Of two with one name, the first counts.
        return {each[1].lower(): _value(each[2] or each[3] or each[4] or "") for each in reversed(list(found))}


def _value(source: str) -> str:
    """In an attribute a reference must be a whole name with no "=" after it, so that ?a=1&region=eu has no ® in it."""

    def guarded(found: re.Match[str]) -> str:
        return found[0] if found[1] + found[2] in html5 else f"&amp;{found[0][1:]}"

    return unescaped(_NAME_AFTER_AMPERSAND.sub(guarded, source))


def unescaped(text: str) -> str:
    # `html.unescape` raises on a number of thousands of digits.
    return html.unescape(_HUGE_REFERENCE.sub("\ufffd", text)) if "&" in text else text


def tokens(chunks: Iterable[str]) -> Iterator[Token]:
    """Comments and declarations are left out. A tag or a comment that never closes is text."""
    source = _Source(iter(chunks))
    comments_close = True
    while opening := source.find(_OPENING):
        if opening.start() > source.position:
            yield source.take("text", "", opening.start())
        if tag := source.tag():
            name = (tag["name"] or "").lower()
            token = source.take("end" if tag["slash"] else "start", name, tag.end())
            if name:
                yield token
            if token.kind == "start" and token.source.endswith("/>") and not _ends_in_a_bare_value(token.source):
                yield Token("end", name, "", token.line)
            elif token.kind == "start" and name in _RAW_TEXT_END:
                end = source.find(_RAW_TEXT_END[name])
                yield source.take("text", "", end.start() if end else len(source.buffer))
            continue
        if comments_close and source.buffer.startswith("<!--", source.position):
            if end := source.find(_COMMENT_END):
                source.take("text", "", end.end())
                continue
            comments_close = False
        following = source.find(_OPENING, skip=1)
        yield source.take("text", "", following.start() if following else len(source.buffer))
    if source.position < len(source.buffer):
        yield source.take("text", "", len(source.buffer))


def _ends_in_a_bare_value(tag: str) -> bool:
    """In <a href=/docs/> the slash belongs to the address."""
    last = tag.rsplit(maxsplit=1)[-1]
    return "=" in last and last[-3] not in "\"'"


class _Source:
    def __init__(self, chunks: Iterator[str]) -> None:
        self._chunks, self._line = chunks, 1
        self.buffer, self.position = "", 0

    def find(self, pattern: re.Pattern[str], skip: int = 0) -> re.Match[str] | None:
        while not (found := pattern.search(self.buffer, self.position + skip)) and self._read_more():
            pass
        return found

    def tag(self) -> re.Match[str] | None:
        """The tag that starts here."""
        while True:
            found = _TAG.match(self.buffer, self.position)
            is_comment = self.buffer.startswith("<!--", self.position)
            if found or is_comment or len(self.buffer) - self.position > LARGEST_POST_BYTES or not self._read_more():
                return found

    def take(self, kind: Literal["start", "end", "text"], name: str, end: int) -> Token:
        token = Token(kind, name, self.buffer[self.position : end], self._line)
        self._line += token.source.count("\n")
        self.position = end
        return token

    def _read_more(self) -> bool:
        """As much again as is pending, so that looking through it all once more stays linear."""
        more, length = [], 0
        for chunk in self._chunks:
            more.append(chunk)
            if (length := length + len(chunk)) > len(self.buffer) - self.position:
                break
        if length:
            self.buffer, self.position = "".join([self.buffer[self.position :], *more]), 0
        return bool(length)

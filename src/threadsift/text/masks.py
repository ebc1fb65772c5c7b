"""Masked text: a copy of the source, of the same length, with markup overwritten by control characters.

Since nothing is ever removed, a position in a masked text is a position in the source.
"""

import html
import io
import re
from collections.abc import Callable

from threadsift.core.limits import LONGEST_SPAN

HIDDEN = "\x00"
CODE_OPEN = "\x01"
CODE_CLOSE = "\x02"
LINK = "\x03"  # stands where a link's hidden address was
BLOCK = "\x04"  # fills a block of code

URL = r"(?:https?|ftp)://[^\s<>\x00-\x04]+"

_CONTROLS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]+")
_INVISIBLE = re.compile(r"\x1b\[[0-9;]{0,20}[A-Za-z]|[\u200b\ufeff\u00ad]")
_MARKS = re.compile(f"[{HIDDEN}-{BLOCK}]+")


def prepare(source: str) -> str:
    """Free the control characters for use as marks, and end every line with a line feed."""
    text = source
    if not source.replace("\n", "").replace("\r", "").isprintable():
        text = substituted(_INVISIBLE, lambda match: "\ufeff" * len(match[0]), source)
        text = substituted(_CONTROLS, lambda match: " " * len(match[0]), text)
    return text.replace("\ufeff", HIDDEN).replace("\r\n", " \n").replace("\r", "\n")


def substituted(pattern: re.Pattern[str], replacement: Callable[[re.Match[str]], str], text: str) -> str:
    """As `pattern.sub`, which would hold millions of small pieces of a huge text at once."""
    if len(text) <= LONGEST_SPAN:
        return pattern.sub(replacement, text)
    result, copied = io.StringIO(), 0
    for match in pattern.finditer(text):
        result.write(text[copied : match.start()] + replacement(match))
        copied = match.end()
    return result.getvalue() + text[copied:]


def visible(masked: str) -> str:
    """The text as a person reads it."""
    if masked.isprintable() and "  " not in masked:
        return masked.strip()
    return " ".join(_MARKS.sub("", masked).split())


def hide(match: re.Match[str]) -> str:
    return HIDDEN * len(match[0])


def replace(match: re.Match[str], shown: str) -> str:
    return shown.ljust(len(match[0]), HIDDEN)


def keep(match: re.Match[str], group: str, inner: Callable[[str], str] = str, close: str = "") -> str:
    """Hide all of the match but one group, which `inner` may mask further."""
    before = HIDDEN * (match.start(group) - match.start())
    return replace(match, before + inner(match[group]) + close)


def code(match: re.Match[str], group: str) -> str:
    if match.end() - match.start() > LONGEST_SPAN:
        return hide(match)
    return CODE_OPEN + keep(match, group, close=CODE_CLOSE)[1:]


def entity(match: re.Match[str]) -> str:
    character = html.unescape(match[0])
    return replace(match, character if character.isprintable() else " ")

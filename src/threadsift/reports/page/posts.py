"""A post as the page shows it: its labelled sentences, with the headings and code that stand between them."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Literal, NamedTuple

from threadsift.core.labels import Kind, Role
from threadsift.digest import Entry, Line, sentence_labels
from threadsift.reports.untrusted import inert, inert_lines, shortened

_ROLES, _VAGUE_ROLES = set(Role), {Role.EXPLANATION, Role.TRIVIA}
_MOST_VERBATIM_LINES, _LONGEST_VERBATIM = 8, 400
_LONGEST_GAP_READ = 4000
_FENCE = re.compile(r"^[ \t]*+(?:```|~~~)[`~]*+[\w+-]*+[ \t\r]*+$|\{(?:code|noformat)[^{}\n]*+\}", re.MULTILINE)
_HIDDEN = re.compile(r"(?s)<!--.*?(?:-->|\Z)|\{(?:quote|html)\}|</?(?:details|summary|pre|code|p|br|ul|ol|li)>")
_PICTURE = re.compile(r"!\[[^\[\]\n]*+\]\([^()\n]*+\)|<img\b[^<>]*+>")
_HEADING = re.compile(r"(?:#{1,6}|h[1-6]\.) +(.+)|\*\*([^*]+)\*\*:?")
_BULLET = re.compile(r"\s*+(?:[-*+•#]++|\d{1,3}[.)])\s[\W_x]*")


class Piece(NamedTuple):
    """The first three forms are sentences: one that runs on, one that opens a paragraph, and a list item."""

    form: Literal["on", "p", "li", "heading", "verbatim"]
    text: str
    label: str | None = None


def pieces(entry: Entry, part: int) -> Iterator[Piece]:
    source, end = entry.thread.text_of(part), 0
    for line in lines_of(entry, part):
        gap = source[end : line.start]
        if end and "\n" not in gap:
            yield Piece("on", inert(line.text), _label(entry, line))
        elif not gap.strip():
            yield Piece("p", inert(line.text), _label(entry, line))
        else:
            # The rest of the last sentence's line, and the start of this one's, are markup.
            between, _, indent = (gap.partition("\n")[2] if end else gap).rpartition("\n")
            yield from _between(between)
            yield Piece("li" if _BULLET.fullmatch(indent) else "p", inert(line.text), _label(entry, line))
        end = max(end, line.end)
    yield from _between(source[end:].partition("\n")[2] if end else source)


def lines_of(entry: Entry, part: int) -> Sequence[Line]:
    return entry.lines[entry.place(part, 0) : entry.place(part + 1, 0)]


def _label(entry: Entry, line: Line) -> str | None:
    """The most telling one. Only in a request does a role say more than an information type."""
    labels = sentence_labels(entry, line)
    if len(labels) > 1 and labels[0] in (_VAGUE_ROLES if entry.kind == Kind.FEATURE else _ROLES):
        return labels[1]
    return labels[0] if labels else None


def _between(gap: str) -> Iterator[Piece]:
    if not gap.strip():
        return
    for place, stretch in enumerate(_FENCE.split(gap[:_LONGEST_GAP_READ])):
        if place % 2:
            yield from _verbatim([line for line in inert_lines(stretch.expandtabs(4)) if line])
            continue
        visible = _PICTURE.sub("[picture]", _HIDDEN.sub("", stretch))
        lines = [line for line in inert_lines(visible.expandtabs(4)) if line.strip(" -=*_>")]
        for is_heading, run in groupby(lines, lambda line: bool(_HEADING.fullmatch(line))):
            if is_heading:
                yield from (Piece("heading", shortened(_HEADING.sub(r"\1\2", line), _LONGEST_VERBATIM)) for line in run)
            else:
                yield from _verbatim(list(run))


def _verbatim(lines: Sequence[str]) -> Iterator[Piece]:
    if lines:
        text = textwrap.dedent("\n".join(lines[:_MOST_VERBATIM_LINES])) + "\n…" * (len(lines) > _MOST_VERBATIM_LINES)
        yield Piece("verbatim", shortened(text, _LONGEST_VERBATIM))

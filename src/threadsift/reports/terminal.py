"""What the terminal reports share: users' text made inert, and wrapped under a label."""

import re
from collections.abc import Iterator

from rich.cells import cell_len, chop_cells, set_cell_size
from rich.console import Console
from rich.text import Text

from threadsift.reports.untrusted import inert, inert_lines, web_url

WIDEST = 100
_NARROWEST_TEXT = 20
_UNSPACED = r"\u3040-\u30ff\u3400-\u9fff"
# Chinese and Japanese break at any letter, but not before a closing mark or after an opening one.
_UNBROKEN = re.compile(rf"[「『（“]*(?:[{_UNSPACED}]|[^\s{_UNSPACED}「『（]+|\S)[、。，！？：；」』）”…ー]*\s*")


def room(console: Console) -> int:
    return min(console.width, WIDEST)


def fitted(console: Console, text: str, width: int, *, pad: bool = False) -> str:
    """One line of at most `width` columns, of which a wide character takes two."""
    line, width = inert(text), max(width, _NARROWEST_TEXT // 2)
    if cell_len(line) > width:
        dots = "..." if console.options.ascii_only else "…"
        line = set_cell_size(line, width - len(dots)).rstrip() + dots
    return set_cell_size(line, width) if pad else line


def hanging(console: Console, label: Text, text: str, style: str = "") -> None:
    """Print `text` beside `label`, with later lines indented to match."""
    width = max(_NARROWEST_TEXT, room(console) - label.cell_len)
    for index, line in enumerate(_wrapped(inert(text), width)):
        console.print(Text.assemble(" " * label.cell_len if index else label, (line, style)), soft_wrap=True)


def _wrapped(text: str, width: int) -> Iterator[str]:
    line = ""
    for word in _UNBROKEN.findall(text):
        if line and cell_len(line + word.rstrip()) > width:
            yield line.rstrip()
            line = ""
        line += word
        if cell_len(line.rstrip()) > width:
            *full, last = chop_cells(line.rstrip(), width)
            yield from full
            line = last + word[len(word.rstrip()) :]
    yield line.rstrip()


def paragraph(console: Console, text: str, style: str = "") -> None:
    hanging(console, Text(), text, style)


def link(console: Console, url: str, indent: str = "") -> None:
    """Never wrapped, so that it can be clicked."""
    if address := web_url(url):
        console.print(Text(indent + address, "dim"), soft_wrap=True)


def code(console: Console, text: str, indent: str) -> None:
    """Line for line, with its spacing. A line that is too long is folded, not cut."""
    width = max(_NARROWEST_TEXT, room(console) - len(indent) - 2)
    for line in inert_lines(text):
        for piece in chop_cells(line, width):
            console.print(Text.assemble(indent, ("| ", "dim"), piece.rstrip()), soft_wrap=True)

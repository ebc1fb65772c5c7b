"""What the terminal reports share: users' text made inert, and wrapped under a label."""

from rich.cells import cell_len, chop_cells, set_cell_size
from rich.console import Console
from rich.text import Text

from threadsift.reports.untrusted import inert, inert_lines, web_url

WIDEST = 100
_NARROWEST_TEXT = 20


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
    for index, line in enumerate(Text(inert(text), style).wrap(console, width)):
        line.rstrip()
        console.print(Text.assemble(" " * label.cell_len if index else label, line), soft_wrap=True)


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

"""What the terminal reports share: users' text made inert, and wrapped under a label."""

import re
from collections.abc import Iterable

from rich.console import Console
from rich.text import Text

WIDEST = 100

# Escapes, other controls, marks that reverse the text's direction, and halves of characters.
_UNSAFE = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_NARROWEST_TEXT = 20


def inert(text: str) -> str:
    """One line that cannot drive a terminal."""
    return " ".join(_UNSAFE.sub(" ", text).split())


def hanging(console: Console, label: Text, text: str, style: str = "") -> None:
    """Print `text` beside `label`, with later lines indented to match."""
    width = max(_NARROWEST_TEXT, min(console.width, WIDEST) - label.cell_len)
    for index, line in enumerate(Text(inert(text), style).wrap(console, width)):
        line.rstrip()
        console.print(Text.assemble(" " * label.cell_len if index else label, line), soft_wrap=True)


def paragraph(console: Console, text: str, style: str = "") -> None:
    hanging(console, Text(), text, style)


def link(console: Console, url: str, indent: str = "") -> None:
    """Never wrapped, so that it can be clicked."""
    console.print(Text(indent + inert(url), "dim"), soft_wrap=True)


def asks_and_reasons(console: Console, asks: Iterable[str], reasons: Iterable[str]) -> None:
    for ask in asks:
        hanging(console, Text("  Ask  ", "green"), ask)
    for reason in reasons:
        hanging(console, Text("  Why  ", "yellow"), reason)


def reference(identifier: str, project: str | None = None) -> str:
    """How people cite a thread: "#12", "owner/repo#12" or "PROJ-12"."""
    return f"{project or ''}#{identifier}" if identifier.isdigit() else identifier


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def closed_note(state_reason: str | None) -> str:
    """GitHub's default reason, "completed", does not mean that anything was built, so it is not repeated."""
    if state_reason in (None, "", "completed", "reopened"):
        return "closed"
    return f"closed: {state_reason}".replace("_", " ")

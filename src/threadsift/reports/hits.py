"""What a search found, as JSON records and in the terminal."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from rich.console import Console
from rich.text import Text

from threadsift.digest import Hit, Verdict
from threadsift.reports import terminal, wording
from threadsift.reports.untrusted import shortened, web_url

_STYLES = {Verdict.SAME: "bold green", Verdict.LIKELY: "bold yellow", Verdict.RELATED: "dim"}
_WIDTH = max(map(len, Verdict)) + 2
_LONGEST_QUOTE = 300


def hit_record(hit: Hit) -> dict[str, Any]:
    return {name: value for name, value in asdict(hit).items() if name != "place"} | {"url": web_url(hit.url)}


def print_hits(hits: Sequence[Hit], console: Console) -> None:
    terminal.paragraph(console, _answer({hit.verdict for hit in hits}), "bold")
    with_project, indent = len({hit.project for hit in hits}) > 1, " " * _WIDTH
    for hit in hits:
        name = wording.short_name(hit.id, hit.project if with_project else None)
        notes = ", ".join(filter(None, [hit.kind, hit.state, hit.outcome, f"score {hit.score:.2f}"]))
        console.print()
        label = Text.assemble((hit.verdict, _STYLES[hit.verdict]), indent[len(hit.verdict) :])
        terminal.hanging(console, label, f"{name} {shortened(hit.title, _LONGEST_QUOTE)} [{notes}]")
        if hit.quote != hit.title:
            terminal.hanging(console, Text(indent), f"“{shortened(hit.quote, _LONGEST_QUOTE)}”")
        terminal.link(console, hit.url or "", indent)


def _answer(verdicts: set[Verdict]) -> str:
    if Verdict.SAME in verdicts:
        return "This has come up before."
    if Verdict.LIKELY in verdicts:
        return "This may have come up before."
    return "No thread is clearly the same. These are the nearest." if verdicts else "Nothing is near that."

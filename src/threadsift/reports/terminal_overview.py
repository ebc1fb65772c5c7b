"""The digest at a glance in the terminal. Every item takes one line, so the whole has a bounded length."""

from collections.abc import Iterable, Sequence

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from threadsift.core.plurals import counted
from threadsift.digest import Digest, Request
from threadsift.reports import overview, terminal, wording
from threadsift.reports.overview import Area, Block
from threadsift.reports.terminal import fitted, paragraph, room
from threadsift.reports.untrusted import inert

MOST_WANTED, MOST_ITEMS = 10, 5
_MOST_THEMES = 15
_WIDEST_NAME = 34
_ASCII_BARS = ".,:-=+*%#"


def print_overview(digest: Digest, console: Console) -> None:
    print_areas("Themes, by share of demand", overview.themes(digest), digest, console, _MOST_THEMES)
    wanted = overview.most_wanted(digest)
    _heading("Most wanted", min(len(wanted), MOST_WANTED), len(wanted), console)
    for request in wanted[:MOST_WANTED]:
        _print_wanted(request, console, digest.has_several_projects, is_short=bool(digest.changes))
    print_blocks(overview.highlights(digest), digest, console, MOST_ITEMS)
    console.print()
    if digest.trends and not digest.trends.rising:
        period = wording.period_name(digest.trends.period)
        paragraph(console, f"Nothing rose beyond chance in the last {period}. --period SPAN sets another.", "dim")
    theme = "--theme NAME, " if digest.themes else ""
    paragraph(console, f"To see more: {theme}--top N, --all, or -o digest.html for a page.", "dim")
    if digest.likely:
        pairs = counted(len(digest.likely), "pair")
        paragraph(console, f"To decide on {pairs} of requests that may be one: threadsift review SOURCE", "dim")


def print_areas(heading: str, areas: Sequence[Area], digest: Digest, console: Console, most: int | None = None) -> None:
    if not (shown := areas[:most]):
        return
    _heading(heading, len(shown), len(areas), console, overview.sparkline_note(digest))
    bars = _ASCII_BARS if console.options.ascii_only else overview.BARS
    sparklines = [overview.sparkline(area.trend, bars) for area in shown]
    rests = [f"  {area.counts}{', rising' * area.is_rising}" for area in shown]
    spare = room(console) - len("  100%  ") - len(sparklines[0]) - max(map(len, rests))
    width = max(10, min(spare, _WIDEST_NAME, max(cell_len(inert(area.name)) for area in shown)))
    for area, sparkline, rest in zip(shown, sparklines, rests, strict=True):
        name = fitted(console, area.name, width, pad=True)
        line = Text.assemble("  ", name, f" {area.share:>4} ", (sparkline, "cyan"), (rest, "dim"))
        line.highlight_regex(r"rising$", "not dim bold green")
        console.print(line, soft_wrap=True)


def print_blocks(blocks: Iterable[Block], digest: Digest, console: Console, most: int | None) -> None:
    with_project = digest.has_several_projects
    for heading, items in blocks:
        _heading(heading, len(items[:most]), len(items), console)
        for member, title, note, _ in items[:most]:
            name = f"{wording.cited(member, with_project=with_project)} " if member else ""
            tail = fitted(console, note, room(console) // 2)
            head = fitted(console, name + title, room(console) - cell_len(tail) - 4)
            console.print(Text.assemble("  ", head, (f"  {tail}", "dim")), soft_wrap=True)


def _heading(heading: str, shown: int, total: int, console: Console, note: str | None = None) -> None:
    if total:
        count = f"{shown:,} of {total:,}" if shown < total else f"{total:,}"
        console.print()
        console.print(Text.assemble((f"{heading} ({count})", "bold underline"), (f"  {note}" * bool(note), "dim")))


def _print_wanted(request: Request, console: Console, with_project: bool, *, is_short: bool) -> None:
    def line(indent: str, text: str, style: str = "") -> None:
        console.print(Text(indent + fitted(console, text, room(console) - len(indent)), style), soft_wrap=True)

    line("  ", f"{wording.cited(request.lead, with_project=with_project)} {request.title}", "bold")
    facts = [wording.rank_note(request.demand), *wording.notes(request), request.theme]
    line("    ", "; ".join(filter(None, facts)), "dim")
    if is_short:
        return
    card = request.card
    for name, quotes in [("Ask", card.asks), ("Why", card.reasons), ("About", card.opening)]:
        if quotes:
            line("    ", f"{name}: {quotes[0].text}")
    terminal.link(console, request.lead.url or "", indent="    ")

"""One request's card in the terminal."""

from collections import Counter

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from threadsift.core.plurals import counted
from threadsift.digest import Member, Request, address_of
from threadsift.reports import terminal, wording
from threadsift.reports.terminal import paragraph
from threadsift.reports.terminal_quotes import NARROW, WIDE, Rows
from threadsift.reports.untrusted import inert, shortened

_MOST_MEMBERS_LISTED = 5
_LONGEST_HANGING_NAME, _LONGEST_OPENING = 24, 300


def print_card(
    request: Request, console: Console, *, with_project: bool, details: bool = False, to_judge: bool = False
) -> None:
    """One `to_judge` leaves out what is only near it, and has the opening of its post if it quotes no ask."""
    console.print()
    _print_heading(request, console, with_project)
    rows = Rows(console, WIDE if details else NARROW, with_links=details)
    _print_rows(request, rows, with_project, details, to_judge)
    terminal.link(console, request.lead.url or "", indent="  ")


def _print_heading(request: Request, console: Console, with_project: bool) -> None:
    name = inert(wording.reference(request.lead.entry, with_project=with_project))
    notes = wording.notes(request)
    title = request.title + (f" [{', '.join(notes)}]" if notes else "")
    if cell_len(name) <= _LONGEST_HANGING_NAME:
        terminal.hanging(console, Text(f"{name} ", "bold"), title, "bold")
    else:
        paragraph(console, title, "bold")
        terminal.hanging(console, Text("  "), name, "dim")


def _print_rows(request: Request, rows: Rows, with_project: bool, details: bool, to_judge: bool) -> None:
    lead, card = request.lead, request.card
    if lead.ask:
        rows.sequel(lead.ask)
    rows.text("Demand", wording.demand_note(request.demand))
    if origin := wording.origin_note(lead):
        rows.text("Found", origin)
    if not lead.is_the_thread:
        rows.text("Address", address_of(lead, with_project=with_project))
    if place := wording.place_note(request):
        rows.text("Under", place)
    if to_judge and not card.asks and (lines := lead.lines()):
        rows.text("Text", shortened(" ".join(line.text for line in lines), _LONGEST_OPENING))
    held_back: Counter[str] = Counter()
    for section, quote in card.quotes():
        if details or section not in wording.ON_DEMAND:
            rows.quote(wording.SECTION_NAMES[section], quote, lead.entry)
        else:
            held_back[wording.ON_DEMAND[section]] += 1
    for voice in request.demand.voices if details else ():
        rows.quote("Asks too", voice, lead.entry)
    further = request.members[1:]
    listed = further if details else further[:_MOST_MEMBERS_LISTED]
    for member in listed:
        rows.text("Same", f"{_named(member)} [{wording.match_note(member)}]", member.url)
    if len(listed) < len(further):
        held_back["more thread"] = len(further) - len(listed)
    for related in () if to_judge else request.related:
        rows.text("Related", f"{_named(related.member)} [{related.similarity:.2f}]", related.member.url)
    if held_back and not to_judge:
        rows.text("More", f"{', '.join(counted(count, noun) for noun, count in held_back.items())} (--details)")


def _named(member: Member) -> str:
    return f"{wording.reference(member.entry)} {member.title}"

"""The digest as a list in the terminal."""

from collections import Counter

from rich.console import Console
from rich.text import Text

from threadsift.core.plurals import counted
from threadsift.digest import Digest, Member, Request
from threadsift.reports import terminal, wording
from threadsift.reports.terminal import paragraph
from threadsift.reports.terminal_quotes import NARROW, WIDE, Rows
from threadsift.reports.untrusted import inert

_MOST_IDS_LISTED, _ROOM_FOR_IDS = 20, 200
_MOST_MEMBERS_LISTED = 5
_LONGEST_HANGING_NAME = 24


def print_digest(digest: Digest, console: Console, *, details: bool = False) -> None:
    """With `details`, cards are whole and no list is cut short."""
    paragraph(console, wording.headline(digest), "bold")
    for caveat in wording.caveats(digest):
        paragraph(console, caveat, "dim")
    with_project = digest.has_several_projects
    for heading, requests in wording.sections(digest):
        console.print()
        paragraph(console, f"{heading} ({len(requests):,})", "bold underline")
        for request in requests:
            console.print()
            _print_heading(request, console, with_project)
            _print_card(request, Rows(console, WIDE if details else NARROW, with_links=details), details)
            if request.lead.url:
                terminal.link(console, request.lead.url, indent="  ")
    for cause, entries in wording.unlisted(digest):
        names = [wording.reference(entry, with_project=with_project) for entry in entries]
        listed = names if details else names[: max(1, min(_MOST_IDS_LISTED, _ROOM_FOR_IDS // (len(names[0]) + 2)))]
        more = f" and {len(entries) - len(listed):,} more (--details)" if len(listed) < len(entries) else ""
        console.print()
        paragraph(console, f"{cause} ({len(entries):,}): {', '.join(listed)}{more}", "dim")


def _print_heading(request: Request, console: Console, with_project: bool) -> None:
    name = inert(wording.reference(request.lead.entry, with_project=with_project))
    notes = wording.notes(request)
    title = request.title + (f" [{', '.join(notes)}]" if notes else "")
    if len(name) <= _LONGEST_HANGING_NAME:
        terminal.hanging(console, Text(f"{name} ", "bold"), title, "bold")
    else:
        paragraph(console, title, "bold")
        terminal.hanging(console, Text("  "), name, "dim")


def _print_card(request: Request, rows: Rows, details: bool) -> None:
    lead, card = request.lead, request.card
    if lead.ask:
        rows.sequel(lead.ask)
    rows.text("Demand", wording.demand_note(request.demand))
    if origin := wording.origin_note(lead):
        rows.text("Found", origin)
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
    for related in request.related:
        rows.text("Related", f"{_named(related.member)} [{related.similarity:.2f}]", related.member.url)
    if held_back:
        rows.text("More", f"{', '.join(counted(count, noun) for noun, count in held_back.items())} (--details)")


def _named(member: Member) -> str:
    return f"{wording.reference(member.entry)} {member.title}"

"""The digest in the terminal: an overview, or where that was asked for or all is short, every card."""

from rich.console import Console

from threadsift.digest import Digest
from threadsift.reports import overview, wording
from threadsift.reports.terminal import paragraph
from threadsift.reports.terminal_cards import print_card
from threadsift.reports.terminal_overview import MOST_ITEMS, MOST_WANTED, print_areas, print_blocks, print_overview

_MOST_LINES = 120
_MOST_IDS_LISTED, _ROOM_FOR_IDS = 20, 200


def print_digest(digest: Digest, console: Console, *, details: bool = False, everything: bool = False) -> None:
    """With `details`, cards are whole and no list is cut short."""
    is_asked_for = details or everything or any(wording.request_filters(digest).values())
    if is_asked_for or _is_short(digest, console):
        _print_lists(digest, console, details, digest.filters.top or (None if is_asked_for else MOST_ITEMS))
    else:
        _print_opening(digest, console, MOST_ITEMS)
        print_overview(digest, console)


def _is_short(digest: Digest, console: Console) -> bool:
    if len(digest.listed) > MOST_WANTED:
        return False
    with console.capture() as trial:
        _print_lists(digest, console, False, MOST_ITEMS)
    return trial.get().count("\n") <= _MOST_LINES


def _print_opening(digest: Digest, console: Console, most: int | None) -> None:
    paragraph(console, wording.headline(digest), "bold")
    for gap in (gaps := wording.gaps(digest)):
        paragraph(console, gap, "yellow")
    paragraph(console, " ".join(caveat for caveat in wording.caveats(digest) if caveat not in gaps), "dim")
    if digest.changes:
        console.print()
        paragraph(console, overview.changes_summary(digest.changes), "bold")
        print_blocks(overview.changed(digest.changes), digest, console, most)


def _print_lists(digest: Digest, console: Console, details: bool, most: int | None) -> None:
    _print_opening(digest, console, most)
    if digest.filters.theme or not digest.filtered_out:
        print_areas("Themes, by share of demand", overview.themes(digest), digest, console)
        print_areas("Topics", overview.topics(digest) if digest.themes else [], digest, console, most)
    with_project = digest.has_several_projects
    for heading, requests in wording.sections(digest):
        console.print()
        paragraph(console, f"{heading} ({len(requests):,})", "bold underline")
        for request in requests:
            print_card(request, console, with_project=with_project, details=details)
    print_blocks(overview.highlights(digest), digest, console, most)
    for cause, entries in wording.unlisted(digest):
        names = [wording.reference(entry, with_project=with_project) for entry in entries]
        listed = names if details else names[: max(1, min(_MOST_IDS_LISTED, _ROOM_FOR_IDS // (len(names[0]) + 2)))]
        more = f" and {len(entries) - len(listed):,} more (--details)" if len(listed) < len(entries) else ""
        console.print()
        paragraph(console, f"{cause} ({len(entries):,}): {', '.join(listed)}{more}", "dim")

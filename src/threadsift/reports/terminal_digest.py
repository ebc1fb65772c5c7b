"""The digest as a list in the terminal."""

from itertools import groupby

from rich.console import Console
from rich.text import Text

from threadsift.digest import Digest, Request
from threadsift.labels import Kind
from threadsift.reports import terminal
from threadsift.reports.terminal import counted, paragraph

_MOST_IDS_LISTED = 20


def print_digest(digest: Digest, console: Console) -> None:
    _print_summary(digest, console)
    names_projects = len({request.project for request in digest.requests}) > 1
    has_closed = any(request.is_closed for request in digest.requests)
    for is_closed, group in groupby(digest.requests, key=lambda request: bool(request.is_closed)):
        requests = list(group)
        if has_closed:
            console.print()
            paragraph(console, f"{'Closed' if is_closed else 'Open'} ({len(requests):,})", "bold underline")
        for request in requests:
            console.print()
            _print_request(request, console, names_projects)
    for cause, ids in digest.abstained.items():
        listed = ", ".join(map(terminal.reference, ids[:_MOST_IDS_LISTED]))
        more = f" and {len(ids) - _MOST_IDS_LISTED:,} more" if len(ids) > _MOST_IDS_LISTED else ""
        console.print()
        paragraph(console, f"Not judged, {cause} ({len(ids):,}): {listed}{more}", "dim")


def _print_summary(digest: Digest, console: Console) -> None:
    requests = counted(len(digest.requests), "request") if digest.requests else "No requests"
    paragraph(console, f"{requests} in {counted(digest.thread_count, 'thread')}", "bold")
    not_judged = digest.thread_count - digest.kinds.total()
    rest = [
        counted(digest.kinds[Kind.BUG], "bug"),
        counted(digest.kinds[Kind.QUESTION], "question"),
        f"{digest.kinds[Kind.OTHER]:,} other",
        f"{not_judged:,} not judged",
    ]
    if rest := [count for count in rest if not count.startswith("0 ")]:
        paragraph(console, f"Left out: {', '.join(rest)}.", "dim")
    if digest.requests and all(request.is_closed is None for request in digest.requests):
        paragraph(console, "The source does not say which are closed.", "dim")


def _print_request(request: Request, console: Console, names_project: bool) -> None:
    notes = [
        *([terminal.closed_note(request.state_reason)] if request.is_closed else []),
        *([counted(request.reactions, "reaction")] if request.reactions else []),
        *(["unsure"] if request.is_unsure else []),
    ]
    # An id that is the link itself is printed once, below.
    name = (
        "" if request.id == request.url else terminal.reference(request.id, request.project if names_project else None)
    )
    heading = request.title + (f" [{', '.join(notes)}]" if notes else "")
    terminal.hanging(console, Text(f"{terminal.inert(name)} ".lstrip(), "bold"), heading, "bold")
    terminal.asks_and_reasons(console, request.asks, request.reasons)
    if request.url:
        terminal.link(console, request.url, indent="  ")

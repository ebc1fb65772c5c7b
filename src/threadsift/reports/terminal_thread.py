"""One thread in the terminal: a brief, then every sentence with its labels."""

from collections import defaultdict
from collections.abc import Collection

from rich.console import Console
from rich.text import Text

from threadsift.core.labels import InfoType, Role
from threadsift.core.plurals import counted
from threadsift.core.threads import Analysis
from threadsift.digest import Entry, Line, Member, brief_of
from threadsift.reports import terminal, wording
from threadsift.reports.terminal import paragraph
from threadsift.reports.terminal_quotes import WIDE, Rows
from threadsift.text.bots import is_automatic

_COLOURS: dict[str | None, str] = {
    **dict.fromkeys([Role.INTENT, InfoType.EXPECTED_BEHAVIOR, InfoType.NEW_ISSUE_OR_REQUEST], "green"),
    **dict.fromkeys([Role.BENEFIT, Role.DRAWBACK, InfoType.MOTIVATION], "yellow"),
    **dict.fromkeys([InfoType.OBSERVED_BUG_BEHAVIOR, InfoType.BUG_REPRODUCTION, InfoType.INVESTIGATION], "red"),
    **dict.fromkeys([InfoType.SOLUTION_DISCUSSION, InfoType.WORKAROUND, InfoType.USAGE], "cyan"),
    **dict.fromkeys([InfoType.TASK_PROGRESS, InfoType.CONTRIBUTION, InfoType.ACTION_ON_ISSUE], "magenta"),
    **dict.fromkeys([Role.CURRENT_BEHAVIOR, Role.EXAMPLE, Role.EXPLANATION], "blue"),
    **dict.fromkeys([Role.TRIVIA, InfoType.SOCIAL, None], "dim"),
}
_ROLE_WIDTH = max(map(len, Role)) + 1
_TYPE_WIDTH = max(map(len, InfoType)) + 2
# The brief's sections, in order, with the labels that each is made from.
_SECTIONS: dict[str, set[str]] = {
    "opening": set(),
    "problem": {InfoType.OBSERVED_BUG_BEHAVIOR, Role.CURRENT_BEHAVIOR},
    "asks": {InfoType.EXPECTED_BEHAVIOR, Role.INTENT},
    "reasons": {InfoType.MOTIVATION, Role.BENEFIT, Role.DRAWBACK},
    "reproduction": {InfoType.BUG_REPRODUCTION},
    "findings": {InfoType.INVESTIGATION},
    "solutions": {InfoType.SOLUTION_DISCUSSION},
    "workarounds": {InfoType.WORKAROUND},
    "status": {InfoType.TASK_PROGRESS, InfoType.ACTION_ON_ISSUE},
}


def print_thread(analysis: Analysis, console: Console, only: Collection[str] = ()) -> None:
    """`only` names the roles and information types to keep, in the brief and in the thread."""
    entry = Entry.of(analysis)
    paragraph(console, f"{wording.reference(entry)} {analysis.title or Member.of(entry).title}", "bold")
    if analysis.url:
        terminal.link(console, analysis.url)
    if analysis.kind is None:
        paragraph(console, f"Not judged, {analysis.abstained or 'no kind given'}.")
        return
    facts = [
        f"Kind: {analysis.kind} ({entry.score(analysis.kind):.2f})",
        wording.closed_note(analysis.state_reason) if analysis.is_closed else analysis.state,
        counted(analysis.reactions, "reaction") if analysis.reactions else None,
        counted(len(analysis.comments), "comment"),
    ]
    paragraph(console, ", ".join(filter(None, facts)))
    _print_brief(entry, console, only)
    _print_posts(entry, console, only)


def _print_brief(entry: Entry, console: Console, only: Collection[str]) -> None:
    brief, rows = brief_of(entry), Rows(console, WIDE, with_links=True)
    names = wording.brief_names(entry)
    for section, quote in brief.quotes():
        if not only or _SECTIONS[section].intersection(only):
            rows.quote(names[section], quote, entry)


def _print_posts(entry: Entry, console: Console, only: Collection[str]) -> None:
    by_post: defaultdict[int, list[Line]] = defaultdict(list)
    for line in entry.lines:
        if not only or line.role in only or line.info_type in only:
            by_post[0 if line.part == "title" else line.part].append(line)
    if only and not by_post:
        console.print()
        paragraph(console, f"No sentence is labelled {' or '.join(only)}.")
    for part, post in enumerate([entry.thread, *entry.thread.comments]):
        if only and part not in by_post:
            continue
        byline = [f"Comment {part}" if part else "Opening post", post.author, wording.day(post.created_at)]
        console.print()
        paragraph(console, ", ".join(filter(None, byline)), "bold")
        for line in by_post[part]:
            terminal.hanging(console, _labels(line), line.text)
        if not by_post[part]:
            terminal.hanging(console, Text("  "), "(a bot's comment)" if is_automatic(post) else "(no prose)", "dim")


def _labels(line: Line) -> Text:
    labels = Text("  ")
    if line.role:
        labels.append(line.role.ljust(_ROLE_WIDTH), _COLOURS[line.role])
    if line.info_type:
        labels.append(line.info_type.ljust(_TYPE_WIDTH), _COLOURS[line.info_type])
    return labels

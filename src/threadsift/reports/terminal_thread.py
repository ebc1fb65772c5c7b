"""One thread in the terminal: a brief, then every sentence with its labels."""

from collections import defaultdict
from collections.abc import Collection

from rich.console import Console
from rich.text import Text

from threadsift.core.labels import CardLine, InfoType, Role
from threadsift.core.plurals import counted
from threadsift.digest import Entry, Line, Member, Team, brief_of, demand_of, sentence_labels
from threadsift.digest.cards.sentences import has_one_of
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
    **dict.fromkeys([CardLine.ASK, CardLine.BURIED, CardLine.VOICE], "bold green"),
    **dict.fromkeys([CardLine.STATUS, CardLine.OFFER], "bold magenta"),
    CardLine.REASON: "bold yellow",
}
_ROLE_WIDTH = max(map(len, Role)) + 1
_TYPE_WIDTH = max(map(len, InfoType)) + 2


def print_thread(entry: Entry, console: Console, only: Collection[str] = (), *, brief_only: bool = False) -> None:
    """`only` names the labels to keep, in the brief and in the thread."""
    thread = entry.thread
    paragraph(console, f"{wording.reference(entry)} {thread.title or Member.of(entry).title}", "bold")
    if thread.url:
        terminal.link(console, thread.url)
    if entry.kind is None:
        paragraph(console, f"Not judged, {thread.abstained or 'no kind given'}.")
        return
    facts = [
        f"Kind: {entry.kind} ({entry.score(entry.kind):.2f})",
        *(wording.standing(entry) if thread.is_closed else [thread.state, wording.thread_outcome(entry)]),
        wording.asking_note(demand_of([Member.of(entry)], Team())),
        counted(len(thread.comments), "comment"),
    ]
    paragraph(console, ", ".join(filter(None, facts)))
    rows, names = Rows(console, WIDE, with_links=True), wording.brief_names(entry)
    for section, quote in brief_of(entry).quotes():
        if has_one_of(only, entry, quote.line):
            rows.quote(names[section], quote, entry)
    if not brief_only:
        _print_posts(entry, console, only)


def _print_posts(entry: Entry, console: Console, only: Collection[str]) -> None:
    by_post: defaultdict[int, list[Line]] = defaultdict(list)
    for line in entry.lines:
        if has_one_of(only, entry, line):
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
            terminal.hanging(console, _labels(entry, line), line.text)
        if not by_post[part]:
            terminal.hanging(console, Text("  "), "(a bot's comment)" if is_automatic(post) else "(no prose)", "dim")


def _labels(entry: Entry, line: Line) -> Text:
    """Its role, and the most telling of its other labels."""
    labels = Text("  ")
    if line.role:
        labels.append(line.role.ljust(_ROLE_WIDTH), _COLOURS[line.role])
    telling = next((label for label in sentence_labels(entry, line) if not isinstance(label, Role)), None)
    if telling or line.info_type:
        labels.append((telling or "").ljust(_TYPE_WIDTH), _COLOURS[telling])
    return labels

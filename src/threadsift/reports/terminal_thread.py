"""One thread in the terminal: a brief, then every sentence with its labels."""

from collections import defaultdict

from rich.console import Console
from rich.text import Text

from threadsift.digest import summarize
from threadsift.digest.highlights import confidence
from threadsift.labels import InfoType, Role
from threadsift.reports import terminal
from threadsift.reports.terminal import paragraph
from threadsift.text.bots import is_automatic
from threadsift.threads import Analysis, Part, Sentence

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


def print_thread(analysis: Analysis, console: Console) -> None:
    _print_brief(analysis, console)
    if analysis.kind is None:
        return
    by_part: defaultdict[Part, list[Sentence]] = defaultdict(list)
    for sentence in analysis.sentences:
        by_part[sentence.part].append(sentence)
    by_part[0] = by_part["title"] + by_part[0]
    for part, post in enumerate([analysis, *analysis.comments]):
        byline = [f"Comment {part}" if part else "Opening post", post.author, (post.created_at or "")[:10]]
        console.print()
        paragraph(console, ", ".join(filter(None, byline)), "bold")
        for sentence in by_part[part]:
            terminal.hanging(console, _labels(sentence), analysis.text_of_sentence(sentence))
        if not by_part[part]:
            terminal.hanging(console, Text("  "), "(a bot's comment)" if is_automatic(post) else "(no prose)", "dim")


def _print_brief(analysis: Analysis, console: Console) -> None:
    summary = summarize(analysis)
    paragraph(console, f"{terminal.reference(analysis.id)} {summary.title}", "bold")
    if analysis.url:
        terminal.link(console, analysis.url)
    if analysis.kind is None:
        paragraph(console, f"Not judged, {analysis.abstained or 'no kind given'}.")
        return
    facts = [
        f"Kind: {analysis.kind} ({confidence(analysis.scores, analysis.kind):.2f})",
        terminal.closed_note(analysis.state_reason) if analysis.is_closed else analysis.state,
        terminal.counted(len(analysis.comments), "comment"),
    ]
    paragraph(console, ", ".join(filter(None, facts)))
    terminal.asks_and_reasons(console, summary.asks, summary.reasons if analysis.is_requirement else [])


def _labels(sentence: Sentence) -> Text:
    labels = Text("  ")
    if sentence.role:
        labels.append(sentence.role.ljust(_ROLE_WIDTH), _COLOURS[sentence.role])
    return labels.append((sentence.info_type or "").ljust(_TYPE_WIDTH), _COLOURS[sentence.info_type])

"""The bot's one comment on a request."""

from threadsift.bot import markers
from threadsift.digest import Entry, Member, Request, card_of
from threadsift.reports.markdown_card import quote_row, reference
from threadsift.reports.markdown_text import LONGEST_ISSUE, length, text

_MOST_SIMILAR = 5
_LONGEST_TITLE = 200
_FOOTER = "<sub>Picked out by threadsift, a bot, which can be wrong. It edits this comment and adds no other.</sub>"
_CUT = "Cut to fit a GitHub comment."

WITHDRAWN = f"{markers.COMMENT}\nThis issue has changed, and there is nothing to quote from it now.\n\n{_FOOTER}"


def comment_on(entry: Entry, request: Request, room: int = LONGEST_ISSUE) -> str | None:
    """None if it would only repeat the title. It holds no count or score, or each vote would cause an edit."""
    card = card_of([Member.of(entry)])
    others = [*request.members, *(related.member for related in request.related)]
    similar = {member.entry: member for member in reversed(others) if member.entry is not entry}
    rows = [
        *(quote_row("Ask", quote, entry) for quote in card.asks),
        *(quote_row("Why", quote, entry) for quote in card.reasons if quote.part == 0),
        *(_similar_row(member) for member in list(reversed(similar.values()))[:_MOST_SIMILAR]),
    ]
    if not rows:
        return None
    kept = list(rows)
    while length(comment := _assembled(kept, is_cut=kept != rows)) > room and kept:
        kept.remove(max(kept, key=length))
    return comment


def _similar_row(member: Member) -> str:
    return f"- **Similar:** {reference(member.entry, member.url)} {text(member.title, _LONGEST_TITLE)}"


def _assembled(rows: list[str], *, is_cut: bool) -> str:
    blocks = [f"{markers.COMMENT}\nThis reads as a feature request.", "\n".join(rows), _CUT * is_cut, _FOOTER]
    return "\n\n".join(filter(None, blocks))

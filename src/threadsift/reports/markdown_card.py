"""One request's card in Markdown, to stand alone in a comment or among others in a digest."""

from collections import Counter
from collections.abc import Iterator

from threadsift.core.plurals import counted
from threadsift.digest import Entry, Member, Quote, Request, address_of
from threadsift.reports import wording
from threadsift.reports.markdown_text import code_block, code_span, length, link, text
from threadsift.reports.untrusted import inert

_LONGEST_TITLE, _LONGEST_NAME = 300, 80
_MOST_LISTED = 10
_ROOM_FOR_ROWS = 10_000


def card(request: Request, *, rank: int | None = None, with_project: bool = False) -> str:
    lead = request.lead
    facts = [
        reference(lead.entry, lead.url, with_project=with_project),
        *(f"**{text(note, _LONGEST_NAME)}**" for note in wording.notes(request)),
        wording.demand_note(request.demand),
        text(wording.origin_note(lead) or "", _LONGEST_TITLE),
        "" if lead.is_the_thread else f"address {code_span(inert(address_of(lead, with_project=with_project)))}",
        text(wording.place_note(request), _LONGEST_TITLE),
    ]
    heading = f"### {f'{rank}. ' if rank else ''}{text(request.title, _LONGEST_TITLE)}"
    return "\n\n".join(filter(None, [heading, " · ".join(filter(None, facts)), card_body(request)]))


def card_body(request: Request) -> str:
    """The quotes and the other threads, with the details folded away. Empty if the title says it all."""
    shown: list[str] = []
    folded: list[str] = []
    counts: Counter[str] = Counter()
    room, left_out = _ROOM_FOR_ROWS, max(0, len(request.members) - 1 - _MOST_LISTED)
    for row, folded_as in _rows(request):
        if length(row) > room:
            left_out += 1
            continue
        room -= length(row)
        (folded if folded_as else shown).append(row)
        counts.update([folded_as] if folded_as else [])
    if left_out:
        shown.append(f"- {counted(left_out, 'more line')} did not fit.")
    summary = ", ".join(counted(count, noun) for noun, count in counts.items())
    details = [f"<details><summary>{summary}</summary>", "\n".join(folded), "</details>"] if folded else []
    return "\n\n".join(filter(None, ["\n".join(shown), *details]))


def quote_row(name: str, quote: Quote, home: Entry) -> str:
    """A list item. A quote that is not from the opening post of `home` links to its own post."""
    source = wording.source_note(quote, home)
    cited = f" ({link(text(source, _LONGEST_NAME), quote.url)})" if source else ""
    sequel = [
        *(f"- {text(item.text)}" for item in quote.items),
        *(code_block(quote.code.text) if quote.code else []),
        *(["…"] if quote.is_cut else []),
    ]
    return "\n  ".join([f"- **{name}:** {text(quote.text)}{cited}", *sequel])


def reference(entry: Entry, url: str | None, *, with_project: bool = False) -> str:
    return link(text(wording.reference(entry, with_project=with_project), _LONGEST_NAME), url)


def _rows(request: Request) -> Iterator[tuple[str, str | None]]:
    """Each with the noun that it is counted under, if it is folded away."""
    home, ask = request.lead.entry, request.lead.ask
    if ask and (ask.items or ask.code or len(ask.text) > _LONGEST_TITLE):
        yield quote_row("Ask", ask, home), None
    for section, quote in request.card.quotes():
        yield quote_row(wording.SECTION_NAMES[section], quote, home), wording.ON_DEMAND.get(section)
    for member in request.members[1 : 1 + _MOST_LISTED]:
        yield _member_row("Same", member, wording.match_note(member)), None
    for related in request.related:
        yield _member_row("Related", related.member, f"{related.similarity:.2f}"), None


def _member_row(name: str, member: Member, note: str) -> str:
    named = f"{reference(member.entry, member.url)} {text(member.title, _LONGEST_TITLE)}"
    return f"- **{name}:** {named} ({text(note, _LONGEST_TITLE)})"

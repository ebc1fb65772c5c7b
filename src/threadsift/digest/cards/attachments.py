"""Finds the list or the code that a sentence leads into."""

import textwrap
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain, islice, takewhile

from threadsift.digest.quotes import Excerpt, Quote
from threadsift.text import masks
from threadsift.text.lines import Form, Line
from threadsift.text.segments import paragraphs_of

_MOST_ITEMS, _LONGEST_ITEM = 5, 200
_MOST_CODE_LINES, _LONGEST_CODE_LINE = 8, 160
_LONGEST_SEARCHED = 50_000


def leads_on(text: str) -> bool:
    return text.endswith((":", "\N{FULLWIDTH COLON}"))


def with_attachment(quote: Quote) -> Quote:
    """Only the last sentence of a paragraph has one."""
    source = quote.entry.thread.text_of(quote.part)
    offset = source.rfind("\n", 0, quote.start) + 1
    text, end = source[offset : quote.end + _LONGEST_SEARCHED], quote.end - offset
    if "\n" not in text[end:] or _is_followed_on_its_line(quote, source):
        return quote
    own = Form.TEXT
    paragraphs = paragraphs_of(text, quote.entry.thread.markup)
    for first in paragraphs:
        if first.start >= end:
            run = takewhile(lambda paragraph: paragraph.form is first.form, chain([first], paragraphs))  # noqa: B023
            if first.form is Form.CODE:
                return _with_code(quote, text, offset, list(islice(run, _MOST_CODE_LINES + 1)))
            # What follows an item is its siblings.
            is_heading_a_list = first.form is Form.ITEM and (own is not Form.ITEM or leads_on(quote.text))
            return _with_items(quote, offset, run) if is_heading_a_list else quote
        own = first.form
    return quote


def _is_followed_on_its_line(quote: Quote, source: str) -> bool:
    place = quote.entry.place(quote.part, quote.end)
    following = quote.entry.lines_up_to(quote.part)[place : place + 1]
    return any(line.part == quote.part and "\n" not in source[quote.end : line.start] for line in following)


def _with_items(quote: Quote, offset: int, run: Iterable[Line]) -> Quote:
    items = [
        Excerpt(offset + item.start, offset + item.end, _capped(masks.visible(item.masked), _LONGEST_ITEM))
        for item in islice(run, _MOST_ITEMS + 1)
    ]
    return replace(quote, items=tuple(items[:_MOST_ITEMS]), is_cut=len(items) > _MOST_ITEMS)


def _with_code(quote: Quote, text: str, offset: int, run: list[Line]) -> Quote:
    """A marked block stands alone. Lines that were pasted with no markup go together."""
    start, end = run[0].start, run[0].end
    if masks.BLOCK not in run[0].masked:
        end = [*takewhile(lambda line: masks.BLOCK not in line.masked, run)][-1].end
    indent = text[text.rfind("\n", 0, start) + 1 : start]
    lines = [line for line in ((indent if indent.isspace() else "") + text[start:end]).splitlines() if line.strip()]
    shown = textwrap.dedent("\n".join(line.rstrip().expandtabs(4) for line in lines[:_MOST_CODE_LINES]))
    code = "\n".join(_capped(line, _LONGEST_CODE_LINE) for line in shown.split("\n"))
    excerpt = Excerpt(offset + start, offset + end, code)
    return replace(quote, code=excerpt, is_cut=len(lines) > _MOST_CODE_LINES) if lines else quote


def _capped(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"

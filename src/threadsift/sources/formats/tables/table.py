"""Streams the threads of a table, whatever file its rows come from."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import TypeVar

from threadsift.core.errors import SourceError
from threadsift.core.threads import Thread
from threadsift.sources.formats.chats.discord import TABLE_HEADER, collect_table
from threadsift.sources.formats.tables.columns import layout_of
from threadsift.sources.formats.tables.date_order import dated
from threadsift.sources.formats.tables.header import find_header
from threadsift.sources.formats.tables.joining import joined
from threadsift.sources.formats.tables.layout import Layout
from threadsift.sources.formats.tables.names import field_of
from threadsift.sources.formats.tables.rows import Row
from threadsift.sources.formats.tables.values import Cells, is_number
from threadsift.sources.parsing.loose import LooseComments
from threadsift.sources.reading import Origin, Skip

NumberedRow = tuple[int, Cells]
_Item = TypeVar("_Item")
_Other = TypeVar("_Other")

SAMPLE_ROWS = 60
_EAST_ASIAN = re.compile(r"[\u3040-\u9fff\uac00-\ud7af]")
_FOOTER = re.compile(
    r"(?:(?P<sum>(?:grand )?totals?|sum|gesamt|summe)|subtotals?|count|average)\b(?: (?P<of>[^\W\d]+))?"
    r"[\W\d]*(?:(?<=\d )\w+)?$|confidential information\b|copyright (?:©|\(c\)|\d)|showing \d"
    r"|(?:applied filters|filters applied|filtered by):"
    r"|page \d+(?: of \d+)?$"
    r"|(?:\w+ )?(?:generated|exported|printed|downloaded|last updated)(?::| (?:at|on|by|from|with)\b| \d)"
    r"|\(?\d[\d,.]* (?:rows?|records?|items?|issues?|results?|tickets?|requests?)\b.{0,12}$|end of (?:report|list)|©",
    re.IGNORECASE,
)


def read_table(rows: Iterable[NumberedRow], origin: Origin) -> Iterator[Thread]:
    filled = ((line, cells) for line, row in rows if any(cells := [cell.strip() for cell in row]))
    return before_any_fault(filled, lambda rows, guard: _threads(rows, guard, origin))


Guard = Callable[[Iterator[Thread]], Iterator[Thread]]


def before_any_fault(
    items: Iterator[_Item], read: Callable[[Iterator[_Item], Guard], Iterator[Thread]]
) -> Iterator[Thread]:
    """Rows wait to be sampled, and for their dates. Those before a fault in the file still come out."""
    faults: list[SourceError] = []

    def guarded(stream: Iterator[_Other]) -> Iterator[_Other]:
        try:
            yield from stream
        except SourceError as error:
            faults.append(error)

    yield from guarded(read(guarded(items), guarded))
    if faults:
        raise faults[0]  # the others may follow from it: too few rows came to tell the columns by


def delivered(threads: Iterator[Thread], layout: Layout, origin: Origin) -> Iterator[Thread]:
    """With their dates settled. Those of a table of comments wait for their threads."""
    threads = dated(threads, origin, may_lead_with_year=bool(_EAST_ASIAN.search("".join(layout.header))))
    if layout.lists_comments:
        for thread in threads:
            origin.run.collector(LooseComments).add_row(thread, origin)
    else:
        yield from threads
    origin.run.tally.layouts[origin.name] = layout.account()


def _threads(filled: Iterator[NumberedRow], guard: Guard, origin: Origin) -> Iterator[Thread]:
    if not (sample := list(islice(filled, SAMPLE_ROWS))):
        return
    header, start = find_header([cells for _, cells in sample], origin.run.hints)
    if list(header) == TABLE_HEADER:
        collect_table((cells for _, cells in chain(sample[start:], filled)), origin)
        return
    header = [name or f"Column {number}" for number, name in enumerate(header, start=1)]
    written = sample[start - 1][1] if start else []
    layout = layout_of(header, [c for _, c in sample[start:] if c != written and not _footer_in(c)], origin)
    rows = _data_rows(chain(sample[start:], filled), written, layout, origin)
    yield from delivered(guard(joined(rows, origin)), layout, origin)


def _data_rows(rows: Iterator[NumberedRow], header: Cells, layout: Layout, origin: Origin) -> Iterator[tuple[int, Row]]:
    """What looks like a footer is one unless more rows follow it, or it is no sum: a request may be titled "Totals"."""
    held: list[tuple[int, Row]] = []
    count = votes = 0
    for line, cells in rows:
        if any(cells[len(layout.header) :]):
            problem = f"this row has {len(cells)} cells, but the header has {len(layout.header)}"
            raise origin.error(line, f"{problem}. Put quotes around text that holds the separator.")
        if header and cells[0].lstrip('\ufeff"').rstrip('"') == header[0] and cells[1:] == header[1:]:
            origin.run.tally.skipped[Skip.FOOTER] += len(held)  # pages joined end to end
            held.clear()
            count = votes = 0
            continue
        held.append((line, row := Row(cells, layout)))
        own, footer = row.votes(), _footer_in(cells)
        is_no_sum = footer and footer["sum"] and own is not None and count != own < votes
        if not footer or is_no_sum:
            count, votes = count + 1, votes + (own or 0)
            yield from held
            held.clear()
    origin.run.tally.skipped[Skip.FOOTER] += len(held)


def _footer_in(cells: Cells) -> re.Match[str] | None:
    """A footer counts rows or a column. "Count words" is a request."""
    first, *others = filter(None, cells)
    if not (found := _FOOTER.match(first[:300])):
        return None
    counted = (found["of"] or "row").lower().removesuffix("s")
    is_of_the_table = counted in ("row", "record", "entrie", "result") or field_of(counted)
    return found if is_of_the_table and all(is_number(cell.replace(",", "")) for cell in others) else None

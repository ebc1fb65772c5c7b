"""Streams the threads of a table, whatever file its rows come from."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from threadsift.core.errors import SourceError
from threadsift.core.threads import Thread
from threadsift.sources.formats.tables.columns import Cells, Layout, layout_of
from threadsift.sources.formats.tables.header import find_header
from threadsift.sources.formats.tables.rows import Row
from threadsift.sources.parsing.dates import USUAL_ORDERS, readings
from threadsift.sources.parsing.spool import spool
from threadsift.sources.reading import DateOrder, Origin

NumberedRow = tuple[int, Cells]

SAMPLE_ROWS = 60
_EAST_ASIAN = re.compile(r"[\u3040-\u9fff\uac00-\ud7af]")


def read_table(rows: Iterable[NumberedRow], origin: Origin) -> Iterator[Thread]:
    """Rows wait to be sampled, and for their dates. Those before a fault in the file still come out."""
    failures: list[SourceError] = []
    filled = ((line, cells) for line, row in rows if any(cells := [cell.strip() for cell in row]))
    try:
        yield from _threads(_until_failure(filled, failures), origin, failures)
    except SourceError as error:
        failures.append(error)  # too few rows may have come to tell the columns by
    if failures:
        raise failures[0]


def _until_failure(rows: Iterator[NumberedRow], failures: list[SourceError]) -> Iterator[NumberedRow]:
    try:
        yield from rows
    except SourceError as error:
        failures.append(error)


def _threads(filled: Iterator[NumberedRow], origin: Origin, failures: list[SourceError]) -> Iterator[Thread]:
    sample = list(islice(filled, SAMPLE_ROWS))
    if not sample:
        return
    start = find_header([cells for _, cells in sample], origin.run.hints)
    header, sample = sample[start][1], sample[start + 1 :]
    layout = layout_of(header, [cells for _, cells in sample if cells != header], origin)
    yield from _dated(_until_failure(_data_rows(chain(sample, filled), layout, origin), failures), layout, origin)


def _data_rows(rows: Iterator[NumberedRow], layout: Layout, origin: Origin) -> Iterator[NumberedRow]:
    header = layout.header
    for line, cells in rows:
        if any(cells[len(header) :]):
            problem = f"this row has {len(cells)} cells, but the header has {len(header)}"
            raise origin.error(line, f"{problem}. Put quotes around text that holds the separator.")
        if cells[0].lstrip('\ufeff"').rstrip('"') != header[0] or cells[1:] != header[1:]:  # pages joined end to end
            yield line, cells


def _dated(rows: Iterator[NumberedRow], layout: Layout, origin: Origin) -> Iterator[Thread]:
    """Rows wait from the first date like 03/04/2025 until some date shows whether the day or the month is first."""
    given = origin.run.hints.date_order
    orders: set[DateOrder] = {given} if given else set(USUAL_ORDERS)
    if not given and _EAST_ASIAN.search("".join(layout.header)):
        orders.add("ymd")
    unclear = None

    def thread_of(line: int, cells: Cells) -> Thread | None:
        with origin.translating(line):
            return Row(cells, layout).thread(origin.run.tally, orders)
        return None

    with spool() as waiting:
        for line, cells in rows:
            for text in Row(cells, layout).dates() if len(orders) > 1 else ():
                found = {order: value for order, value in readings(text).items() if order in orders}
                orders = orders.intersection(found) or orders
                if len(set(found.values())) > 1:
                    unclear = unclear or text
            if unclear:
                waiting.add((line, cells))
            elif thread := thread_of(line, cells):
                yield thread
            if unclear and len(orders) == 1:
                break
        if unclear and len(orders) > 1:
            flags = " or ".join(f"--date-order {order}" for order in sorted(orders))
            origin.warn(f"no date shows how to read {unclear!r}, so such dates stay as written. Pass {flags}.")
        yield from filter(None, (thread_of(*row) for row in chain(waiting, rows)))

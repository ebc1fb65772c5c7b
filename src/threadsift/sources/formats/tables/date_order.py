"""Settles whether a file's 03/04/25 has the day, the month or the year first."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import chain

from threadsift.core.threads import Thread
from threadsift.sources.parsing.dates import iso_date, readings
from threadsift.sources.parsing.spool import spool
from threadsift.sources.reading import DateOrder, Origin

_SETTLED = re.compile(r"\d{4}-")


def dated(threads: Iterator[Thread], origin: Origin, *, may_lead_with_year: bool = False) -> Iterator[Thread]:
    """Threads wait from the first date that can be read in several ways, until other dates leave only one."""
    given = origin.run.hints.date_order
    orders: set[DateOrder] = {given} if given else {"dmy", "mdy", "ymd"}
    years: dict[DateOrder | None, set[int]] = {}
    unclear = None
    with spool() as waiting:
        for thread in threads:
            for text in _unsettled(thread) if len(orders) > 1 else ():
                found = {order: value for order, value in readings(text).items() if order in orders}
                orders = orders.intersection(found) or orders
                for order, value in found.items():
                    years.setdefault(order, set()).add(int(value[:4]))
                if len(set(found.values())) > 1:
                    unclear = unclear or text
            if not unclear:
                yield _settled(thread, orders)
                continue
            waiting.add(thread)
            if len(orders) == 1:
                break
        if unclear and len(orders) > 1:
            # A day that is taken for a year scatters the dates over decades.
            spans = {order: max(years[order]) - min(years[order]) for order in orders}
            usual = min(spans[order] for order in orders - {"ymd"})
            if spans.get("ymd", usual) + 3 < usual:
                orders = {"ymd"}
                origin.warn(f"read {unclear!r} with the year first. If that is wrong, pass --date-order.")
            elif not may_lead_with_year or spans.get("ymd", usual) > usual + 3:
                orders.discard("ymd")
        if unclear and len(orders) > 1:
            flags = " or ".join(f"--date-order {order}" for order in sorted(orders))
            origin.warn(f"no date shows how to read {unclear!r}, so such dates stay as written. Pass {flags}.")
        yield from (_settled(thread, orders) for thread in chain(waiting, threads))


def _unsettled(thread: Thread) -> list[str]:
    dates = thread.created_at, thread.updated_at, thread.closed_at, *(post.created_at for post in thread.comments)
    return [date for date in dates if date and not _SETTLED.match(date)]


def _settled(thread: Thread, orders: Collection[DateOrder]) -> Thread:
    if not (dates := {text: iso_date(text, orders) for text in _unsettled(thread)}):
        return thread

    def date(text: str | None) -> str | None:
        return dates.get(text or "", text)

    return replace(
        thread,
        created_at=date(thread.created_at),
        updated_at=date(thread.updated_at),
        closed_at=date(thread.closed_at),
        comments=tuple(replace(post, created_at=date(post.created_at)) for post in thread.comments),
    )

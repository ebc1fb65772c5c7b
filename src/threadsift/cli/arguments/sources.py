"""The arguments that say what to read. `cli.inputs` acts on them."""

import re
from argparse import ArgumentParser, ArgumentTypeError
from datetime import UTC, datetime, timedelta

_SOURCE = (
    "owner/repo on GitHub; the URL of a project or an issue on GitHub, GitLab, Jira, Bugzilla or Discourse; an export "
    "from these or Slack, a mail archive, any table, JSON Lines, a text file, or a folder; - for standard input"
)
_SPAN = re.compile(r"(\d{1,6}) ?([a-z]+?)s?(?: ago)?")
_HOURS = {
    "h": 1,
    "hour": 1,
    "d": 24,
    "day": 24,
    "w": 168,
    "week": 168,
    "mo": 720,
    "month": 720,
    "y": 8760,
    "year": 8760,
}


def add_sources(parser: ArgumentParser, *, several: bool = True) -> None:
    parser.add_argument("sources", nargs="+" if several else 1, metavar="SOURCE", help=_SOURCE)
    which = parser.add_argument_group("which threads")
    which.add_argument(
        "--state", type=str.lower, choices=["open", "closed", "all"], default="all", help="(default: all)"
    )
    which.add_argument(
        "--since", type=when, metavar="WHEN", help="active since a date (2025-03-31), or within 12h, 7d, 2w, 6mo, 1y"
    )
    which.add_argument("--limit", type=_limit, metavar="N", help="the N that were active last")
    live = parser.add_argument_group("for live trackers").add_mutually_exclusive_group()
    live.add_argument("--refresh", action="store_true", help="fetch everything again, and drop deleted threads")
    live.add_argument("--offline", action="store_true", help="read what is stored, and send no request")
    hints = parser.add_argument_group("for files that leave it open")
    hints.add_argument("--title-column", metavar="NAME", help="the table's column that holds the titles")
    hints.add_argument("--body-column", metavar="NAME", help="the table's column that holds the text")
    hints.add_argument("--date-order", choices=["dmy", "mdy", "ymd"], help="how a table's 03/04/25 is meant")
    hints.add_argument("--encoding", metavar="NAME", type=_encoding, help="of a file that is not Unicode, as cp1250")


def when(text: str) -> datetime:
    from threadsift.sources.parsing.dates import USUAL_ORDERS, readings

    now, spelled = datetime.now(UTC), text.strip().lower()
    if (span := _SPAN.fullmatch(spelled)) and span[2] in _HOURS:
        return now - min(timedelta(hours=int(span[1]) * _HOURS[span[2]]), timedelta(seconds=now.timestamp()))
    if re.fullmatch(r"\d{4}(?:-\d\d)?", spelled):  # a year or a month, from its start
        spelled = f"{spelled}-01-01"[:10]
    dates = {date for order, date in readings(spelled.upper()).items() if order in (None, *USUAL_ORDERS)}
    if len(dates) > 1:
        raise ArgumentTypeError(f"{text!r} can mean {' or '.join(sorted(dates))}. Write it in that form")
    if not dates:
        raise ArgumentTypeError(f"{text!r} is neither a date such as 2025-03-31 nor a span: 12h, 7d, 2w, 6mo or 1y")
    moment = datetime.fromisoformat(dates.pop())
    return moment.replace(tzinfo=moment.tzinfo or UTC)


def _limit(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,12}", text.strip()) or int(text) < 1:
        raise ArgumentTypeError(f"{text!r} is not a whole number of 1 or more")
    return int(text)


def _encoding(name: str) -> str:
    try:
        "a".encode(name)
    except (LookupError, ValueError):
        raise ArgumentTypeError(f"{name!r} is no encoding that Python knows; try utf-8, cp1252 or shift_jis") from None
    return name

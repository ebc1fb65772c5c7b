"""The arguments that say what to read. `sources.inputs` acts on them."""

import re
from argparse import ArgumentParser, ArgumentTypeError
from datetime import datetime

from threadsift.sources.inputs import moment_meant

_SOURCE = (
    "owner/repo on GitHub; the URL of a project or an issue on GitHub, GitLab, Jira, Bugzilla or Discourse; an export "
    "from these or Slack, a mail archive, any table, JSON Lines, a text file, or a folder; - for standard input"
)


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
    which.add_argument(
        "--include-private", action="store_true", help="also what the source marks hidden, confidential or restricted"
    )
    live = parser.add_argument_group("for live trackers").add_mutually_exclusive_group()
    live.add_argument("--refresh", action="store_true", help="fetch everything again, and drop deleted threads")
    live.add_argument("--offline", action="store_true", help="read what is stored, and send no request")
    hints = parser.add_argument_group("for files that leave it open")
    hints.add_argument("--title-column", metavar="NAME", help="the table's column that holds the titles")
    hints.add_argument("--body-column", metavar="NAME", help="the table's column that holds the text")
    hints.add_argument("--date-order", choices=["dmy", "mdy", "ymd"], help="how a table's 03/04/25 is meant")
    hints.add_argument("--encoding", metavar="NAME", type=_encoding, help="of a file that is not Unicode, as cp1250")


def when(text: str) -> datetime:
    try:
        return moment_meant(text)
    except ValueError as error:
        raise ArgumentTypeError(str(error)) from None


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

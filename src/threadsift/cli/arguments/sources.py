"""The arguments that say what to read. `sources.inputs` acts on them."""

import re
from argparse import Action, ArgumentError, ArgumentParser, ArgumentTypeError, Namespace
from datetime import datetime
from typing import Any

from threadsift.cli.arguments.common import add_cache
from threadsift.sources.inputs import moment_meant
from threadsift.sources.reading import COLUMN_FIELDS

_SOURCE = (
    "owner/repo on GitHub; the URL of a project or an issue on GitHub, GitLab, Jira, Bugzilla or Discourse; an export "
    "from these, a chat or an idea board, a mail archive, any table, JSON Lines, a text file, or a folder; "
    "- for standard input"
)


class _Columns(Action):
    def __call__(self, parser: ArgumentParser, options: Namespace, text: Any, flag: str | None = None) -> None:
        word, equals, name = text.partition("=")
        if not equals or (word := word.strip().lower().replace("-", "_")) not in COLUMN_FIELDS:
            raise ArgumentError(self, f"{text!r} is not FIELD=NAME with one of: {', '.join(COLUMN_FIELDS)}")
        options.columns = options.columns or {}
        options.columns.setdefault(word, []).append(name)


def add_sources(parser: ArgumentParser, *, several: bool = True) -> None:
    parser.add_argument("sources", nargs="+" if several else 1, metavar="SOURCE", help=_SOURCE)
    add_cache(parser)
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
    hints.add_argument(
        "--column",
        dest="columns",
        action=_Columns,
        metavar="FIELD=NAME",
        help=f"the column or key that holds a field; may be repeated. Fields: {', '.join(COLUMN_FIELDS)}",
    )
    hints.add_argument("--title-column", metavar="NAME", help="short for --column title=NAME")
    hints.add_argument("--body-column", metavar="NAME", help="short for --column body=NAME")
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

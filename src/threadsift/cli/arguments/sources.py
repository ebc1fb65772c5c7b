"""The arguments that say what to read. `cli.inputs` acts on them."""

from argparse import ArgumentParser, ArgumentTypeError

_SOURCE = (
    "a tracker's export (GitHub, Jira, GitLab, Bugzilla, Discourse, Slack), a mail archive, any table, JSON Lines, "
    "a text file, or a folder of these; - for standard input"
)


def add_sources(parser: ArgumentParser, *, several: bool = True) -> None:
    parser.add_argument("sources", nargs="+" if several else 1, metavar="SOURCE", help=_SOURCE)
    hints = parser.add_argument_group("for files that leave it open")
    hints.add_argument("--title-column", metavar="NAME", help="the table's column that holds the titles")
    hints.add_argument("--body-column", metavar="NAME", help="the table's column that holds the text")
    hints.add_argument("--date-order", choices=["dmy", "mdy", "ymd"], help="how a table's 03/04/25 is meant")
    hints.add_argument("--encoding", metavar="NAME", type=_encoding, help="of a file that is not Unicode, as cp1250")


def _encoding(name: str) -> str:
    try:
        "a".encode(name)
    except (LookupError, ValueError):
        raise ArgumentTypeError(f"{name!r} is no encoding that Python knows; try utf-8, cp1252 or shift_jis") from None
    return name

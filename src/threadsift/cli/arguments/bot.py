"""The arguments of `triage` and `serve`."""

import re
from argparse import ArgumentTypeError
from pathlib import Path

from threadsift.cli.arguments.common import AddCommand, add_cache, add_decisions, add_model
from threadsift.cli.arguments.sources import when

_APPLY = "write to GitHub and send alerts; without it, only say what would be done"


def declare(command: AddCommand) -> None:
    triage = command("triage", "Label a GitHub repository's new requests, once. Only --apply writes.")
    triage.add_argument("repository", type=_repository, metavar="OWNER/REPO")
    triage.add_argument("--apply", action="store_true", help=_APPLY)
    triage.add_argument("--settings", type=Path, metavar="FILE", help="a TOML file of labels, thresholds and more")
    triage.add_argument("--digest", action="store_true", help="also keep the digest up to date in one issue")
    add_decisions(triage)
    add_model(triage)
    add_cache(triage)
    which = triage.add_argument_group("which open issues").add_mutually_exclusive_group()
    which.add_argument("--since", type=when, metavar="WHEN", help="updated since a date, or within 12h, 7d (default)")
    which.add_argument("--all", action="store_true", help="all of them")
    which.add_argument(
        "--issue", type=_number, action="extend", nargs="+", metavar="N", help="these; says why if one is left alone"
    )

    serve = command("serve", "Label new requests as GitHub's webhooks report them. Only --apply writes.")
    serve.epilog = "It needs THREADSIFT_WEBHOOK_SECRET, and GITHUB_TOKEN or THREADSIFT_APP_ID and THREADSIFT_APP_KEY."
    serve.add_argument(
        "--settings", type=Path, metavar="FILE", required=True, help="a TOML file that names the repositories"
    )
    serve.add_argument("--apply", action="store_true", help=_APPLY)
    serve.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: %(default)s)")
    serve.add_argument("--port", type=_port, default=8000, help="(default: %(default)s)")
    add_decisions(serve)
    add_model(serve)
    add_cache(serve)


def _repository(text: str) -> str:
    from threadsift.bot.settings import repository_name

    if not (name := repository_name(text)):
        raise ArgumentTypeError("give a GitHub repository as owner/repo, and one issue with --issue N")
    return name


def _number(text: str) -> int:
    if not (found := re.fullmatch(r"#?([1-9][0-9]{0,9})", text.strip())):
        raise ArgumentTypeError(f"{text!r} is not an issue's number")
    return int(found[1])


def _port(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,5}", text) or int(text) >= 2**16:
        raise ArgumentTypeError(f"{text!r} is not a port from 0 to 65535")
    return int(text)

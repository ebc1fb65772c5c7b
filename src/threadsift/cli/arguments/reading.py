"""The arguments of `digest`, `search`, `analyze` and `show`."""

import re
from argparse import ArgumentParser, ArgumentTypeError
from datetime import timedelta
from pathlib import Path

from threadsift.cli.arguments.common import AddCommand, add_decisions, add_model, count
from threadsift.cli.arguments.sources import add_sources
from threadsift.core.labels import CardLine, InfoType, Role
from threadsift.reports.formats import FORMATS, format_named
from threadsift.sources.inputs import period_meant

_LABELS = list(dict.fromkeys(map(str, [*CardLine, *InfoType, *Role])))
_ENDINGS = ", ".join(f".{name}" for name in FORMATS)


def declare(command: AddCommand) -> None:
    digest = command("digest", "Show what people ask for: the themes, the most wanted requests, and what is rising.")
    add_sources(digest)
    destination = digest.add_mutually_exclusive_group()
    destination.add_argument(
        "-o", "--output", type=_report_file, metavar="FILE", help=f"write a file; its ending picks from {_ENDINGS}"
    )
    destination.add_argument(
        "--format",
        type=lambda name: format_named(name) or name,
        choices=list(FORMATS),
        help="write that format to standard output",
    )
    digest.add_argument("--all", action="store_true", help="in the terminal, every card in place of the overview")
    digest.add_argument("--top", type=count, metavar="N", help="only the first N of each list")
    digest.add_argument("--theme", type=_subject, metavar="NAME", help="only one theme, with its topics and its bugs")
    digest.add_argument(
        "--label", type=_subject, action="append", default=[], help="only with this label or component; repeat for more"
    )
    digest.add_argument("--about", type=_subject, metavar="WORDS", help='only requests on a subject, as in "dark mode"')
    digest.add_argument(
        "--min-score", type=_score, metavar="SCORE", help="only what the model is this sure is a request, from 0 to 1"
    )
    digest.add_argument("--compare", type=Path, metavar="OLD.json", help="say what has changed since that JSON digest")
    digest.add_argument(
        "--details",
        action="store_true",
        help="in the terminal, also how it works today, examples, workarounds, offers, who asked, and every link",
    )
    add_digesting(digest)

    search = command("search", "Has this been asked before? Find the threads nearest to a text, by words and meaning.")
    search.add_argument("text", type=_subject, metavar="TEXT", help="a few words, or a title and then a whole post")
    add_sources(search)
    search.add_argument("--top", type=count, default=5, metavar="N", help="at most N threads (default: 5)")
    search.add_argument("--format", choices=["json"], help="write an array of objects to standard output")
    add_decisions(search)
    add_model(search)

    analyze = command("analyze", "Write each thread as a line of JSON, with its kind and its labelled sentences.")
    add_sources(analyze)
    analyze.add_argument(
        "--similar",
        type=count,
        metavar="N",
        help="add each thread's N nearest others; output starts once all are read",
    )
    _add_one_product(analyze)
    add_model(analyze)
    cluster = analyze.add_argument_group("for millions of threads, in JSON Lines or Parquet (needs the ray extra)")
    cluster.add_argument(
        "--ray",
        nargs="?",
        const="local",
        type=_ray_address,
        metavar="ADDRESS",
        help="run on the Ray cluster at HOST:PORT, or auto; with no address, on a Ray of its own on this machine",
    )
    cluster.add_argument(
        "-o", "--output", metavar="DIR", help="the folder or URI for --ray's results; a second run finishes the first"
    )

    show = command("show", "Show one thread: a brief, then every sentence with its labels.")
    add_sources(show, several=False)
    show.add_argument("thread_id", nargs="?", metavar="ID", help="the thread's id or URL, if the source has several")
    show.add_argument(
        "--only",
        type=_labels,
        action="extend",
        default=[],
        metavar="LABEL,...",
        help=f"only sentences with one of these labels: {', '.join(_LABELS)}",
    )
    show.add_argument("--brief", action="store_true", help="only the brief")
    show.add_argument("--format", choices=["json"], help="write the thread as one line of JSON")
    add_decisions(show)
    add_model(show)


def add_digesting(parser: ArgumentParser) -> None:
    """What every command that makes a digest takes."""
    parser.add_argument(
        "--period",
        type=_period,
        metavar="SPAN",
        help="of trends, as 7d or 6mo, counted back from the newest post (default: 30d, or what suits the source)",
    )
    parser.add_argument(
        "--maintainers",
        type=_names,
        action="extend",
        default=[],
        metavar="NAME,...",
        help="authors whose threads are the team's own tasks, besides those whom the tracker marks as members",
    )
    _add_one_product(parser)
    add_decisions(parser)
    add_model(parser)


def _add_one_product(parser: ArgumentParser) -> None:
    parser.add_argument("--one-product", action="store_true", help="compare threads across repositories and apps")


def _period(text: str) -> timedelta:
    try:
        return period_meant(text)
    except ValueError as error:
        raise ArgumentTypeError(str(error)) from None


def _report_file(text: str) -> Path:
    if not format_named(Path(text).suffix[1:]):
        raise ArgumentTypeError(f"{text!r} ends in none of {_ENDINGS}. For standard output, use --format")
    return Path(text)


def _ray_address(text: str) -> str:
    address = re.fullmatch(r"auto|local|(?:[\w.-]+|\[[\da-fA-F:]+\]):([0-9]{1,5})", text.strip())
    if address and int(address[1] or 0) < 65536:
        return address[0]
    if "://" in text:
        raise ArgumentTypeError("give HOST:PORT or auto, and run this on a node or with `ray job submit`")
    raise ArgumentTypeError(f"{text!r} is neither HOST:PORT nor auto. Put the sources before --ray")


def _score(text: str) -> float:
    if not re.fullmatch(r"\d*[.,]?\d+", text.strip()) or (score := float(text.replace(",", "."))) > 1:
        raise ArgumentTypeError(f"{text!r} is not a number from 0 to 1, such as 0.9")
    return score


def _subject(text: str) -> str:
    if not text.strip():
        raise ArgumentTypeError("give a word or a few")
    return text.strip()


def _names(text: str) -> list[str]:
    if names := [name.strip() for name in text.split(",") if name.strip("@ ")]:
        return names
    raise ArgumentTypeError("give a name, or several with commas between them")


def _labels(text: str) -> list[str]:
    labels = []
    for name in _names(text):
        spelled = re.sub("[ -]", "_", name.lower()).replace("behaviour", "behavior").removesuffix("s")
        label = next((label for label in _LABELS if label.removesuffix("s") == spelled), None)
        if label is None:
            raise ArgumentTypeError(f"{name!r} is not a label. Choose from {', '.join(_LABELS)}")
        labels.append(label)
    return labels

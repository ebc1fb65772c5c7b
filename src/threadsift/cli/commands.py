"""The commands: parse, call, print."""

import json
import sys
from collections.abc import Iterable, Iterator
from importlib.metadata import version
from pathlib import Path
from typing import Annotated

import typer

import threadsift
from threadsift.cli.streams import output, with_progress
from threadsift.digest import make_digest
from threadsift.errors import ThreadsiftError
from threadsift.records import to_record
from threadsift.reports.terminal_digest import print_digest
from threadsift.reports.terminal_thread import print_thread
from threadsift.sources import read
from threadsift.threads import Thread

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)

_SOURCE_HELP = "JSON Lines, the output of 'gh issue list --json', or a text or Markdown file; - for standard input."
Sources = Annotated[list[str], typer.Argument(metavar="SOURCE...", help=_SOURCE_HELP)]
Model = Annotated[Path | None, typer.Option(metavar="DIR", help="A model folder to use in place of the bundled one.")]


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"threadsift {version('threadsift')}")
        raise typer.Exit


@app.callback()
def _top_level(
    _: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Reads an issue tracker and tells you what people are asking for, and why.

    Try: gh issue list --json number,title,body,url,state | threadsift digest -
    """


@app.command()
def digest(sources: Sources, model: Model = None) -> None:
    """List the requests, each with its ask and its reasons."""
    with output() as console:
        analyses = threadsift.Analyzer(model).analyze(_read_all(sources), keep_analyzed=True)
        print_digest(make_digest(with_progress(analyses)), console)


@app.command()
def analyze(sources: Sources, model: Model = None) -> None:
    """Write each thread as a line of JSON, with its kind and its labelled sentences."""
    with output():
        analyses = threadsift.Analyzer(model).analyze(_read_all(sources))
        for analysis in with_progress(analyses, shown=not sys.stdout.isatty()):
            print(json.dumps(to_record(analysis)), flush=True)


@app.command()
def show(
    source: Annotated[str, typer.Argument(metavar="SOURCE", help=_SOURCE_HELP)],
    thread_id: Annotated[
        str | None, typer.Argument(metavar="[ID]", help="The thread's id or URL, if the source has several.")
    ] = None,
    model: Model = None,
) -> None:
    """Show one thread: a brief, then every sentence with its labels."""
    with output() as console:
        threads = _select(read(source), thread_id, "standard input" if source == "-" else source)
        for index, analysis in enumerate(threadsift.Analyzer(model).analyze(threads, keep_analyzed=True)):
            console.line(2 if index else 0)
            print_thread(analysis, console)


def _read_all(sources: list[str]) -> Iterator[Thread]:
    for source in sources:
        yield from read(source)


def _select(threads: Iterable[Thread], wanted: str | None, source: str) -> list[Thread]:
    """The threads with that id (projects can share one), or the only thread."""
    matches: list[Thread] = []
    first_ids: list[str] = []
    for thread in threads:
        if len(first_ids) < 3:
            first_ids.append(thread.id)
        if wanted in (None, thread.id, thread.url, f"#{thread.id}", f"{thread.project}#{thread.id}"):
            matches.append(thread)
        if wanted is None and len(matches) > 1:
            raise ThreadsiftError(f"{source} has several threads. Add the id of one, such as {first_ids[0]}.")
    if not matches:
        raise ThreadsiftError(f"{source} has no thread {wanted}. Its ids begin: {', '.join(first_ids)}.")
    return matches

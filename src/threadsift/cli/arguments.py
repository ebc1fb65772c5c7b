"""The command line's grammar and help."""

import argparse
from importlib.metadata import version
from pathlib import Path

_SOURCE = "JSON Lines, the output of 'gh issue list --json', or a text or Markdown file; - for standard input"


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(
        prog="threadsift",
        description="Reads an issue tracker and tells you what people are asking for, and why.",
        epilog="Try: gh issue list --json number,title,body,url,state | threadsift digest -",
    )
    top.add_argument("--version", action="version", version=f"threadsift {version('threadsift')}")
    commands = top.add_subparsers(dest="command", metavar="COMMAND", required=True)

    def command(name: str, summary: str) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=summary, description=summary)
        added.add_argument("--model", type=Path, metavar="DIR", help="a model folder to use instead of the bundled one")
        return added

    digest = command("digest", "List the requests, each with its ask and its reasons.")
    analyze = command("analyze", "Write each thread as a line of JSON, with its kind and its labelled sentences.")
    for reads_several in (digest, analyze):
        reads_several.add_argument("sources", nargs="+", metavar="SOURCE", help=_SOURCE)

    show = command("show", "Show one thread: a brief, then every sentence with its labels.")
    show.add_argument("source", metavar="SOURCE", help=_SOURCE)
    show.add_argument("thread_id", nargs="?", metavar="ID", help="the thread's id or URL, if the source has several")
    return top

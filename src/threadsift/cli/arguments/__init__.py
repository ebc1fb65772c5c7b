"""The command line's grammar and help. Nothing here may import a model, so that `--help` is instant."""

import argparse
from importlib.metadata import version

from threadsift.cli.arguments import bot, reading, store, training


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(
        prog="threadsift",
        description="Reads an issue tracker and tells you what people are asking for, and why.",
        epilog="Try: gh issue list --json number,title,body,url,state | threadsift digest -",
    )
    top.add_argument("--version", action="version", version=f"threadsift {version('threadsift')}")
    commands = top.add_subparsers(dest="command", metavar="COMMAND", required=True)

    def command(name: str, summary: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=summary, description=summary)

    for group in (reading, bot, training, store):
        group.declare(command)
    return top

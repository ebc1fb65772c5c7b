"""The command line's grammar and help. Nothing here may import a model, so that `--help` is instant."""

import argparse

from threadsift.cli.arguments import bot, deciding, reading, store, training


class _Version(argparse.Action):
    """Looks the version up only when asked, which spares every other run 20 ms."""

    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print(f"threadsift {version('threadsift')}")
        parser.exit()


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(
        prog="threadsift",
        description="Reads an issue tracker and tells you what people are asking for, and why.",
        epilog="Try: gh issue list --json number,title,body,url,state | threadsift digest -",
    )
    top.add_argument("--version", action=_Version, nargs=0, default=argparse.SUPPRESS, help="show the version and exit")
    commands = top.add_subparsers(dest="command", metavar="COMMAND", required=True)

    def command(name: str, summary: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=summary, description=summary)

    for group in (reading, deciding, bot, training, store):
        group.declare(command)
    return top

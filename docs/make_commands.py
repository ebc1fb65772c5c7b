"""Writes commands.md from the help of the commands. Run it with `make docs`."""

import argparse
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from threadsift.cli.arguments import parser

PAGE = Path(__file__).with_name("commands.md")

_OPENING = """# Commands

<!-- Written by `make docs` from the commands' --help. -->
Options that several commands take are [listed once](#shared-options). [Exit statuses](python.md#in-scripts)."""


def page() -> str:
    commands = dict(_commands(parser()))
    takers: defaultdict[str, list[str]] = defaultdict(list)
    for name, command in commands.items():
        for row in _rows(command):
            takers[row].append(name)
    groups: defaultdict[tuple[str, ...], list[str]] = defaultdict(list)
    for row, names in takers.items():
        groups[tuple(names)].append(row)

    parts = [_OPENING]
    for name, command in commands.items():
        usage = " ".join([name, *(_spelled(action) for action in command._actions if not action.option_strings)])
        parts += [f"## `{usage}`", _escaped(command.description or ""), _table(groups.pop((name,), []))]
    parts.append("## Shared options")
    for names in sorted(groups, key=len, reverse=True):
        parts += [f"Of {', '.join(f'`{name}`' for name in names)}:", _table(groups[names])]
    return "\n\n".join(filter(None, parts)) + "\n"


def _commands(top: argparse.ArgumentParser) -> Iterable[tuple[str, argparse.ArgumentParser]]:
    return next(action for action in top._actions if isinstance(action, argparse._SubParsersAction)).choices.items()


def _rows(command: argparse.ArgumentParser) -> Iterator[str]:
    for action in command._actions:
        if action.dest != "help" and action.help not in (None, argparse.SUPPRESS):
            cells = f"`{_spelled(action)}`", _escaped(action.help % vars(action))
            yield "| {} | {} |".format(*(cell.replace("|", r"\|") for cell in cells))


def _spelled(action: argparse.Action) -> str:
    value = action.metavar or (f"{{{','.join(action.choices)}}}" if action.choices else action.dest.upper())
    shape = {0: "", "?": "[{}]", "*": "[{}...]", "+": "{}..."}.get(action.nargs, "{}")
    return f"{', '.join(action.option_strings)} {value if value == '...' else shape.format(value)}".strip()


def _escaped(text: str) -> str:
    return re.sub(r"(`[^`]*`)|[*<]", lambda found: found[1] or f"\\{found[0]}", " ".join(text.split()))


def _table(rows: list[str]) -> str:
    return "\n".join(["| Argument | Meaning |", "|---|---|", *rows]) if rows else ""


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")

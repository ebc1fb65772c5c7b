"""The `threadsift` command."""

import sys


def main() -> None:
    try:
        # Imported here, so that Ctrl-C is quiet during start-up too.
        from threadsift.cli.commands import app

        app(prog_name="threadsift")
    except KeyboardInterrupt:
        sys.exit(130)

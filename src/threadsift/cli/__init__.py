"""The `threadsift` command."""

import sys

from threadsift.cli.arguments import parser


def main() -> None:
    try:
        arguments = vars(parser().parse_args())
        # Only now, so that `--help` loads no model, and Ctrl-C is quiet during the imports too.
        from threadsift.cli import commands

        getattr(commands, arguments.pop("command"))(**arguments)
    except KeyboardInterrupt:
        sys.exit(130)

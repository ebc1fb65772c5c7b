"""The `threadsift` command."""

import gc
import os
import sys
from importlib import import_module

from threadsift.cli.arguments import parser


def main() -> None:
    try:
        options = parser().parse_args()
        # Only now, so that `--help` loads no model, and Ctrl-C is quiet during the imports too.
        command = import_module(f"threadsift.cli.commands.{options.command}")

        # The analysis makes millions of small objects and no cycles, so the collector would only waste time.
        gc.set_threshold(100_000)
        # The encoder keeps every core busy already.
        os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")
        command.run(options)
    except KeyboardInterrupt:
        sys.exit(130)

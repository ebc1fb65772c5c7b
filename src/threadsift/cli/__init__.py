"""The `threadsift` command."""

import atexit
import gc
import os
import sys
from importlib import import_module

from threadsift.cli.arguments import parser
from threadsift.core.memory import remembering_everywhere_in


def main() -> None:
    try:
        options = parser().parse_args()
        # The imports and the analysis make millions of small objects and no garbage in cycles.
        gc.set_threshold(100_000)
        atexit.register(gc.freeze)  # else Python looks through them all once more as it exits
        # Only now, so that `--help` loads no model, and Ctrl-C is quiet during the imports too.
        command = import_module(f"threadsift.cli.commands.{options.command}")
        from threadsift.store.cache import cache_if

        # An encoder call that has ended would wait 5 ms for the parser to let go of the GIL: as long as it ran.
        sys.setswitchinterval(0.001)
        # The encoder keeps every core busy already.
        os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")
        with remembering_everywhere_in(cache_if(getattr(options, "cache", False))):
            command.run(options)
        if getattr(options, "is_partial", False):
            sys.exit(1)
    except KeyboardInterrupt:
        sys.exit(130)

"""The arguments of `store`."""

from threadsift.cli.arguments.common import AddCommand


def declare(command: AddCommand) -> None:
    store = command("store", "Show where synced threads and cached analyses are kept, or clear them.")
    store.add_argument("--clear", action="store_true", help="remove them all; the next run fetches and analyzes again")

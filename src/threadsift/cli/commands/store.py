"""`threadsift store`."""

from argparse import Namespace

from threadsift.cli.streams import output, warn
from threadsift.core.plurals import counted
from threadsift.reports.untrusted import inert
from threadsift.sources.parsing.dates import from_epoch
from threadsift.store import open_store, store_path
from threadsift.store.database import clear_store
from threadsift.store.trackers import holdings


def run(options: Namespace) -> None:
    with output():
        path = store_path()
        print(path)
        if options.clear:
            from threadsift.marking.names import forget_digests

            forget_digests()
        if not path.exists():
            print("It is empty.")
        elif options.clear:
            clear_store(lambda: warn("A sync is running; waiting for it."))
            print("It is now empty.")
        else:
            with open_store() as store:
                held = holdings(store)
            size = f"It takes {path.stat().st_size / 1e6:,.1f} MB. To clear it, run: threadsift store --clear"
            for holding in held:
                synced = f"synced at {from_epoch(holding.synced_at)}" if holding.synced_at else "in part"
                print(f"  {inert(holding.label)}: {counted(holding.threads, 'thread', 'threads')}, {synced}")
            print(size if held else "It is empty.")

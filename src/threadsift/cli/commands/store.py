"""`threadsift store`."""

from argparse import Namespace
from pathlib import Path

from threadsift.cli.streams import output, warn
from threadsift.core.plurals import counted
from threadsift.reports.untrusted import inert
from threadsift.sources.parsing.dates import from_epoch
from threadsift.store import open_store, store_path
from threadsift.store.cache import cache_path, clear_cache
from threadsift.store.database import clear_store
from threadsift.store.trackers import holdings


def run(options: Namespace) -> None:
    with output():
        path = store_path()
        print(path)
        if options.clear:
            from threadsift.marking.names import forget_digests

            forget_digests()
            clear_cache()
            if path.exists():
                clear_store(lambda: warn("A sync is running; waiting for it."))
            print("It is now empty.")
            return
        held = []
        if path.exists():
            with open_store() as store:
                held = holdings(store)
        for holding in held:
            synced = f"synced at {from_epoch(holding.synced_at)}" if holding.synced_at else "in part"
            print(f"  {inert(holding.label)}: {counted(holding.threads, 'thread', 'threads')}, {synced}")
        if has_cache := cache_path().exists():
            print(f"  cached analyses, in {cache_path().name} beside it: {_size(cache_path())}")
        size = f"It takes {_size(path, cache_path())}. To clear it, run: threadsift store --clear"
        print(size if held or has_cache else "It is empty.")


def _size(*files: Path) -> str:
    return f"{sum(file.stat().st_size for file in files if file.exists()) / 1e6:,.1f} MB"

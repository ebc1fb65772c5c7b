"""SQLite in the user's cache folder: synced threads and their analyses."""

from threadsift.store.database import Store, open_store, store_path

__all__ = ["Store", "open_store", "store_path"]

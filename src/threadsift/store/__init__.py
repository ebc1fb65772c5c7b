"""SQLite in the user's cache folder: synced threads, the bot's records, and the cache."""

from threadsift.store.database import Store, open_store, store_path

__all__ = ["Store", "open_store", "store_path"]

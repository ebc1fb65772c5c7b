"""Errors whose message is written for the user."""


class ThreadsiftError(Exception):
    """Something the user can mend. The message names the file, the place and the cure."""


class SourceError(ThreadsiftError):
    """A source cannot be read as threads."""


class ModelError(ThreadsiftError):
    """A model folder cannot be loaded."""


class StoreError(ThreadsiftError):
    """The store cannot be opened, read or written."""

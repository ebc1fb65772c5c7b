"""Files and standard input in, threads out."""

from threadsift.sources.files import read, source_name

__all__ = ["read", "source_name"]

"""Files and standard input in, threads out."""

from threadsift.sources.files import read

__all__ = ["read"]

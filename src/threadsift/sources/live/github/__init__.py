"""GitHub's issues and discussions, on github.com or Enterprise."""

from threadsift.sources.live.github.addresses import locate, named

__all__ = ["locate", "named"]

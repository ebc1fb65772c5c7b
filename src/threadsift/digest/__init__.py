"""From analyses to what a reader wants to know. No input or output happens here."""

from threadsift.digest.requests import Digest, Request, make_digest, summarize

__all__ = ["Digest", "Request", "make_digest", "summarize"]

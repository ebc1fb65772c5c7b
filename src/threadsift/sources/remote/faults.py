"""How a request to a tracker can fail."""

from threadsift.core.errors import SourceError


class TrackerError(SourceError):
    """A tracker did not give what it was asked for."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


class AccessError(TrackerError):
    """The token is bad, missing, or not allowed to do that."""


class MissingError(TrackerError):
    """There is no such thing, or it is hidden from this user."""


class QuotaError(TrackerError):
    """A rate limit lasts too long to wait out."""


class UnreachableError(TrackerError):
    """The connection or the server kept failing."""

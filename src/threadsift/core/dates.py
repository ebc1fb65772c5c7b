"""Reads the ISO 8601 dates that threads carry. The readers of sources turn every other spelling into those."""

from datetime import UTC, datetime

_DAY = 86_400


def moment(written: str | None) -> datetime | None:
    """None unless the date is in ISO 8601. One with no zone is taken for UTC."""
    try:
        parsed = datetime.fromisoformat(written or "")
    except ValueError:
        return None
    return parsed if parsed.tzinfo else parsed.replace(tzinfo=UTC)


def seconds_of(written: str | None) -> int | None:
    """Since 1970. A day without a time counts by its end."""
    if not (written and (parsed := moment(written))):
        return None
    return int(parsed.timestamp()) + (_DAY - 1 if len(written) <= 10 else 0)

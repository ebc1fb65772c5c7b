"""Counts in words."""

import re


def counted(count: int, one: str, many: str | None = None) -> str:
    """Without `many`, the noun before any "on" or "to" takes an s: "2 offers to help"."""
    noun = one if count == 1 else many or re.sub(r"(?= on | to |$)", "s", one, count=1)
    return f"{count:,} {noun}"

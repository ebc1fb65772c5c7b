"""Where a Data Center search stands. Its index gives only so many rows of one search, so a long one starts afresh."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass, replace
from typing import Self


@dataclass(frozen=True)
class Place:
    start: int = 0  # among the rows of this search
    until: int = 0  # the second at which this search begins, or 0 for the first one
    passed: int = 0  # the rows above this search
    last: int = 0  # when the last row that was read had changed
    ties: int = 0  # how many rows of that second were read

    @classmethod
    def of(cls, cursor: str | None) -> Self:
        return cls(*map(int, (cursor or "").split()))

    def __str__(self) -> str:
        return " ".join(map(str, astuple(self)))

    def after(self, rows: int, times: Sequence[int]) -> Self:
        last = times[-1] if times else self.last
        ties = times.count(last) + (self.ties if last == self.last else 0)
        return replace(self, start=self.start + rows, last=last, ties=ties)

    def restarted(self) -> Self | None:
        """The same place in a search that begins as late as it can. None if this is that search."""
        if self.last == self.until:
            return None
        return replace(self, start=self.ties, until=self.last, passed=self.passed + self.start - self.ties)

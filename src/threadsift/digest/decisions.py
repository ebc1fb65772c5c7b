"""What people have decided about their requests. A decision beats whatever the tracker or the model says."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from threadsift.digest.asks.members import Member, Origin


class Address(NamedTuple):
    """A thread, or with `start` the ask that begins there in one of its posts."""

    project: str  # as `Entry.project`
    id: str
    part: int = 0
    start: int | None = None

    @classmethod
    def of(cls, member: Member) -> Self:
        project, key = member.entry.project, member.entry.thread.id
        if member.ask and member.origin in (Origin.COMMENT, Origin.FEEDBACK):
            return cls(project, key, 0 if member.ask.part == "title" else member.ask.part, member.ask.start)
        return cls(project, key)


@dataclass(frozen=True, slots=True)
class Decisions:
    """An address that names nothing in the digest is passed over."""

    same: tuple[tuple[Address, Address], ...] = ()  # oldest first
    apart: tuple[tuple[Address, Address], ...] = ()  # never in one request, by way of no third one either
    themes: Mapping[Address, str] = field(default_factory=dict)  # a name that no theme has makes a new one
    renamed: Mapping[str, str] = field(default_factory=dict)  # by the name that a theme had
    # Likewise. If no theme has that name now, the one with most of these asks is meant.
    anchors: Mapping[str, tuple[Address, ...]] = field(default_factory=dict)


def members_by_address(members: Sequence[Member]) -> dict[Address, Member]:
    return {Address.of(member): member for member in reversed(members)}

"""The bugs that hurt most people. They are no requests, but an owner plans with both."""

from collections.abc import Iterable
from dataclasses import dataclass

from threadsift.core.labels import Kind
from threadsift.digest.asks.members import Member
from threadsift.digest.cards.demand import Demand, Team, demand_of
from threadsift.digest.entries import Entry

_LEAST_PEOPLE_AND_VOTES = 2


@dataclass(frozen=True, slots=True, eq=False)
class Bug:
    member: Member  # the whole thread
    demand: Demand

    @property
    def title(self) -> str:
        return self.member.title


def hurting_bugs(entries: Iterable[Entry], team: Team) -> tuple[Bug, ...]:
    """Those that are not closed, and that somebody besides the reporter has or voted for. The most people first."""
    members = (Member.of(entry) for entry in entries if entry.kind == Kind.BUG and not entry.thread.is_closed)
    bugs = (Bug(member, demand_of([member], team)) for member in members)
    shared = (bug for bug in bugs if _hurt(bug)[0] >= _LEAST_PEOPLE_AND_VOTES)
    return tuple(sorted(shared, key=_hurt, reverse=True))


def _hurt(bug: Bug) -> tuple[int, int]:
    return bug.demand.weight, bug.demand.participants

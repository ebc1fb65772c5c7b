"""Settles which of several runs sends an issue's alert, though they share nothing but the repository.

Adding a label does not tell who was first, but adding a reaction does. So a run puts its eyes on the issue before it
labels it, and takes them off once the alert is out. Eyes that stay show a later run that the alert is still owed.
"""

from dataclasses import dataclass

from threadsift.bot.policy import Issue
from threadsift.bot.repository import Eyes, Repository
from threadsift.sources.remote.faults import MissingError, QuotaError, TrackerError

_LEASE_SECONDS = 600  # after which the run that holds a claim is taken to have failed


@dataclass(frozen=True, slots=True)
class Claim:
    number: int
    eyes: Eyes | None  # None where no reaction could serve, and nothing keeps another run out


class Claims:
    def __init__(self, repository: Repository) -> None:
        self._repository = repository

    def take(self, issue: Issue) -> Claim | None:
        """For an issue that is about to be labelled. None if another run is at it, or has just finished."""
        claim = self._add(issue.number)
        if claim and claim.eyes:
            current = self._repository.issue(issue.number)
            if not current or current.grounds != issue.grounds:
                self.release(claim)
                return None
        return claim

    def take_over(self, number: int, *, has_failed: bool = False) -> Claim | None:
        """The claim that an earlier run left. Unless that is known to have failed, it gets its time first."""
        repository = self._repository
        try:
            eyes = repository.own_eyes(number)
        except MissingError:  # the issue is gone
            eyes = None
        if not eyes:
            return None
        if not has_failed and not (self._is_old(eyes) and self._came_with_label(number, eyes)):
            return None
        return self._add(number) if repository.remove_eyes(number, eyes) else None

    def release(self, claim: Claim) -> None:
        if claim.eyes:
            self._repository.remove_eyes(claim.number, claim.eyes)

    def _add(self, number: int) -> Claim | None:
        try:
            eyes, is_new = self._repository.add_eyes(number)
        except QuotaError:
            raise
        except TrackerError:
            return Claim(number, None)  # two alerts are better than none
        if is_new:
            return Claim(number, eyes)
        return Claim(number, None) if self._is_old(eyes) else None

    def _is_old(self, eyes: Eyes) -> bool:
        return self._repository.client.now() - eyes.at > _LEASE_SECONDS

    def _came_with_label(self, number: int, eyes: Eyes) -> bool:
        """Under a person's token, they may be that person's own reaction."""
        login = self._repository.own_login
        times = [event.at for event in self._repository.label_events(number) if event.actor == login]
        return bool(times) if (login or "").endswith("[bot]") else any(0 <= at - eyes.at <= 60 for at in times)

"""One pass over a repository, which needs no memory: what `triage` and the Action do."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field
from pathlib import Path
from time import sleep

from threadsift.bot.alerts import alert_about, targets_from_environment
from threadsift.bot.claims import Claims
from threadsift.bot.digest_issue import update_digest_issue
from threadsift.bot.login import connect
from threadsift.bot.outbox import Outbox
from threadsift.bot.pace import Pace, backoff
from threadsift.bot.policy import Issue, Reason
from threadsift.bot.repository import Repository
from threadsift.bot.settings import read_settings
from threadsift.bot.triage import LOOK_BACK_SECONDS, Plan, Triage
from threadsift.core.errors import ThreadsiftError
from threadsift.core.threads import Analysis
from threadsift.digest import Entry
from threadsift.model.analyzer import Analyzer
from threadsift.sources.parsing.dates import from_epoch
from threadsift.sources.remote.faults import AccessError, QuotaError, TrackerError, UnreachableError

_ATTEMPTS = 3
_MOST_FAILURES_IN_A_ROW = 3


@dataclass(frozen=True, kw_only=True)
class Order:
    repository: str
    applies: bool = False
    settings: Path | None = None
    decisions: Path | None = None
    model: Path | None = None
    jobs: int | None = None
    numbers: Sequence[int] = ()  # these issues, or else the open ones
    since: int | None = None  # that changed since then. None is a week ago, and 0 the beginning
    digest: bool = False


@dataclass(frozen=True, slots=True)
class Step:
    plan: Plan
    alerts: bool = False


@dataclass
class Result:
    order: Order
    scope: str = ""
    steps: list[Step] = field(default_factory=list)
    agreement: tuple[int, int] = (0, 0)  # as `Triage.agreement` gives it
    notes: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)


def run_once(order: Order, say: Callable[[str], None], show: Callable[[Step], None]) -> Result:
    """An error ends up in the result, beside what was done before it."""
    result = Result(order)
    try:
        analyzer = Analyzer(order.model, jobs=order.jobs)
        settings, targets = read_settings(order.settings, analyzer, order.decisions), targets_from_environment()
        with closing(connect(order.repository, say, writes=order.applies)) as client:
            repository = Repository(client, order.repository, Pace(settings.write_pause))
            triage = Triage(repository, settings, analyzer, applies=order.applies)
            triage.check()
            claims = Claims(repository)
            with closing(Outbox(order.repository, targets, claims, result.errors)) as outbox:
                if targets and order.applies and (numbers := outbox.post_unsent()):
                    result.notes.append(f"Tried the alert again for issue {', '.join(map(str, numbers))}.")
                issues = _chosen(repository, result)
                for step in _handled(_Handler(triage, claims, outbox if targets else None), issues, result.errors):
                    result.steps.append(step)
                    show(step)
            if not order.applies and not order.numbers:
                result.agreement = triage.agreement(issues)
            if order.digest:
                result.notes.append(update_digest_issue(triage))
    except ThreadsiftError as error:
        result.errors.append(str(error))
    return result


def _chosen(repository: Repository, result: Result) -> list[Issue]:
    order = result.order
    if order.numbers:
        found = {number: repository.issue(number) for number in dict.fromkeys(order.numbers)}
        result.errors += [f"{repository.name} has no issue {number}." for number in found if not found[number]]
        result.scope = f"in {repository.name}"
        return list(filter(None, found.values()))
    since = repository.client.now() - LOOK_BACK_SECONDS if order.since is None else order.since
    issues = [issue for issue in repository.issues(since=since or None) if not issue.is_pull_request]
    result.scope = f"open in {repository.name}" + (f" and updated since {from_epoch(since)}" if since else "")
    return issues


@dataclass(frozen=True)
class _Handler:
    triage: Triage
    claims: Claims
    outbox: Outbox | None  # None if alerts have nowhere to go

    def handle(self, issue: Issue, analysis: Analysis | None) -> Step:
        triage, outbox = self.triage, self.outbox
        plan = triage.plan(issue, analysis)
        alert = triage.alert(plan) if outbox else None
        if not (outbox and triage.applies):
            return Step(self._carried_out(plan), alert is not None)
        if not alert:
            return Step(self._carried_out(plan), self._sends_owed_alert(issue, outbox))
        if not (claim := self.claims.take(plan.issue)):
            return Step(Plan(issue, Reason("another run has it")))
        try:
            done = self._carried_out(plan)
        except ThreadsiftError:
            with suppress(ThreadsiftError):
                self.claims.release(claim)
            raise
        # With no reaction to go by, the comment that stands tells which run was first.
        is_first = bool(done.label) and bool(claim.eyes or done.comment or not plan.comment)
        if is_first:
            outbox.post(alert, claim)
        else:
            self.claims.release(claim)
        return Step(done, is_first)

    def _sends_owed_alert(self, issue: Issue, outbox: Outbox) -> bool:
        if not (issue.has_eyes and self.triage.is_open_request(issue)):
            return False
        if claim := self.claims.take_over(issue.number):
            (analysis,) = self.triage.analyzer.analyze([issue.thread])
            outbox.post(alert_about(self.triage.repository.name, issue, Entry.of(analysis)), claim)
        return claim is not None

    def _carried_out(self, plan: Plan) -> Plan:
        """A write that failed may have been carried out all the same, so each attempt begins by looking."""
        attempts = 0
        while True:
            try:
                return self.triage.carry_out(plan)
            except UnreachableError:
                sleep(backoff(attempts := attempts + 1))
                if self.triage.has_landed(plan):
                    return plan
                if attempts == _ATTEMPTS:
                    raise
            plan = self.triage.plan(plan.issue, plan.analysis)


def _handled(handler: _Handler, issues: list[Issue], errors: list[str]) -> Iterator[Step]:
    triage = handler.triage
    unlabelled = {issue.number: issue.thread for issue in issues if not triage.passed_over(issue)}
    analyses, failures = triage.analyzer.analyze(unlabelled.values()), 0
    for issue in issues:
        try:
            yield handler.handle(issue, next(analyses) if issue.number in unlabelled else None)
            failures = 0
        except (AccessError, QuotaError):
            raise
        except TrackerError as error:
            errors.append(f"Issue {issue.number} is not done: {error}")
            if (failures := failures + 1) == _MOST_FAILURES_IN_A_ROW:
                raise ThreadsiftError(f"Stopped after {failures} failures in a row. Run it again later.") from None

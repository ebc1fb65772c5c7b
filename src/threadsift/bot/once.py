"""One pass over a repository, which remembers nothing: what `triage` and the Action do."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from pathlib import Path
from time import sleep

from threadsift.bot.alerts import Alert, Target, targets_from_environment
from threadsift.bot.digest_issue import update_digest_issue
from threadsift.bot.login import connect
from threadsift.bot.pace import Pace, backoff
from threadsift.bot.policy import Issue
from threadsift.bot.repository import Repository
from threadsift.bot.settings import read_settings
from threadsift.bot.triage import LOOK_BACK_SECONDS, Plan, Triage
from threadsift.core.errors import ThreadsiftError
from threadsift.core.threads import Analysis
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
            with closing(_Outbox(targets, result.errors)) as outbox:
                for plan, alert in _handled(triage, _chosen(repository, result), bool(targets), result.errors):
                    if alert and order.applies:
                        outbox.post(alert)
                    result.steps.append(step := Step(plan, alert is not None))
                    show(step)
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


def _handled(
    triage: Triage, issues: list[Issue], alerts: bool, errors: list[str]
) -> Iterator[tuple[Plan, Alert | None]]:
    unlabelled = {issue.number: issue.thread for issue in issues if not triage.passed_over(issue)}
    analyses, failures = triage.analyzer.analyze(unlabelled.values()), 0
    for issue in issues:
        try:
            yield _handle(triage, issue, next(analyses) if issue.number in unlabelled else None, alerts)
            failures = 0
        except (AccessError, QuotaError):
            raise
        except TrackerError as error:
            errors.append(f"Issue {issue.number} is not done: {error}")
            if (failures := failures + 1) == _MOST_FAILURES_IN_A_ROW:
                raise ThreadsiftError(f"Stopped after {failures} failures in a row. Run it again later.") from None


def _handle(triage: Triage, issue: Issue, analysis: Analysis | None, alerts: bool) -> tuple[Plan, Alert | None]:
    """A write that failed may have been carried out all the same, so each attempt begins by looking."""
    attempts = 0
    while True:
        plan = triage.plan(issue, analysis)
        alert = triage.alert(plan) if alerts else None
        try:
            triage.carry_out(plan)
        except UnreachableError:
            sleep(backoff(attempts := attempts + 1))
            if not triage.has_landed(plan):
                if attempts == _ATTEMPTS:
                    raise
                continue
        return plan, alert


class _Outbox:
    """Sends in the background, so that a target that is down holds up neither the labels nor the other targets."""

    def __init__(self, targets: Sequence[Target], errors: list[str]) -> None:
        self._stack, self._errors = ExitStack(), errors
        self._pools = {target: self._stack.enter_context(ThreadPoolExecutor(1)) for target in targets}
        self._sending: list[tuple[Target, Alert, Future[bool]]] = []

    def post(self, alert: Alert) -> None:
        self._sending += [(target, alert, pool.submit(_send, target, alert)) for target, pool in self._pools.items()]

    def close(self) -> None:
        self._stack.close()
        for target in self._pools:
            if lost := [
                str(alert.issues[0]) for to, alert, sent in self._sending if to is target and not sent.result()
            ]:
                self._errors.append(f"No alert reached {target.name} for issue {', '.join(lost)}. Check the address.")


def _send(target: Target, alert: Alert) -> bool:
    for attempts in range(_ATTEMPTS):
        sleep(backoff(attempts) if attempts else 0)
        if target.send(alert.title, alert.body):
            return True
    return False

"""The server's work on one repository: handling an issue, and sweeping for what no webhook told of."""

import time
from collections.abc import Callable

from threadsift.bot.alerts import issues_of
from threadsift.bot.backlog import demand
from threadsift.bot.summaries import deeds
from threadsift.bot.triage import LOOK_BACK_SECONDS, Triage
from threadsift.core.dates import seconds_of
from threadsift.store import Store, alerts, deliveries, sweeps


class Watch:
    """`key` is the repository's name in the settings. The store knows it by that."""

    def __init__(self, key: str, triage: Triage, targets: int, say: Callable[[str], None]) -> None:
        self.key, self.triage, self._targets, self._say = key, triage, targets, say

    def handle(self, store: Store, number: int) -> None:
        triage = self.triage
        if not (issue := triage.repository.issue(number)):
            self._say(f"{self.key}#{number}: left alone: deleted or moved")
            return
        plan, alert = triage.plan(issue), None
        if self._targets and not alerts.is_known(store, self.key, [number]):
            alert = triage.alert(plan, self._progress(store).watched_since)
            if alert and alerts.is_known(store, self.key, alert.issues):
                alert = None
        if alert and triage.applies:  # before the label, after which a crash would leave no sign that it is due
            alerts.add(store, self.key, alert.issues, alert.title, alert.body, self._targets)
        plan = triage.carry_out(plan)
        self._say(f"{self.key}#{number}: {deeds(plan, applies=triage.applies, alerts=alert is not None)}")

    def sweep(self, store: Store) -> None:
        triage, repository = self.triage, self.triage.repository
        triage.check()
        progress, started = self._progress(store), repository.client.now()
        changed = repository.issues(since=progress.swept_to - repository.tracker.lag)
        follows_up = triage.settings.comment or self._targets
        numbers = [i.number for i in changed if not triage.passed_over(i) or (follows_up and triage.is_open_request(i))]
        with store.transaction():
            deliveries.add_swept(store, self.key, numbers)
            sweeps.note(store, self.key, triage.applies, swept_to=started)
        if self._targets and triage.settings.min_demand:
            self._sweep_demand(store, triage.settings.min_demand, progress)
        sweeps.note(store, self.key, triage.applies, swept_at=int(time.time()))

    def _sweep_demand(self, store: Store, least: int, progress: sweeps.Progress) -> None:
        """A reaction sends no webhook. What was in demand long before this threshold was set is no news."""
        triage, long_ago = self.triage, self.triage.repository.client.now() - LOOK_BACK_SECONDS
        due, old = [], set()
        for issue, request in triage.backlog.demands():
            if demand(request) < least or alerts.is_known(store, self.key, issues_of(request)):
                continue
            latest = max(seconds_of(member.entry.thread.updated_at) or 0 for member in request.members)
            if progress.min_demand != least and latest < long_ago:
                old.add(issues_of(request))
            elif triage.is_open_request(issue):
                due.append(issue.number)
        with store.transaction():
            deliveries.add_swept(store, self.key, due)
            for issues in old if triage.applies else ():
                alerts.add(store, self.key, issues, "", "", targets=0)
            sweeps.note(store, self.key, triage.applies, min_demand=least)
        if old:
            self._say(f"{self.key}: no alert for requests that were in demand already and are quiet now ({len(old)}).")

    def _progress(self, store: Store) -> sweeps.Progress:
        now = self.triage.repository.client.now()
        return sweeps.progress(store, self.key, self.triage.applies, sweeps.Progress(now, now - LOOK_BACK_SECONDS))

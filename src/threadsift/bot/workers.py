"""The server's threads. One does all the work on GitHub, serially, and one for each target sends the alerts."""

import threading
import time
import traceback
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence

from threadsift.bot.alerts import Target
from threadsift.bot.pace import backoff
from threadsift.bot.watch import Watch
from threadsift.core.errors import ThreadsiftError
from threadsift.sources.remote.faults import QuotaError
from threadsift.store import Store, alerts, deliveries, open_store

_IDLE_SECONDS = 0.25
_QUOTA_SECONDS = 300


class Worker(threading.Thread, ABC):
    def __init__(self, say: Callable[[str], None]) -> None:
        super().__init__(daemon=True)
        self.stopping, self._say = threading.Event(), say

    @abstractmethod
    def step(self, store: Store) -> bool:
        """Does one thing that is due, and says whether there was one."""

    def run(self) -> None:
        failures = 0
        while not self.stopping.is_set():
            try:
                with open_store() as store:
                    while not self.stopping.wait(0 if self.step(store) else _IDLE_SECONDS):
                        failures = 0
            except Exception as error:  # a full disk, say. A worker that died would be noticed much later
                self._say(_explained(error))
                self.stopping.wait(backoff(failures := failures + 1))


class Handler(Worker):
    def __init__(self, watches: Sequence[Watch], sweep_seconds: float, say: Callable[[str], None]) -> None:
        super().__init__(say)
        self._watches, self._sweep_seconds = {watch.key: watch for watch in watches}, sweep_seconds
        self._next_sweep = dict.fromkeys(self._watches, 0.0)
        self._failed_sweeps = dict.fromkeys(self._watches, 0)
        self._resting_until = dict.fromkeys(self._watches, 0.0)

    def step(self, store: Store) -> bool:
        now = time.monotonic()
        keys = [key for key in self._watches if self._resting_until[key] <= now]
        for key in keys:
            if self._next_sweep[key] <= now:
                self._sweep(store, key)
        if not (job := deliveries.claim(store, keys, backoff)):
            return False
        try:
            self._watches[job.repository].handle(store, job.issue)
        except Exception as error:
            self._failed(job.repository, f"{job.repository}#{job.issue}, attempt {job.attempts}", error)
            deliveries.postpone(store, job, backoff(job.attempts))
        else:
            deliveries.finish(store, job)
        return True

    def _sweep(self, store: Store, key: str) -> None:
        try:
            self._watches[key].sweep(store)
            deliveries.forget_old(store)
            self._failed_sweeps[key], pause = 0, self._sweep_seconds
        except Exception as error:
            self._failed(key, f"the sweep of {key}", error)
            self._failed_sweeps[key] += 1
            pause = min(self._sweep_seconds, backoff(self._failed_sweeps[key]))
        self._next_sweep[key] = time.monotonic() + pause

    def _failed(self, key: str, what: str, error: Exception) -> None:
        self._say(f"{what} failed, and will be tried again: {_explained(error)}")
        if isinstance(error, QuotaError):  # GitHub may ban a client that goes on asking
            self._resting_until[key] = time.monotonic() + _QUOTA_SECONDS


class Sender(Worker):
    def __init__(self, target: Target, repositories: Sequence[str], say: Callable[[str], None]) -> None:
        super().__init__(say)
        self._target, self._repositories = target, repositories

    def step(self, store: Store) -> bool:
        if not (alert := alerts.claim(store, self._repositories, self._target.place, backoff)):
            return False
        if self._target.send(alert.title, alert.body):
            alerts.finish(store, alert)
        else:
            what = f"{alert.repository}#{alert.issue}"
            self._say(f"The alert for {what} did not reach {self._target.name}, and will be tried again.")
        return True


def _explained(error: Exception) -> str:
    if isinstance(error, ThreadsiftError):
        return str(error)
    # Not its message: nobody has checked that for secrets.
    place = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__} at {place.filename}:{place.lineno}."

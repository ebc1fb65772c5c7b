"""The alerts of a single run, and those that earlier runs could not send."""

from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from time import sleep

from threadsift.bot.alerts import Alert, Target
from threadsift.bot.claims import Claim, Claims
from threadsift.bot.pace import backoff
from threadsift.store import alerts, open_store

_ATTEMPTS = 3


class Outbox:
    """Sends in the background, so that a target that is down holds up neither the labels nor the other targets.

    The store keeps an alert for each target that missed it. One that reached none also keeps its claim, which a run
    with another store can see.
    """

    def __init__(self, repository: str, targets: Sequence[Target], claims: Claims, errors: list[str]) -> None:
        self._key = repository.lower()
        self._stack, self._claims, self._errors = ExitStack(), claims, errors
        self._pools = {target: self._stack.enter_context(ThreadPoolExecutor(1)) for target in targets}
        self._sending: list[tuple[Alert, Claim, dict[Target, Future[bool]]]] = []

    def post(self, alert: Alert, claim: Claim, places: Sequence[int] | None = None) -> None:
        pools = {target: pool for target, pool in self._pools.items() if places is None or target.place in places}
        self._sending.append((alert, claim, {to: pool.submit(_send, to, alert) for to, pool in pools.items()}))

    def post_unsent(self) -> list[int]:
        """Gives their issues."""
        posted = []
        with open_store() as store, store.lock(self._key):
            for held in alerts.held(store, self._key):
                claim: Claim | None = Claim(held.issue, None)
                if held.is_claimed:  # and if it is no more, another run has sent it
                    claim = self._claims.take_over(held.issue, has_failed=True)
                alerts.drop(store, self._key, held.issue)
                if claim:
                    self.post(Alert(held.title, held.body, (held.issue,)), claim, held.targets)
                    posted.append(held.issue)
        return posted

    def close(self) -> None:
        self._stack.close()
        lost: dict[Target, list[str]] = {}
        finished = []
        for alert, claim, sendings in self._sending:
            missed = [target for target, sent in sendings.items() if not sent.result()]
            keeps_claim = bool(claim.eyes and missed) and len(missed) == len(sendings)
            finished += [] if keeps_claim else [claim]
            for target in missed:
                lost.setdefault(target, []).append(str(claim.number))
            if missed:
                held = alerts.Held(claim.number, alert.title, alert.body, [t.place for t in missed], keeps_claim)
                with open_store() as store:
                    alerts.hold(store, self._key, held)
        self._errors += [
            f"No alert reached {target.name} for issue {', '.join(numbers)}. Check the address; a later run sends it."
            for target, numbers in lost.items()
        ]
        for claim in finished:
            self._claims.release(claim)


def _send(target: Target, alert: Alert) -> bool:
    for attempts in range(_ATTEMPTS):
        sleep(backoff(attempts) if attempts else 0)
        if target.send(alert.title, alert.body):
            return True
    return False

"""The server's two routes. Neither waits for GitHub or for the model."""

import asyncio
import sqlite3
import time
from collections.abc import AsyncIterator, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from typing import Any, TypeVar

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import Route

from threadsift.bot.watch import Watch
from threadsift.bot.webhooks import delivery_in, signed_body
from threadsift.bot.workers import Worker
from threadsift.sources.parsing.dates import from_epoch
from threadsift.store import Store, alerts, deliveries, sweeps

_Answer = TypeVar("_Answer")

_STORE_SECONDS = 5
_STOP_SECONDS = 15
_LATE_SECONDS = 3600


class Web:
    def __init__(
        self, store: Store, secret: bytes, watches: Sequence[Watch], workers: Sequence[Worker], targets: int
    ) -> None:
        self._store, self._secret, self._watches, self._workers = store, secret, watches, workers
        self._targets, self._started = targets, time.time()
        self._store_thread = ThreadPoolExecutor(1)
        store.execute("PRAGMA synchronous = FULL")  # GitHub sends nothing twice, so an answer must outlast a power cut
        routes = [Route("/", self._receive, methods=["POST"]), Route("/healthz", self._health)]
        self.app = Starlette(routes=routes, lifespan=self._with_workers)

    @asynccontextmanager
    async def _with_workers(self, app: Starlette) -> AsyncIterator[None]:
        for worker in self._workers:
            worker.start()
        yield
        for worker in self._workers:
            worker.stopping.set()
        deadline = time.monotonic() + _STOP_SECONDS
        for worker in self._workers:  # so that a restart repeats no alert
            worker.join(max(0, deadline - time.monotonic()))
        self._store_thread.shutdown()

    async def _receive(self, request: Request) -> Response:
        body, headers = await signed_body(request, self._secret), request.headers
        delivery = delivery_in(body, headers.get("x-github-event", ""), headers.get("x-github-delivery", ""))
        if not delivery:
            return PlainTextResponse("Nothing to do for this event.")
        for watch in self._watches:
            if delivery.repository in (watch.key, watch.triage.repository.name.lower()):
                await self._in_store(deliveries.add, delivery.id, watch.key, delivery.issue)
                return PlainTextResponse("Queued.", 202)
        return PlainTextResponse("Ignored: this repository is not in the settings.")

    async def _health(self, request: Request) -> Response:
        """It names no repository and no error, since anybody may ask."""
        health = await self._in_store(self._measure)
        return JSONResponse(health, 200 if health["status"] == "ok" else 503)

    def _measure(self, store: Store) -> dict[str, Any]:
        triage, keys, now = self._watches[0].triage, [watch.key for watch in self._watches], time.time()
        with store.transaction(writes=False):
            queue, swept = deliveries.measure(store, keys), sweeps.last_times(store, keys, triage.applies)
            unsent, unsent_since = alerts.unsent(store, keys, self._targets if triage.applies else 0)
        last_sweep = min(swept) if len(swept) == len(keys) else None
        sweep_due = (last_sweep or self._started) + triage.settings.sweep_minutes * 60
        waiting_since = min(filter(None, [queue.oldest, unsent_since, sweep_due]))
        last_success = max([queue.last_done or 0, *swept])
        return {
            "status": "ok" if now - waiting_since < _LATE_SECONDS else "behind",
            "applies": triage.applies,
            "backlog": queue.waiting,
            "unsent_alerts": unsent,
            "last_success": from_epoch(int(last_success)) if last_success else None,
            "last_sweep": from_epoch(last_sweep) if last_sweep else None,
        }

    async def _in_store(self, work: Callable[..., _Answer], *arguments: Any) -> _Answer:
        try:
            async with asyncio.timeout(_STORE_SECONDS):
                return await asyncio.wrap_future(self._store_thread.submit(work, self._store, *arguments))
        except (TimeoutError, sqlite3.Error):
            raise HTTPException(503, "The store is busy, or cannot be written.") from None

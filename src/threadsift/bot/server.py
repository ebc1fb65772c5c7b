"""Checks the server's set-up, and starts it."""

import os
import socket
from collections.abc import Callable
from pathlib import Path

import uvicorn

from threadsift.bot.alerts import URLS, targets_from_environment
from threadsift.bot.login import connect
from threadsift.bot.pace import Pace
from threadsift.bot.repository import Repository
from threadsift.bot.settings import Settings, read_settings
from threadsift.bot.triage import Triage
from threadsift.bot.watch import Watch
from threadsift.bot.web import Web
from threadsift.bot.workers import Handler, Sender, Worker
from threadsift.core.errors import ThreadsiftError
from threadsift.model.analyzer import Analyzer
from threadsift.sources.remote.faults import QuotaError, UnreachableError
from threadsift.store import open_store
from threadsift.store.database import FOLDER_VARIABLE
from threadsift.store.locks import locked

SECRET = "THREADSIFT_WEBHOOK_SECRET"


def serve(
    path: Path,
    host: str,
    port: int,
    model: Path | None,
    say: Callable[[str], None],
    *,
    applies: bool = False,
    jobs: int | None = None,
    decisions: Path | None = None,
) -> None:
    if not (secret := os.environ.get(SECRET, "").strip()):
        raise ThreadsiftError(f"Set {SECRET} to the webhook's secret. To make one, run: openssl rand -hex 32")
    analyzer = Analyzer(model, jobs=jobs)
    settings, targets = read_settings(path, analyzer, decisions), targets_from_environment()
    if not settings.repositories:
        raise ThreadsiftError(f'{path}: no repository is named. Begin the file with: repositories = ["owner/repo"]')
    if settings.min_demand and not targets:
        raise ThreadsiftError(f"{path}: alerts.min_demand is set, but alerts have nowhere to go. Set {URLS}.")
    with (
        open_store() as store,
        locked(store.path.with_name(f"{store.path.name}-serve.lock"), _refuse_second_server),
        _listening(host, port) as listener,
    ):
        watches = _watches(settings, analyzer, len(targets), say, applies=applies)
        senders = [Sender(target, settings.repositories, say) for target in targets if applies]
        workers: list[Worker] = [Handler(watches, settings.sweep_minutes * 60, say), *senders]
        web = Web(store, os.fsencode(secret), watches, workers, len(targets))
        address = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}/"
        mode = "" if applies else " Nothing is written, and no alert sent, without --apply."
        say(f"Listening on {address} for {', '.join(settings.repositories)}.{mode}")
        config = uvicorn.Config(web.app, log_level="warning", server_header=False, ws="none", lifespan="on")
        uvicorn.Server(config).run([listener])


def _watches(
    settings: Settings, analyzer: Analyzer, targets: int, say: Callable[[str], None], *, applies: bool
) -> list[Watch]:
    """A mistake in the set-up stops the start. An outage does not, since deliveries would be lost."""
    pace, watches = Pace(settings.write_pause), []
    for name in settings.repositories:
        client = connect(name, say, writes=applies)
        client.retry_pauses = (1,)  # the queue tries again later, and meanwhile the other issues get their turn
        triage = Triage(Repository(client, name, pace), settings, analyzer, applies=applies)
        try:
            triage.check()
        except (UnreachableError, QuotaError) as error:
            say(f"{error} Starting all the same.")
        watches.append(Watch(name, triage, targets, say))
    return watches


def _listening(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError) as error:
        number = getattr(error, "errno", None) or 0
        reason = os.strerror(number) if number > 0 else "no such host"
        raise ThreadsiftError(f"Cannot listen on {host}, port {port}: {reason}. Change --host or --port.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _refuse_second_server() -> None:
    raise ThreadsiftError(f"Another server is using this store. Stop it, or set {FOLDER_VARIABLE} to another folder.")

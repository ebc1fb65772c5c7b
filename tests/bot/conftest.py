import os

import pytest

from tests.sources.sync.conftest import cli, serve, sleeps  # noqa: F401
from tests.standins import Chat, WritableGitHub


@pytest.fixture(autouse=True)
def pauses(monkeypatch, analyzer):
    """The seconds that the bot would have slept. It gets no real secret, and the model is loaded only once."""
    for name in [name for name in os.environ if name.startswith(("THREADSIFT_A", "THREADSIFT_WEBHOOK"))]:
        monkeypatch.delenv(name)
    slept = []
    for module in "pace", "once", "outbox":
        monkeypatch.setattr(f"threadsift.bot.{module}.sleep", slept.append)
    for module in "once", "server":
        monkeypatch.setattr(f"threadsift.bot.{module}.Analyzer", lambda model, jobs: analyzer)
    return slept


@pytest.fixture
def github(serve):  # noqa: F811
    return serve(WritableGitHub)


@pytest.fixture
def chat(monkeypatch):
    with Chat() as chat:
        monkeypatch.setenv("THREADSIFT_ALERT_URLS", chat.address)
        yield chat


@pytest.fixture
def triage(cli, github, tmp_path):  # noqa: F811
    """Runs the command, checks its status, and gives all that it printed."""

    def triage(*options, settings="", status=0):
        (path := tmp_path / "bot.toml").write_text(settings)
        done = cli("triage", "acme/notes", "--settings", path, *options)
        assert done[0] == status, done
        return done[1] + done[2]

    return triage

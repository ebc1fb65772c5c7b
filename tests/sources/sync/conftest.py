from contextlib import ExitStack

import pytest

from tests import standins
from tests.standins.certificate import contexts
from tests.syncs import filled
from threadsift.cli import main

SERVICES = ["GitHub", "Discussions", "GitLab", "JiraCloud", "JiraDataCenter", "StockBugzilla", "Discourse"]


@pytest.fixture(autouse=True)
def sleeps(monkeypatch):
    """The seconds that the client would have slept."""
    slept = []
    monkeypatch.setattr("threadsift.sources.remote.http.sleep", slept.append)
    return slept


@pytest.fixture
def serve(monkeypatch):
    """Starts a stand-in with three rows a page, and sets the variables that lead to it."""
    with ExitStack() as servers:

        def serve(kind, *, configured=True, page_size=3, **options):
            server = servers.enter_context(kind(page_size, **options))
            if server.has_https:
                monkeypatch.setattr("threadsift.sources.remote.http._certificates", lambda: contexts()[1])
            monkeypatch.setattr("threadsift.sources.trackers.jira.api.GATEWAY", f"{server.url}/ex/jira")
            for name, value in server.environment(server.token).items() if configured else ():
                monkeypatch.setenv(name, value)
            return server

        yield serve


@pytest.fixture(params=SERVICES)
def site(request, serve):
    return filled(serve(getattr(standins, request.param)))


@pytest.fixture
def github(serve):
    return filled(serve(standins.GitHub))


@pytest.fixture
def cli(monkeypatch, capsys):
    """Runs the command in this process, and gives its status, output and errors."""

    def cli(*arguments):
        monkeypatch.setattr("sys.argv", ["threadsift", *map(str, arguments)])
        status = 0
        try:
            main()
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return cli

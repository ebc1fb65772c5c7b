"""Runs that overlap, and runs that follow a failure. A second run happens within a request of the first."""

import os

import pytest

from tests.bot.cases import CRASH, DARK, OFFLINE
from tests.standins import Chat, Reply
from threadsift.bot.once import Order, run_once


@pytest.fixture
def new_machine(monkeypatch, tmp_path_factory):
    return lambda: monkeypatch.setenv("THREADSIFT_STORE", str(tmp_path_factory.mktemp("store")))


def run_another_before(github, ending, settings, **order):
    """Gives a list that will hold its result."""
    results = []

    def intercept(request):
        if request.method == "POST" and request.path.endswith(ending):
            github.intercept = None
            results.append(run_once(Order(repository="acme/notes", applies=True, settings=settings, **order), id, id))

    github.intercept = intercept
    return results


@pytest.mark.parametrize(
    ("comments", "ending"), [(0, "/reactions"), (0, "/labels"), (1, "/reactions"), (1, "/comments"), (1, "/labels")]
)
def test_two_runs_make_one_comment_and_one_alert(github, triage, chat, tmp_path, comments, ending):
    github.open(*OFFLINE)
    others = run_another_before(github, ending, tmp_path / "bot.toml")
    triage("--apply", settings="comment = true" * comments)
    assert [other.errors for other in others] == [[]]
    assert (len(github.own_comments(1)), len(chat.alerts)) == (comments, 1)
    assert (github.issues[1].labels, github.eyes[1]) == (["enhancement"], {})


@pytest.mark.parametrize("alerts", [0, 1])
def test_of_two_comments_the_first_stands_even_where_reactions_are_refused(
    github, triage, chat, tmp_path, monkeypatch, alerts
):
    if not alerts:
        monkeypatch.delenv("THREADSIFT_ALERT_URLS")
    github.refusal = lambda request: github.not_found() if request.path.endswith("/reactions") else None
    github.open(*OFFLINE)
    run_another_before(github, "/comments", tmp_path / "bot.toml")
    assert "commented" not in triage("--apply", settings="comment = true")
    assert ([comment.id for comment in github.issues[1].comments], len(chat.alerts)) == ([1001], alerts)


def test_two_runs_leave_one_digest_issue(github, triage):
    github.open(*OFFLINE)
    run_another_before(github, "/issues", None, digest=True)
    assert "Another run opened the digest issue, #2." in triage("--apply", "--digest")
    assert [issue.is_closed for issue in github.issues.values()] == [False, False, True]
    assert "#2, is up to date" in triage("--apply", "--digest")


@pytest.mark.parametrize("keeps_store", [True, False])
def test_a_failed_alert_is_sent_once_by_a_later_run(github, triage, chat, new_machine, monkeypatch, keeps_store):
    first_store = os.environ["THREADSIFT_STORE"]
    github.open(*OFFLINE)
    chat.fail(Reply({}, 500), times=3)
    triage("--apply", status=1)
    if not keeps_store:
        new_machine()
        triage("--apply")
        assert not chat.alerts  # the first run might still be sending
        github.now += 3600
    for _ in range(2):
        triage("--apply")
        assert (len(chat.alerts), github.eyes[1]) == (1, {})
        monkeypatch.setenv("THREADSIFT_STORE", first_store)


def test_a_dry_run_neither_adds_nor_removes_the_reaction(github, triage, chat):
    github.open(*OFFLINE)
    chat.fail(Reply({}, 500), times=3)
    triage("--apply", status=1)  # which leaves an alert owed, and its reaction
    github.open(*DARK)
    github.now += 3600
    before = list(github.writes)
    assert "Would label 1" in triage("--digest", settings="comment = true")
    assert (github.writes, chat.alerts, len(github.eyes[1])) == (before, [], 1)


def test_only_the_address_that_missed_an_alert_gets_it_later(github, triage, chat, monkeypatch):
    github.open(*OFFLINE)
    with Chat() as flaky:
        flaky.fail(Reply({}, 500), times=6)
        monkeypatch.setenv("THREADSIFT_ALERT_URLS", f"{flaky.address} {chat.address}")
        for status in 1, 1, 0, 0:
            triage("--apply", status=status)
            github.now += 3600
    assert (len(flaky.alerts), len(chat.alerts)) == (1, 1)


def test_a_persons_own_reaction_is_no_claim(github, triage, chat):
    github.login = "maintainer"
    github.open(*OFFLINE)
    github.eyes[1]["maintainer"] = 7, github.now
    for _ in range(2):
        github.now += 3600
        triage("--apply")
    assert (len(chat.alerts), list(github.eyes[1])) == (1, ["maintainer"])


def test_no_digest_issue_is_replaced_by_a_partial_one(github, triage):
    github.open(*OFFLINE)
    triage("--apply", "--digest")
    before = github.issues[2].body
    github.open(*DARK, "Me too", labels=["enhancement"])
    github.open(*CRASH)
    limit = Reply({}, 429, {"Retry-After": "3000"})
    github.intercept = lambda request: limit if request.path.endswith("/comments") else None
    assert "rate limit" in triage("--apply", "--digest", status=1)
    assert github.issues[2].body == before

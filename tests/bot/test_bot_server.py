import json
import os
import socket
import time
from urllib.parse import urlencode

import pytest

from benchmarks import bot_storm
from tests.bot.cases import CRASH, DARK, EXPORT, OFFLINE, OFFLINE_AGAIN
from tests.standins import Chat, Reply
from tests.standins.webhooks import SECRET, Served, event, eventually, signed
from threadsift.bot import server
from threadsift.bot.alerts import targets_from_environment
from threadsift.bot.settings import read_settings
from threadsift.bot.web import Web
from threadsift.bot.webhooks import LARGEST_BODY
from threadsift.bot.workers import Handler, Sender
from threadsift.store import deliveries, open_store, store_path
from threadsift.store.locks import locked

NOTES = 'repositories = ["acme/notes"]\nwrite_pause = 0\n'
DAY = 86_400


@pytest.fixture
def start(github, analyzer, tmp_path):
    """Starts the server's workers without their threads. `work` has them do all that is due, and gives the health."""

    def start(settings="", *, applies=True):
        (path := tmp_path / "bot.toml").write_text(NOTES + settings)
        read, targets = read_settings(path, analyzer), targets_from_environment()
        watches = server._watches(read, analyzer, len(targets), print, applies=applies)
        workers = [Handler(watches, 900, print), *(Sender(target, read.repositories, print) for target in targets)]

        def work(*numbers):
            with open_store() as store:
                for number in numbers:
                    deliveries.add(store, f"about-{number}", "acme/notes", number)
                for worker in workers:
                    while worker.step(store):
                        pass
                return Web(store, b"", watches, workers, len(targets))._measure(store)

        return work

    return start


@pytest.fixture
def later(monkeypatch):
    """Moves this machine's clocks on by so many seconds."""
    skipped, wall, monotonic = [], time.time, time.monotonic
    monkeypatch.setattr(time, "time", lambda: wall() + sum(skipped))
    monkeypatch.setattr(time, "monotonic", lambda: monotonic() + sum(skipped))
    return skipped.append


def test_the_real_server(github, chat, tmp_path):
    github.open(*OFFLINE)
    github.open(*DARK)
    github.now += 30 * DAY  # beyond the sweep
    with Served(tmp_path, f"{NOTES}comment = true", "--apply", environment=os.environ) as served:
        assert served.url.startswith("http://127.0.0.1:")
        served.settle()
        asked, good = len(github.requests), event(github, 1)
        post, delivery = served.client.post, signed(good)
        unsigned = {name: value for name, value in delivery["headers"].items() if "Signature" not in name}
        oversized = signed(json.dumps(good).encode() + b" " * LARGEST_BODY)
        answers = [
            (401, post(served.url, content=delivery["content"], headers=unsigned)),
            (401, post(served.url, content=delivery["content"] + b" ", headers=delivery["headers"])),
            (401, post(served.url, content=b"{}", headers={"X-Hub-Signature-256": "sha256=é".encode()})),
            (401, served.deliver(good, secret="wrong")),
            (401, served.deliver(b"not JSON", secret="wrong")),
            (413, post(served.url, **oversized)),
            (413, post(served.url, content=iter([oversized["content"]]), headers=oversized["headers"])),
            *((400, served.deliver(body)) for body in (b"", b"{", b"[]", b"\xff\xfe{", b"[" * 100_000, b"{}")),
            *((400, served.deliver(good | {"issue": {"number": n}})) for n in ("1", True, -1, 10**30, None)),
            (400, served.deliver(good, delivery="no id")),
            (200, served.deliver({"zen": "Keep it simple."}, kind="ping")),
            (200, served.deliver(good | {"repository": {"full_name": "acme/other"}})),
            (200, served.deliver(good | {"issue": {"number": 1, "pull_request": {"url": "x"}}})),
        ]
        assert [answer.status_code for _, answer in answers] == [status for status, _ in answers]
        with open_store() as store:
            assert store.execute("SELECT count(*) FROM deliveries").fetchone() == (0,)
        assert len(github.requests) == asked

        assert served.deliver(good).status_code == 202
        assert served.deliver(urlencode({"payload": json.dumps(event(github, 2))}).encode()).status_code == 202
        served.settle()
        assert (len(github.writes), len(chat.alerts)) == (4, 2)

        asked = len(github.requests)
        for echo in event(github, 1, "labeled"), event(github, 1, "created", github.issues[1].comments[0]):
            assert served.deliver(echo).status_code == 200
        health = served.health()
        assert (health.status_code, health.json()["backlog"], len(github.requests)) == (200, 0, asked)
        assert health.json()["last_success"]

        github.rename("zenith/pages")
        served.deliver(good)
        eventually(lambda: served.deliver(event(github, 1)).status_code == 202)
        served.settle()
        served.process.terminate()
        served.process.wait(30)
        assert len(github.writes) == 4
        assert "Traceback" not in served.log
        kept = served.log.encode() + b"".join(file.read_bytes() for file in store_path().parent.iterdir())
        assert not [secret for secret in (SECRET, github.token, chat.secret) if secret.encode() in kept]


def test_a_small_storm(tmp_path, monkeypatch):
    monkeypatch.setattr(bot_storm, "SLOWEST_ANSWER", 30)  # speed is the benchmark's business
    assert bot_storm.run(tmp_path, count=50, kills=2, sentences=100, failing_share=0.1) == []


def test_it_refuses_to_start_when_the_set_up_is_wrong(github, cli, tmp_path, monkeypatch):
    def refusal(settings, *options):
        (path := tmp_path / "bot.toml").write_text(settings)
        status, _, errors = cli("serve", "--settings", path, "--port", 0, *options)
        assert status == 1
        return errors

    monkeypatch.setenv("THREADSIFT_WEBHOOK_SECRET", " ")
    assert "Set THREADSIFT_WEBHOOK_SECRET" in refusal(NOTES)
    monkeypatch.setenv("THREADSIFT_WEBHOOK_SECRET", SECRET)
    assert "no repository is named" in refusal("")
    assert "has no repository acme/nothing" in refusal('repositories = ["acme/nothing"]')
    assert 'has no label "wish"' in refusal(f'{NOTES}labels.feature = "wish"')
    assert "nowhere to go" in refusal(f"{NOTES}alerts.min_demand = 3")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "already in use" in refusal(NOTES, "--port", taken.getsockname()[1])
    with locked(store_path().with_name("store.sqlite-serve.lock")):
        assert "Another server" in refusal(NOTES)


def test_a_sweep_catches_up_on_ten_days_and_a_dry_run_uses_up_nothing(github, start, chat):
    start()()
    github.open(*OFFLINE)
    github.open(*CRASH)
    github.now += 10 * DAY
    start(applies=False)(1)
    assert (github.writes, chat.alerts) == ([], [])
    start()()
    assert ([issue.labels for issue in github.issues.values()], len(chat.alerts)) == ([["enhancement"], []], 1)


def test_an_outage_shows_in_the_health_and_is_retried_with_backoff(github, start, later):
    work = start()
    before = work()
    assert (before["status"], before["backlog"]) == ("ok", 0)
    github.open(*OFFLINE)
    github.may_write = False
    for seconds, attempts in (0, 1), (2, 2), (1, 2), (3, 3), (3600, 4):
        later(seconds)
        health = work(1)
        assert len(github.writes) == attempts
    assert (health["status"], health["backlog"]) == ("behind", 1)

    github.may_write = True
    later(60)
    before = work()
    assert (before["status"], before["backlog"], github.issues[1].labels) == ("ok", 0, ["enhancement"])
    github.token = "another"
    later(10 * DAY)
    assert work() == before | {"status": "behind"}


def test_an_issue_that_github_fails_on_holds_up_no_other_and_a_new_delivery_ends_its_backoff(github, start, sleeps):
    work = start()
    work()
    for texts in OFFLINE, DARK:
        github.open(*texts)
    github.intercept = lambda request: Reply({}, 500) if request.path.endswith("/issues/1") else None
    assert (work(1, 2)["backlog"], github.issues[2].labels, sum(sleeps)) == (1, ["enhancement"], 1)
    github.intercept = None
    with open_store() as store:
        deliveries.add(store, "another", "acme/notes", 1)
    assert (work()["backlog"], github.issues[1].labels) == (0, ["enhancement"])


def test_an_event_reads_only_the_nearest_issues_and_each_text_once(github, start, chat, analyzer, monkeypatch):
    monkeypatch.setattr("threadsift.bot.neighbours._NEAREST", 3)
    github.open(*OFFLINE_AGAIN, "We need this too.", author="cy")
    for thing in bot_storm.THINGS:
        github.open(f"Crash in {thing}", f"The editor crashes when I open my {thing}.")
    github.now += 30 * DAY
    work = start("comment = true\nalerts.min_demand = 4")
    work()
    read, analyze = [], analyzer.analyze
    monkeypatch.setattr(analyzer, "analyze", lambda threads: analyze(read.append(t.id) or t for t in threads))
    number = github.open(*OFFLINE).number
    work(number)
    assert "**Similar:** [#\u200b1]" in github.own_comments(number)[0]
    assert (len(set(read)), chat.alerts) == (4, [])
    read.clear()
    github.comment(number, "+1", author="di")
    work(number)
    assert read == [str(number)]
    assert "Demand: 4 asking, 2 threads" in chat.alerts[0]


def test_a_deleted_duplicate_holds_up_nothing(github, start, chat):
    github.open(*OFFLINE_AGAIN, "We need this too.", labels=["enhancement"])
    github.now += 30 * DAY
    work = start("alerts.min_demand = 9")
    work()
    del github.issues[1]
    assert work(github.open(*OFFLINE).number)["backlog"] == 0


def test_the_loss_of_its_state_brings_back_no_label_and_no_alert(github, start, chat, monkeypatch, tmp_path):
    for texts in OFFLINE, DARK:
        github.open(*texts)
    start("comment = true")(1, 2)
    github.remove_label(1, "enhancement")
    monkeypatch.setenv("THREADSIFT_STORE", str(tmp_path / "new"))
    assert start("comment = true")(1, 2, 99)["backlog"] == 0
    assert (len(github.writes), len(chat.alerts)) == (4, 2)


def test_a_new_request_that_a_template_labelled_raises_one_alert(github, start, chat):
    github.open(*EXPORT, labels=["enhancement"])
    work = start()
    work(1)
    for texts, label in (OFFLINE, "enhancement"), (DARK, "bug"), (CRASH, "enhancement"):
        github.open(*texts, labels=[label])
    work(2, 3, 4)
    work(2)
    assert [alert.partition("\n")[0] for alert in chat.alerts] == ["Request in acme/notes: Offline editing"]
    assert not github.writes


def test_demand_raises_one_alert_for_a_request_however_it_grows(github, start, chat, later):
    github.open(*EXPORT, labels=["enhancement"], votes=50)
    github.now += 30 * DAY
    github.open(*OFFLINE)
    github.open(*DARK)
    work = start("alerts.min_demand = 3")
    work()
    github.comment(2, "We need this too.")
    work(2)
    assert not chat.alerts
    github.open(*OFFLINE, author="cy")
    work(4)
    github.comment(2, "+1", author="di")
    work(2, 4)
    (alert,) = chat.alerts
    assert "Demand: 3 asking, 2 threads" in alert

    github.issues[3].votes = 2  # of which no webhook tells
    github.now += 3600
    later(3600)
    work()
    assert [alert.partition("\n")[0] for alert in chat.alerts[1:]] == ["Popular request in acme/notes: Dark theme"]


def test_a_failed_alert_is_sent_later_to_that_target_alone_and_outlasts_a_clearing(
    github, start, chat, later, cli, monkeypatch
):
    github.open(*OFFLINE)
    with Chat() as flaky:
        flaky.fail(Reply({}, 500))
        monkeypatch.setenv("THREADSIFT_ALERT_URLS", f"{flaky.address} {chat.address}")
        assert start()()["unsent_alerts"] == 1
        assert (len(flaky.alerts), len(chat.alerts), github.issues[1].labels) == (0, 1, ["enhancement"])
        github.open(*DARK)
        github.issues[2].updated = 1  # beyond the sweep
        with open_store() as store:
            deliveries.add(store, "waiting", "acme/notes", 2)
        assert cli("store", "--clear")[0] == 0
        later(2)
        assert start()(1)["unsent_alerts"] == 0
        assert (len(flaky.alerts), len(chat.alerts), github.issues[2].labels) == (2, 2, ["enhancement"])

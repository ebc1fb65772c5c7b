import sys
import time

import pytest

from tests.bot.cases import ASK, CRASH, DARK, EXPORT, OFFLINE, POLISH, QUESTION, sign_in_as_app
from tests.standins import Reply, github_records
from threadsift.bot.login import connect
from threadsift.bot.pace import Pace
from threadsift.sources.remote.faults import QuotaError
from threadsift.store import store_path


def labels(github):
    return [issue.labels for issue in github.issues.values()]


def test_without_apply_it_shows_the_sentence_and_writes_nothing(github, triage, chat, monkeypatch):
    monkeypatch.delenv("GITHUB_TOKEN")
    github.open(*OFFLINE)
    github.open(*CRASH)
    shown = triage("--digest", settings="comment = true")
    assert '#1 Offline editing\n  would add "enhancement" (' in shown
    assert f"because: {ASK}" in shown
    assert f"| - **Ask:** {ASK}" in shown
    assert "Would label 1 of 2 issues" in shown
    assert "Left alone: not a request (1).\nWould open a digest issue.\nNothing was written." in shown
    assert {request.method for request in github.requests} == {"GET"}
    assert not chat.requests


def test_by_default_it_adds_one_label_and_does_nothing_else(github, triage):
    for texts in OFFLINE, CRASH, QUESTION:
        github.open(*texts)
    assert "Labelled 1 of 3 issues" in triage("--apply")
    assert "already labelled (1)" in triage("--apply")
    assert [(w.method, w.path, w.body) for w in github.writes] == [
        ("POST", "/repos/acme/notes/issues/1/labels", {"labels": ["enhancement"]})
    ]
    assert not store_path().exists()


def test_what_it_leaves_alone_and_why(github, triage):
    github.open(*OFFLINE, is_pull_request=True)
    github.open(*OFFLINE, is_locked=True)
    github.open(*OFFLINE, is_closed=True)
    github.open(*POLISH)
    github.open("", None, author=None)
    for label in (taken := ["bug", "Question", "kind/bug", "type: feature", "🐛 bug"]):
        github.open(*OFFLINE, labels=[label])
    shown = triage("--apply", "--issue", *github.issues)
    for reason in "pull request", "locked", "closed", "not judged (unknown language", "not judged (no text":
        assert f"left alone: {reason}" in shown
    assert all(f"already labelled ({label})" in shown for label in taken)
    triage("--apply", "--all")
    assert not github.writes


def test_it_looks_back_a_week_unless_told_otherwise(github, triage):
    github.now = int(time.time()) - 40 * 86_400
    for days in 30, 9, 1:
        github.open(*OFFLINE)
        github.now += days * 86_400
    for options, count in ((), 1), (("--since", "2w"), 2), (("--all",), 3), (("--issue", "#1"), 1):
        assert f"Would label {count} of {count} issue" in triage(*options)
    assert "acme/notes has no issue 9." in triage("--issue", 9, status=1)


def test_a_removed_label_never_comes_back(github, triage):
    """There is no state to lose: each run knows only the events, of which this one is on the second page."""
    github.open(*OFFLINE)
    for label in "a", "b", "c":
        github.add_label(1, label)
    triage("--apply")
    github.remove_label(1, "enhancement")
    for change in {"body": EXPORT[1]}, {"is_closed": True}, {"is_closed": False}:
        github.change(1, **change)
        shown = triage("--apply", settings="comment = true")
    assert "label was removed (1)" in shown
    assert len(github.writes) == 1


@pytest.mark.parametrize(("adder", "colour"), [("sifter[bot]", "ededed"), ("maintainer", "a2eeef")])
def test_a_removed_label_stays_away_under_a_new_name(github, triage, adder, colour):
    github.colours["idea"] = colour
    for label, actor in ("idea", adder), ("needs triage", "maintainer"):
        github.add_label(number := github.open(*OFFLINE).number, label, actor)
        github.remove_label(number, label)
    github.rename_label("idea", "wish")
    github.labels.remove("needs triage")
    assert "label was removed (1)" in triage("--apply", settings='labels.feature = "wish"')
    assert labels(github) == [[], ["wish"]]


@pytest.mark.parametrize("is_removed", [False, True])
def test_a_label_whose_answer_is_lost_is_not_sent_again(github, triage, chat, is_removed):
    github.open(*OFFLINE)
    github.after_write = lambda request: (is_removed and github.remove_label(1, "enhancement")) or Reply({}, 502)
    shown = triage("--apply")
    labellings = [write for write in github.writes if write.path.endswith("/labels")]
    assert (len(labellings), len(chat.alerts), github.eyes[1]) == (1, not is_removed, {})
    assert ("label was removed" if is_removed else "Labelled 1 of 1") in shown


@pytest.mark.parametrize(("label", "after"), [("help wanted", ["help wanted", "enhancement"]), ("bug", ["bug"])])
def test_a_label_that_somebody_adds_meanwhile_stays_and_counts(github, triage, label, after):
    github.open(*OFFLINE)
    github.intercept = lambda request: github.add_label(1, label) if request.path.endswith("/issues/1") else None
    triage("--apply")
    assert labels(github) == [after]


def test_labels_and_thresholds_come_from_the_settings(github, triage):
    github.labels = ["Kind/Feature", "defect", "support"]
    for texts in OFFLINE, CRASH, QUESTION:
        github.open(*texts)
    github.open(*DARK, labels=["regression"])
    names = '[labels]\nfeature = "kind/feature"\nbug = ["defect", "regression"]\nquestion = "support"\n'
    assert "below the threshold (1)" in triage("--apply", settings=f"{names}[thresholds]\nfeature = 1")
    assert f"because: {CRASH[1]}" in triage("--apply", settings=f"{names}[thresholds]\nbug = 0.8")
    assert labels(github) == [["Kind/Feature"], ["defect"], [], ["regression"]]


def test_a_missing_label_is_an_error_and_none_is_created(github, triage):
    github.labels, github.archived_labels = ["bug", "kind/feature", "enhancement"], ["enhancement"]
    github.open(*OFFLINE)
    shown = triage("--apply", status=1)
    assert 'has no label "enhancement"' in shown
    assert 'such as "kind/feature"' in shown

    github.archived_labels = []
    github.intercept = lambda request: github.labels.remove("enhancement") if request.path.endswith("/issues") else None
    assert 'has no label "enhancement"' in triage("--apply", status=1)
    assert not github.writes


def test_it_follows_a_renaming_and_no_transfer(github, triage):
    github.open(*OFFLINE)
    moved = github_records.issue(github, github.open(*DARK)) | {"html_url": f"{github.url}/other/place/issues/2"}
    github.rename("zenith/pages")
    github.intercept = lambda request: Reply(moved) if request.path.endswith("/issues/2") else None
    assert "deleted or moved (1)" in triage("--apply")
    assert [write.path for write in github.writes] == ["/repos/zenith/pages/issues/1/labels"]


def test_an_issue_that_keeps_failing_is_reported_and_holds_up_no_other(github, triage):
    for texts in OFFLINE, DARK:
        github.open(*texts)
    github.intercept = lambda request: Reply({}, 502) if request.path.endswith("/2/labels") else None
    assert "Issue 2 is not done" in triage("--apply", status=1)
    assert labels(github) == [["enhancement"], []]


def test_a_token_that_is_missing_or_may_not_write_is_explained(github, triage, monkeypatch):
    github.open(*OFFLINE)
    github.may_write = False
    shown = triage("--apply", status=1)
    assert '"issues: write"' in shown
    assert github.token not in shown
    monkeypatch.delenv("GITHUB_TOKEN")
    assert "Writing to GitHub needs a token" in triage("--apply", status=1)


def test_writes_are_a_second_apart_and_500_an_hour(pauses, monkeypatch):
    monkeypatch.setattr("threadsift.bot.pace.monotonic", lambda: sum(pauses))
    pace = Pace(1)
    for _ in range(500):
        pace.wait_for_turn()
    assert pauses == [1] * 499
    with pytest.raises(QuotaError, match="52 min"):
        pace.wait_for_turn()
    pauses.append(3102)
    pace.wait_for_turn()


def test_an_app_signs_in_and_renews_its_token(github, triage, monkeypatch, cli):
    sign_in_as_app(github, monkeypatch)
    github.open(*OFFLINE)
    triage("--apply")
    assert (labels(github), github.tokens_granted) == ([["enhancement"]], 1)
    assert "App 5 is not installed on acme/other" in cli("triage", "acme/other")[2]

    client, started = connect("acme/notes", print, writes=False), time.time()
    for seconds, granted in (0, 2), (3000, 2), (4000, 3):
        github.now = int(started + seconds)
        monkeypatch.setattr(time, "time", lambda: github.now)
        client.get("/repos/acme/notes")
        assert github.tokens_granted == granted
    client.close()

    monkeypatch.setenv("THREADSIFT_APP_KEY", "half-a-secret")
    shown = triage(status=1)
    assert "THREADSIFT_APP_KEY is no private key" in shown
    assert "half-a-secret" not in shown


def test_only_alerts_and_the_server_need_the_extra(github, triage, cli, monkeypatch):
    for module in [name for name in sys.modules if name.startswith(("threadsift.bot.", "threadsift.cli.commands."))]:
        monkeypatch.delitem(sys.modules, module)
        package, _, name = module.rpartition(".")
        monkeypatch.delattr(sys.modules[package], name)
    for module in "apprise", "jwt", "cryptography", "starlette", "uvicorn":
        monkeypatch.setitem(sys.modules, module, None)
    github.open(*OFFLINE)
    assert "Would label 1" in triage()
    assert 'pip install ".[bot]"' in cli("serve", "--settings", "any.toml")[2]
    monkeypatch.setenv("THREADSIFT_ALERT_URLS", f"{github.url.replace('http', 'json')}/chat")
    assert 'pip install ".[bot]"' in triage(status=1)


def test_labels_are_known_by_their_words(github, triage):
    kinds = ["feature_request", "Idea-Enhancement", "bug :bug:", "bug: confirmed", "confirmed-bug", "T-Defect"]
    for label in *kinds, "duplicate", "Won't fix", "status: invalid", "spam", "area/editor":
        github.open(*OFFLINE, labels=[label])
    assert "Left alone: already labelled (6), dismissed (4)." in triage("--apply")
    assert [write.path for write in github.writes] == ["/repos/acme/notes/issues/11/labels"]


def test_a_dry_run_says_how_often_it_agrees_with_the_labels_there_are(github, triage):
    for texts, label in (OFFLINE, "kind/feature"), (OFFLINE, "enhancement"), (OFFLINE, "bug"), (CRASH, "bug"):
        github.open(*texts, labels=[label])
    assert "it agrees in 2 of 3 (67%)." in triage()

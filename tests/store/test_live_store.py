"""The store, and the commands on live sources."""

import json
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing
from dataclasses import replace

import pytest

from tests.syncs import sync, truth
from threadsift import Analyzer, ThreadsiftError, read
from threadsift.store import migrations, open_store, store_path
from threadsift.store.cache import Cache

READ = "from threadsift import read; print(sum(1 + len(t.comments) for t in read('acme/notes')))"


@pytest.fixture
def judged(monkeypatch):
    """The ids of the threads that the model reads."""
    ids, prepare = [], Analyzer._prepare
    monkeypatch.setattr(Analyzer, "_prepare", lambda self, t, *rest: ids.append(t.id) or prepare(self, t, *rest))
    return ids


def made(analysis):
    return replace(analysis, sentences=tuple(analysis.sentences))


def analyzed(analyzer, *sources):
    return list(map(made, analyzer.judge(read(*sources), Cache(), keep_analyzed=False)))


def test_only_changed_text_is_analyzed_again(github, analyzer, judged):
    github.open("1234", None)  # the model abstains
    fresh = list(analyzer.analyze(read("acme/notes")))
    assert analyzed(analyzer, "acme/notes") == fresh
    judged.clear()
    assert analyzed(analyzer, "acme/notes") == fresh
    github.change(1, is_closed=True, votes=5, labels=["wanted"])
    github.edit_comment(2, 0, "A workaround is to restart it.")
    github.change(3, title="Dark mode")
    github.rename("zenith/pages")
    later = analyzed(analyzer, "zenith/pages")
    assert judged == ["3", "2"]
    assert later == list(analyzer.analyze(read("zenith/pages")))


def test_files_beside_a_tracker_are_not_stored(github, analyzer, jsonl):
    file = jsonl({"id": "a", "title": "Our confidential plan", "kind": "bug", "model": "old"})
    assert {analysis.model for analysis in analyzed(analyzer, file, "acme/notes#1")} == {analyzer.model_id}
    assert b"confidential" not in store_path().read_bytes()


@pytest.mark.parametrize("requests", [3, 9], ids=["while listing", "while reading comments"])
def test_a_killed_sync_resumes(github, requests):
    def kill(request):
        if len(github.requests) > requests:
            process.kill()
            process.wait()

    github.intercept = kill
    process = subprocess.Popen([sys.executable, "-c", READ])
    assert process.wait(60) == -9
    github.intercept = None
    assert len(sync(github, offline=True).threads) >= 6
    assert sync(github).texts == truth(github)


def test_of_two_runs_at_once_one_waits_and_fetches_nothing_twice(github):
    one_is_waiting = threading.Event()

    def hold(request):
        if request.path.endswith("/issues"):
            one_is_waiting.wait(60)

    def watch(run):
        if "Another run is syncing acme/notes" in run.stderr.readline():
            one_is_waiting.set()

    github.intercept = hold
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", READ], **pipes) as first:
        with subprocess.Popen([sys.executable, "-c", READ], **pipes) as second:
            for run in first, second:
                threading.Thread(target=watch, args=[run], daemon=True).start()
            assert [run.stdout.read() for run in (first, second)] == ["30\n", "30\n"]
        assert one_is_waiting.is_set()
    together = len(github.requests)
    assert together == len(sync(github).requests) + len(sync(github, refresh=True).requests) + 2  # links and team


def test_only_its_owner_can_read_the_store(github):
    threads = read("acme/notes")
    next(threads)  # the journal exists while it is open
    paths = [store_path().parent, *store_path().parent.iterdir()]
    assert any(path.name.endswith("-wal") for path in paths)
    assert {path.stat().st_mode & 0o077 for path in paths} == {0}


def test_migrations_run_once_and_whole(github, monkeypatch):
    sync(github)
    known = migrations.MIGRATIONS
    monkeypatch.setattr("threadsift.store.database.MIGRATIONS", [*known, "CREATE TABLE later (a); NONSENSE"])
    with pytest.raises(ThreadsiftError, match="Cannot use the store"):
        sync(github)
    monkeypatch.setattr("threadsift.store.database.MIGRATIONS", [*known, "CREATE TABLE later (a)"])
    assert sync(github, offline=True).texts == sync(github, offline=True).texts == truth(github)
    with closing(sqlite3.connect(store_path())) as connection:
        assert connection.execute("PRAGMA user_version").fetchone() == (len(known) + 1,)
    monkeypatch.setattr("threadsift.store.database.MIGRATIONS", known)
    with pytest.raises(ThreadsiftError, match="newer threadsift"), open_store():
        pass


def test_the_store_command_shows_and_clears(github, cli):
    assert cli("store") == (0, f"{store_path()}\nIt is empty.\n", "")
    sync(github)
    assert "  acme/notes: 10 threads, synced at 2025-06-" in cli("store")[1]
    assert cli("store", "--clear")[0] == 0
    assert not any(b"Please add" in file.read_bytes() for file in store_path().parent.iterdir())
    assert cli("store")[1].endswith("It is empty.\n")
    assert sync(github).texts == truth(github)


def test_a_damaged_or_unwritable_store_says_what_to_do(github, cli, monkeypatch):
    sync(github)
    store_path().write_bytes(b"Not a database. " * 100)
    with pytest.raises(ThreadsiftError, match=r"is damaged\. Run: threadsift store --clear"):
        sync(github)
    assert cli("store", "--clear")[0] == 0
    assert sync(github).texts == truth(github)
    monkeypatch.setenv("THREADSIFT_STORE", str(store_path()))
    with pytest.raises(ThreadsiftError, match="Set THREADSIFT_STORE to another folder"):
        sync(github)


def test_analyze_gives_the_same_from_the_cache(github, cli, judged):
    status, output, errors = first = cli("analyze", "acme/notes", "--state", "open", "--limit", "2")
    assert (status, [json.loads(line)["id"] for line in output.splitlines()]) == (0, ["10", "8"])
    assert errors.startswith("threadsift: read 2 threads and 3 comments")
    assert cli("analyze", "acme/notes", "--state", "open", "--limit", "2") == first
    assert judged == ["10", "8"]


def test_show_fetches_one_issue(github, cli):
    for arguments in ["acme/notes", "2"], ["acme/notes", "#2"], [github.thread_url(2)]:
        github.requests.clear()
        status, output, _ = cli("show", *arguments)
        assert (status, len(github.requests)) == (0, 3)
        assert "Comment 1 on 2" in output
    status, _, errors = cli("show", "acme/notes")
    assert (status, len(github.requests)) == (1, 3)
    assert "Add the id of a thread" in errors

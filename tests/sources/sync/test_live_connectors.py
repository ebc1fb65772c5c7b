"""What every connector must do."""

import random
from contextlib import suppress
from datetime import UTC, datetime

import pytest

from tests.standins import Reply
from tests.syncs import sync, truth
from threadsift import ThreadsiftError
from threadsift.store import store_path


def test_several_pages_then_only_what_changed(site):
    first = sync(site)
    assert first.texts == truth(site)
    assert (first.threads[0].url, first.threads[0].author) == (site.thread_url(10), "ann")
    assert not first.said
    posts = [request for request in first.requests if request.method != "GET"]
    assert all(post.path.endswith("-count") or post.body["query"].split()[0] == "query" for post in posts)

    second = sync(site)
    assert (second.threads, second.tally) == (first.threads, first.tally)
    assert len(second.requests) <= 3

    site.edit_comment(4, 3, "Edited")
    site.comment(5, "New")
    site.open("Wish 11")
    site.change(1, title="Renamed", body="Rewritten.")
    del site.issues[2].comments[0]
    site.change(2)
    assert sync(site).texts == truth(site)


def test_an_empty_page_and_null_fields(site):
    site.open("Nothing but a title", None, author=None)
    site.comment(11, "From a deleted account", author=None)
    site.comment(11, None)
    site.has_empty_page = True
    result = sync(site)
    assert result.texts == truth(site)
    assert result.threads[0].author is None


def test_a_project_that_is_empty_at_first(site):
    issues, site.issues = site.issues, {}
    assert sync(site).threads == []
    site.issues = issues
    assert sync(site).texts == truth(site)


@pytest.mark.parametrize(
    ("reply", "pauses", "words"),
    [
        (Reply({"message": "Slow down"}, 429, {"Retry-After": "17"}), [17, 17], "waiting 17 s"),
        (Reply(b"Oops", 500), [1, 2], "error 500; trying again"),
    ],
    ids=["rate limit", "500"],
)
def test_a_fault_in_mid_sync_is_waited_out_visibly(site, sleeps, reply, pauses, words):
    site.fail(reply, after=3, times=2)
    result = sync(site)
    assert result.texts == truth(site)
    assert sleeps == pauses
    assert words in result.said[0]


def test_a_lasting_fault_is_an_error_and_the_next_run_goes_on(site):
    site.fail(Reply({}, 502), after=3, times=6)
    with pytest.raises(ThreadsiftError, match=r"error 502.*kept, and --offline"):
        sync(site)
    assert "incomplete: not all threads are listed" in sync(site, offline=True).tally.summary()
    assert sync(site).texts == truth(site)


def test_a_bad_token_is_named_but_never_shown_or_stored(site, monkeypatch):
    sync(site)
    assert not any(site.token.encode() in file.read_bytes() for file in store_path().parent.iterdir())
    for name, value in site.environment("wrong-secret").items():
        monkeypatch.setenv(name, value)
    with pytest.raises(ThreadsiftError, match=r"refused the token in [A-Z_]+_(TOKEN|KEY)") as caught:
        sync(site)
    assert "wrong-secret" not in str(caught.value)


def test_a_missing_project(site):
    with pytest.raises(ThreadsiftError, match=r"(?i)has no .*nothing.*name is wrong"):
        sync(site, site.missing_source)


def test_one_thread_is_fetched_alone(site):
    (wanted,) = [row for row in truth(site) if row[0] == site.id_of(4)]
    for result in sync(site, site.thread_url(4)), sync(site, thread_id=site.id_of(4)):
        assert result.texts == [wanted]
        assert len(result.requests) <= 5
    assert sync(site, site.thread_url(4), offline=True).texts == [wanted]
    with pytest.raises(ThreadsiftError, match=r"has no thread \S*99"):
        sync(site, site.thread_url(99))

    site.change(4, is_closed=True)
    site.change(1)
    assert sync(site, state="open").texts == truth(site, "open")


def test_a_narrow_query_is_cheap_and_a_wider_one_still_right(site):
    narrow = sync(site, limit=1, state="open")
    assert narrow.texts == truth(site, "open", limit=1)
    assert len(narrow.requests) <= 5
    assert "may have more outside the filters" in narrow.tally.summary()
    since = datetime.fromtimestamp(site.issues[5].updated, UTC)
    assert sync(site, since=since).texts == truth(site, since=since)
    assert sync(site, state="open").texts == truth(site, "open")
    site.change(1, is_closed=True)
    site.change(3, is_closed=False)
    assert sync(site, state="open").texts == truth(site, "open")
    assert sync(site, state="closed").texts == truth(site, "closed")
    assert "Left out 3 by --state, 5 by --limit" in sync(site, state="open", limit=2).tally.summary()


def test_refresh_drops_what_was_deleted_and_loses_nothing_if_interrupted(site):
    before = sync(site).texts
    del site.issues[2]
    site.fail(Reply({}, 500), after=3, times=6)
    with pytest.raises(ThreadsiftError):
        sync(site, refresh=True)
    assert sync(site, offline=True).texts == before
    assert sync(site).texts == truth(site)  # which finishes the refresh

    del site.issues[4].comments[0], site.issues[1]
    site.issues[5].votes = 9
    result = sync(site, refresh=True)
    assert result.texts == truth(site)
    assert [thread.reactions for thread in result.threads if thread.title == "Wish 5"] == [9]


def test_offline_sends_nothing(site):
    with pytest.raises(ThreadsiftError, match="not in the store"):
        sync(site, offline=True)
    assert not site.requests
    online, offline = sync(site), sync(site, offline=True)
    assert (offline.threads, offline.requests) == (online.threads, [])


def test_any_history_of_changes_queries_and_interruptions_gives_the_truth(site):
    chance = random.Random(type(site).__name__)
    for turn in range(25):
        for _ in range(chance.choice([0, 1, 2, 6])):
            issue = chance.choice(list(site.issues.values()))
            match chance.randrange(4):
                case 0:
                    site.open(f"Wish of turn {turn}", "Please.", "Yes")
                case 1:
                    site.change(issue.number, is_closed=not issue.is_closed)
                case 2 if issue.comments:
                    site.edit_comment(issue.number, 0, f"Edited in turn {turn}")
                case _:
                    site.comment(issue.number, f"Written in turn {turn}")
        since = datetime.fromtimestamp(chance.choice(list(site.issues.values())).updated, UTC)
        query = {
            "state": chance.choice(["open", "closed", "all"]),
            "since": chance.choice([None, None, since]),
            "limit": chance.choice([None, 1, 4]),
        }
        refresh = chance.random() < 0.15
        if chance.random() < 0.35:
            site.fail(Reply({}, 429, {"Retry-After": "3000"}), after=chance.randrange(1, 7))
            with suppress(ThreadsiftError):
                sync(site, refresh=refresh, **query)
            site.intercept = None
        else:
            assert sync(site, refresh=refresh, **query).texts == truth(site, **query), (turn, query)
    assert sync(site).texts == truth(site)

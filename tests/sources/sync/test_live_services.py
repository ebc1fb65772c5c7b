"""What is particular to each service."""

import logging

import pytest

from tests import standins
from tests.standins import Reply
from tests.syncs import filled, sync, truth
from threadsift import ThreadsiftError, read


def test_github_pull_requests_and_their_comments_are_left_out(github):
    github.open("A patch", "Fixes it.", "Looks good", is_pull_request=True)
    result = sync(github)
    assert result.texts == truth(github)
    assert result.tally.summary() == "read 10 threads and 20 comments; skipped 1 pull request."
    assert sync(github, limit=3).texts == truth(github, limit=3)
    with pytest.raises(ThreadsiftError, match="11 in acme/notes is a pull request"):
        sync(github, "acme/notes#11")


def test_github_comments_come_in_bulk_and_from_shallow_pages(serve):
    github = serve(standins.GitHub, page_size=20)
    github.deepest_page = 1
    for n in range(60):
        github.open(f"Wish {n}", "Please.", "Yes", "Me too")
    result = sync(github)
    assert result.texts == truth(github)
    assert len(result.requests) <= 14


def test_github_rows_that_share_a_second_are_all_read_and_only_once(serve):
    github = serve(standins.GitHub, page_size=5)
    github.step = 0
    for n in range(20):
        github.open(f"Wish {n}", "Please.", "Yes")
    github.now += 3600
    assert sync(github).texts == truth(github)
    github.comment(1, "Later")
    github.now += 3600
    assert sync(github).texts == truth(github)
    assert len(sync(github).requests) == 3


def test_github_a_comment_edited_without_touching_its_issue(github):
    sync(github)
    vars(github.issues[1].comments[0]).update(body="Edited", updated=github.now)
    github.now += 3600
    assert sync(github).texts == truth(github)


def test_github_a_small_query_does_not_catch_up_on_a_long_feed(github):
    sync(github)
    for n in range(60):
        github.comment(9, f"Noise {n}")
    github.edit_comment(1, 0, "Edited")
    result = sync(github, limit=1)
    assert result.texts == truth(github, limit=1)
    assert len(result.requests) == 6  # two are for links and the team
    assert sync(github).texts == truth(github)


def test_github_without_a_token_goes_as_far_as_the_quota_and_then_on(github, monkeypatch, sleeps):
    monkeypatch.delenv("GITHUB_TOKEN")
    github.quota = 3
    result = sync(github)
    assert [thread.id for thread in result.threads] == ["10", "9", "8", "7", "6", "5"]
    assert "next 51 min" in result.said[0]
    assert "Set GITHUB_TOKEN" in result.said[0]
    assert result.tally.summary().endswith("not all threads are listed, and 4 threads lack comments.")
    assert sync(github).threads == result.threads  # not one request is left
    for _ in range(5):
        github.quota = 6
        result = sync(github)
    assert (result.texts, result.tally.gaps, sleeps) == (truth(github), [], [])


def test_python_callers_hear_of_an_unfinished_sync(github, caplog):
    github.quota = 2
    with caplog.at_level(logging.WARNING):
        assert len(list(read("acme/notes"))) == 3
    assert "rate limit" in caplog.text


def test_github_a_used_up_quota_with_nothing_stored_is_an_error(github):
    github.quota = 0
    with pytest.raises(ThreadsiftError, match="rate limit"):
        sync(github)


def test_github_waits_for_the_reset_by_the_servers_clock_or_backs_off(github, sleeps):
    github.fail(Reply({}, 403, {"x-ratelimit-remaining": "0", "x-ratelimit-reset": str(github.now + 30)}))
    sync(github)
    github.fail(Reply({"message": "You have exceeded a secondary rate limit."}, 403), times=2)
    assert sync(github).texts == truth(github)
    assert sleeps == [pytest.approx(31, abs=2), 60, 120]


@pytest.mark.parametrize("kind", [standins.GitHub, standins.Discussions])
def test_a_renamed_repository_keeps_its_store_and_takes_its_new_name(serve, kind):
    site = filled(serve(kind))
    old_source = site.source
    sync(site)
    site.rename("zenith/pages")
    for result in sync(site, old_source), sync(site), sync(site, old_source, offline=True):
        assert result.texts == truth(site)
        assert len(result.requests) <= 4
        assert {thread.project for thread in result.threads} == {"zenith/pages"}
        assert all(post.url.startswith(site.web) for t in result.threads for post in (t, *t.comments))

    site.name, site.repository_id, site.issues = "acme/notes", 8, {}
    site.open("Another project under the old name")
    assert sync(site).texts == truth(site)


def test_github_with_issues_turned_off(github):
    github.has_issues = False
    with pytest.raises(ThreadsiftError, match="issues turned off"):
        sync(github)


def test_discussions_page_replies_and_narrow_to_a_category(serve, monkeypatch):
    site = filled(serve(standins.Discussions, is_enterprise=True))
    idea = site.open("An idea", "Please.", "First", "Second", labels=["ideas"], votes=4)
    for n in range(7):
        site.comment(idea.number, f"Reply {n}", to=idea.comments[0])
    (thread,) = sync(site, f"{site.web}/discussions/categories/ideas").threads
    assert [comment.body for comment in thread.comments] == ["First", *(f"Reply {n}" for n in range(7)), "Second"]
    assert (thread.labels, thread.reactions) == (("ideas",), 4)
    assert {request.path for request in site.requests} == {"/api/graphql"}
    monkeypatch.delenv("GITHUB_TOKEN")
    with pytest.raises(ThreadsiftError, match=r"only for a token\. Set GITHUB_TOKEN"):
        sync(site)


def test_graphql_limits_and_partial_results_come_with_status_200(serve, sleeps):
    site = filled(serve(standins.Discussions))
    site.fail(Reply({"errors": [{"type": "RATE_LIMITED", "message": "Exceeded"}]}, 200, {"Retry-After": "5"}), after=2)
    assert sync(site).texts == truth(site)
    partial = {"data": {"repository": {"discussions": {"nodes": [None]}}}, "errors": [{"message": "It took too long"}]}
    site.fail(Reply(partial), after=1)
    assert sync(site, refresh=True).texts == truth(site)
    assert sleeps == [5, 1]


def test_an_old_gitlab_without_a_token_gives_the_issues_and_later_their_comments(serve, monkeypatch):
    site = filled(serve(standins.GitLab, configured=False))
    site.has_graphql = False
    result = sync(site)
    assert len(result.threads) == 10
    assert f"Set GITLAB_URL={site.url}, and GITLAB_TOKEN" in result.said[0]
    assert "8 threads lack comments" in result.tally.summary()
    for name, value in site.environment(site.token).items():
        monkeypatch.setenv(name, value)
    assert sync(site).texts == truth(site)


@pytest.mark.parametrize("kind", [standins.GitLab, standins.JiraDataCenter, standins.GitHub])
def test_changes_in_mid_listing_hide_nothing(serve, kind):
    site = filled(serve(kind))

    def meddle(request):
        if request.query.get("page") == "2" or request.query.get("startAt") == "3":
            site.intercept = None
            site.change(10, is_closed=True)  # the rows below it move up
            site.change(8, is_closed=True)
            site.change(1, title="Now at the top")

    site.intercept = meddle
    assert sync(site, state="open").texts == truth(site, "open")
    assert site.intercept is None


@pytest.mark.parametrize("kind", [standins.GitLab, standins.JiraCloud, standins.Bugzilla, standins.Discourse])
def test_private_comments_are_counted_and_never_stored(serve, kind, tmp_path, monkeypatch):
    monkeypatch.setenv("THREADSIFT_STORE", str(tmp_path))
    site = filled(serve(kind))
    for number in (4, 5):
        site.comment(number, "Between ourselves", is_private=True)
    result = sync(site)
    assert result.texts == truth(site)
    assert "2 private" in result.tally.skips() or "2 restricted" in result.tally.skips()
    assert not any(b"Between ourselves" in file.read_bytes() for file in tmp_path.iterdir())


@pytest.mark.parametrize("kind", [standins.GitLab, standins.Bugzilla, standins.Discourse])
def test_a_thread_deleted_between_its_listing_and_its_comments(serve, kind):
    site = filled(serve(kind))

    def delete(request):
        if request.path.endswith(("/graphql", "/comment")) or request.path.startswith("/t/"):
            site.issues.pop(4, None)

    site.intercept = delete
    assert sync(site).texts == truth(site)
    assert 4 not in site.issues


def test_jira_starts_from_the_top_when_a_page_token_has_expired(serve):
    site = filled(serve(standins.JiraCloud))
    sync(site, limit=5)
    site.fail(Reply({"errorMessages": ["The next page token is invalid or expired."]}, 400), after=3)
    assert sync(site).texts == truth(site)
    assert ["nextPageToken" in request.query for request, reply in site.replies if reply.status == 400] == [True]


def test_a_bugzilla_that_ignores_the_order(serve):
    site = filled(serve(standins.Bugzilla))
    site.knows_order = False
    assert sync(site, limit=2).texts == truth(site, limit=2)
    site.comment(9, "Late")
    assert sync(site).texts == truth(site)


def test_old_pinned_topics_do_not_end_a_discourse_listing(serve):
    site = filled(serve(standins.Discourse))
    for number in (1, 2, 3):
        site.issues[number].is_pinned = True
    assert sync(site, limit=2).texts == truth(site, limit=2)
    site.comment(5, "Late")
    assert sync(site).texts == truth(site)


def test_a_discourse_topic_that_was_closed_without_a_bump(serve):
    site = filled(serve(standins.Discourse))
    sync(site, state="open")
    site.issues[1].is_closed = True
    result = sync(site, state="open")
    assert result.texts == truth(site, "open")
    assert not any(request.path.startswith("/t/") for request in result.requests)

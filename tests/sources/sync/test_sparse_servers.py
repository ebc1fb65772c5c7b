"""Servers that offer less than the stand-ins do, and runs that must make do with few requests."""

import pytest

from tests import standins
from tests.syncs import filled, sync, truth
from threadsift import ThreadsiftError


def without(site, *endings):
    site.intercept = lambda request: site.not_found() if request.path.endswith(endings) else None
    return site


@pytest.mark.parametrize(
    ("kind", "endings"),
    [
        (standins.JiraDataCenter, ["/serverInfo"]),
        (standins.JiraCloud, ["/serverInfo"]),
        (standins.JiraCloud, ["/serverInfo", "/project/NOTES"]),
        (standins.Bugzilla, ["/product", "/version"]),
    ],
)
def test_a_server_that_has_only_its_issues(serve, kind, endings):
    site = without(filled(serve(kind)), *endings)
    assert sync(site, limit=4).texts == truth(site, limit=4)
    assert sync(site).texts == truth(site)


def test_a_discourse_category_by_its_documented_address(serve):
    site = filled(serve(standins.Discourse))

    def answer(request):
        if request.path == "/c/ideas/5.json":
            return standins.Reply(site.list_topics(request))
        return site.not_found() if request.path.endswith("/latest.json") else None

    site.intercept = answer
    assert sync(site).texts == truth(site)


def test_a_jira_that_gives_no_totals(serve):
    site = filled(serve(standins.JiraDataCenter))

    def answer(request):
        reply = site._routed(request)
        reply.body.pop("total", None)
        return reply

    site.intercept = answer
    assert sync(site).texts == truth(site)


@pytest.mark.parametrize("kind", [standins.GitLab, standins.JiraCloud, standins.JiraDataCenter])
def test_a_server_that_ignores_the_order_and_the_time(serve, kind):
    site = filled(serve(kind))
    latest = site.latest

    def agrees(**selection):
        site.latest = lambda is_closed, since: latest(is_closed)[::-1]
        found = sync(site, **selection).texts
        site.latest = latest
        return found == truth(site, **selection)

    assert agrees(limit=2)
    site.comment(5, "Late")
    assert agrees()


def test_a_server_that_ignores_the_offset_is_not_asked_for_ever(serve):
    site = filled(serve(standins.Bugzilla))
    site.intercept = lambda request: request.lists.pop("offset", None) and None
    with pytest.raises(ThreadsiftError, match="round in a circle"):
        sync(site)


def test_a_password_with_a_slash_is_not_repeated(github):
    with pytest.raises(ThreadsiftError, match="not a web address") as refusal:
        sync(github, github.web.replace("//", "//ann:top/secret@"))
    assert "secret" not in str(refusal.value)


def test_github_a_first_run_for_a_few_threads_skips_the_feed(github):
    result = sync(github, limit=3)
    assert result.texts == truth(github, limit=3)
    assert not any(request.path.endswith("/issues/comments") for request in result.requests)


def test_github_a_revived_thread_does_not_cost_a_request_for_each_new_one(serve):
    github = serve(standins.GitHub, page_size=10)
    github.open("An old wish")
    github.open("A long debate", "Why?", *["Because"] * 400)
    for n in range(29):
        github.open(f"Wish {n}", "Please.", "Yes")
    github.comment(1, "Still wanted")
    result = sync(github, limit=30)
    assert result.texts == truth(github, limit=30)
    assert len(result.requests) <= 14

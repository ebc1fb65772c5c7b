"""What trackers state about their threads, what they mark private, and how fresh and whole a copy is."""

import json
import logging

import pytest

from tests import standins
from tests.standins import github_records
from tests.syncs import filled, sync, truth
from threadsift import ThreadsiftError

DAY = 86_400
PATCH = "https://example.com/acme/notes/pull/77"
WITH_PRIVATE = [
    standins.GitLab,
    standins.JiraCloud,
    standins.JiraDataCenter,
    standins.StockBugzilla,
    standins.Discourse,
]


def by_title(result):
    return {thread.title: thread for thread in result.threads}


def test_votes_and_existence_are_read_again_after_a_day(site):
    first = sync(site)
    site.issues[1].votes = 200
    del site.issues[2]
    assert sync(site).threads == first.threads
    site.now += DAY + 60
    result = sync(site)
    assert (result.texts, by_title(result)["Wish 1"].reactions) == (truth(site), 200)
    assert result.tally.votes_as_of.timestamp() == pytest.approx(site.now, abs=2)
    assert not any(request.path.endswith(("/comment", "/1/comments", "/1.json")) for request in result.requests)
    assert len(sync(site).requests) <= 3


def test_a_deleted_thread_makes_room_within_a_limit(site):
    sync(site, state="open", limit=2)
    del site.issues[8]
    site.now += DAY + 60
    assert sync(site, state="open", limit=2).texts == truth(site, "open", limit=2)


def test_a_recount_that_the_quota_cuts_short_leaves_the_copy_whole_and_goes_on(serve):
    github = serve(standins.GitHub)
    for n in range(20):
        github.open(f"Wish {n}")
    then = sync(github).tally.votes_as_of
    github.issues[1].votes = 200
    github.now += DAY + 60
    results = []
    for _ in range(4):
        github.quota = 6
        results.append(sync(github))
    assert all((result.texts, result.tally.gaps) == (truth(github), []) for result in results)
    assert results[0].tally.votes_as_of <= then
    assert [results[place].threads[-1].reactions for place in (0, -1)] == [0, 200]


@pytest.mark.parametrize(
    ("kind", "facts"),
    [
        (standins.GitHub, "milestone pull_request state_reason"),
        (standins.GitLab, "milestone pull_request state_reason"),
        (standins.JiraCloud, "milestone components"),
        (standins.JiraDataCenter, "milestone components"),
        (standins.Bugzilla, "milestone components pull_request state_reason"),
    ],
)
def test_what_the_tracker_states_is_carried_and_outlasts_a_recount(serve, kind, facts):
    site = filled(serve(kind))
    site.change(1, milestone="2.0", component="Sync", pull_request=PATCH)
    site.change(3, duplicate_of=1)
    expected = {"milestone": "2.0", "components": ("Sync",), "pull_request": PATCH, "state_reason": "duplicate"}
    for _ in range(2):
        threads = by_title(sync(site))
        assert (threads["Wish 3"].duplicate_of, threads["Wish 1"].duplicate_of) == (site.id_of(1), None)
        for fact in facts.split():
            assert getattr(threads["Wish 3" if fact == "state_reason" else "Wish 1"], fact) == expected[fact]
        site.now += DAY + 60


@pytest.mark.parametrize("kind", [standins.GitHub, standins.Discussions, standins.Bugzilla, standins.Discourse])
def test_spam_counts_for_nothing_and_a_comment_has_its_own_votes(serve, kind):
    site = filled(serve(kind))
    site.comment(5, "Use the export for now.", votes=3)
    site.comment(5, "Buy followers", is_spam=True)
    for result in sync(site), sync(site, site.thread_url(5)):
        assert [(c.body, c.reactions) for c in result.threads[0].comments] == [("Use the export for now.", 3)]
        assert "1 comment hidden as spam" in result.tally.skips()


@pytest.mark.parametrize("kind", WITH_PRIVATE)
def test_private_threads_come_only_on_request_and_never_leak_from_the_store(serve, kind):
    site = filled(serve(kind))
    site.open("Secret plan", "Secret.", is_private=True)
    site.comment(4, "Secret aside", is_private=True)
    assert repr(sync(site, include_private=True).texts).count("Secret") == 3
    with pytest.raises(ThreadsiftError, match="may hold private threads"):
        sync(site, offline=True)
    for result in sync(site), sync(site, offline=True):
        assert (result.texts, result.tally.gaps) == (truth(site), [])
        assert "1 private thread" in result.tally.skips()
    with pytest.raises(ThreadsiftError, match="private thread, which threadsift does not read without --include"):
        sync(site, site.thread_url(11))
    with pytest.raises(ThreadsiftError, match="may hold private threads"):
        sync(site, site.thread_url(11), offline=True)

    site.change(1, is_private=True)
    assert sync(site).texts == truth(site)
    site.change(1, is_private=False)
    assert sync(site).texts == truth(site)


@pytest.mark.parametrize("beyond", ["error", "empty", "foreseen"])
@pytest.mark.parametrize("step", [3600, 0.4])
def test_jira_data_center_is_read_beyond_its_window(serve, sleeps, monkeypatch, beyond, step):
    site = serve(standins.JiraDataCenter)
    site.window, site.beyond_window = 7, beyond
    if beyond == "foreseen":
        monkeypatch.setattr("threadsift.sources.trackers.jira.api._USUAL_WINDOW", 7)
    for n in range(25):
        site.open(f"Wish {n}").updated = 1_700_000_000 + int(n * step)
    result = sync(site)
    assert (result.texts, result.tally.gaps, sleeps) == (truth(site), [], [])
    assert any(int(request.query.get("startAt", 0)) > 4 for request in result.requests) == (beyond != "foreseen")


@pytest.mark.parametrize("kind", [standins.GitLab, standins.JiraCloud, standins.JiraDataCenter])
def test_a_listing_that_falls_short_of_its_total_is_incomplete_until_it_does_not(serve, kind):
    site = filled(serve(kind))
    site.overcount = 5
    for result in sync(site), sync(site), sync(site, offline=True):
        assert result.tally.gaps[0].endswith("it counts 5 threads more than it listed.")
    site.overcount = 0
    assert sync(site).tally.gaps == []


@pytest.mark.parametrize("kind", [standins.GitHub, standins.Discourse])
def test_a_total_that_may_count_hidden_threads_is_only_reported(serve, kind):
    site = filled(serve(kind))
    site.overcount = 2
    tally = sync(site, state="open").tally
    assert ("counts 2 threads more than it listed" in tally.warnings[0], tally.gaps) == (True, [])


@pytest.mark.parametrize("whole_forum", [True, False])
def test_discourse_muted_categories_and_tags_are_read(serve, whole_forum):
    site = filled(serve(standins.Discourse))
    source, site.muted_tags = site.url if whole_forum else site.source, ["noisy"]
    for n in range(12):
        site.open(f"Muted {n}", **({"labels": ["noisy"]} if n % 3 == 0 else {"extra": {"category_id": 9}}))
        site.change(1 + n % 4)
    for limit in 4, 11, None:
        result = sync(site, source, limit=limit)
        assert (result.texts, result.tally.warnings) == (truth(site, limit=limit), [])
    assert [by_title(result)[title].issue_type for title in ("Wish 1", "Muted 1")] == ["Ideas", "Mobile"]
    site.comment(12, "Late")
    assert sync(site, source).texts == truth(site)


def test_discourse_likes_count_only_where_there_is_no_voting_and_solved_is_not_closed(serve):
    site = serve(standins.Discourse)
    for votes, can_vote in (0, True), (1, True), (0, False):
        site.open("Wish", votes=votes, extra={"op_like_count": 30, "can_vote": can_vote, "has_accepted_answer": True})
    assert [thread.reactions for thread in sync(site, state="open").threads] == [30, 1, 0]


def test_gitlab_gives_comments_their_votes_and_duplicates_without_a_token(serve):
    site = filled(serve(standins.GitLab, configured=False))
    site.change(3, duplicate_of=1)
    site.issues[3].comments[0].votes = 2
    result = sync(site)
    assert (result.texts, result.said, result.tally.gaps) == (truth(site), [], [])
    assert (result.threads[0].duplicate_of, result.threads[0].comments[0].reactions) == ("1", 2)
    assert result.threads[0].comments[0].url == f"{site.thread_url(3)}#note_{site.issues[3].comments[0].id}"


@pytest.mark.parametrize("has_graphql", [True, False])
def test_gitlab_service_desk_requesters_are_people(serve, has_graphql):
    site = serve(standins.GitLab)
    site.has_graphql = has_graphql
    for address in "info@one.example", "info@two.example":
        issue = site.open("By mail", author="support-bot", extra={"service_desk_reply_to": address})
        site.comment(issue.number, "Any news?", author="support-bot")
    posts = [post for thread in sync(site).threads for post in (thread, *thread.comments)]
    assert posts[0].author == posts[1].author != posts[2].author == posts[3].author
    assert not any(post.is_bot or "@" in post.author for post in posts)


def test_bugzilla_shows_no_address_and_one_person_is_one(serve):
    site = serve(standins.Bugzilla)
    site.open("One", author="ann@one.example")
    site.open("Two", author="ann@two.example")
    site.comment(2, "Me too", author="ann@one.example")
    two, one = sync(site).threads
    assert one.author == two.comments[0].author != two.author
    assert "@" not in one.author + two.author


def test_a_stock_bugzillas_key_is_in_the_url_over_https_alone_and_in_no_log(serve, caplog, monkeypatch):
    site = filled(serve(standins.StockBugzilla))
    site.needs_login = True
    with caplog.at_level(logging.DEBUG):
        assert sync(site).texts == truth(site)
    assert "api_key=***" in caplog.text
    assert site.token not in caplog.text

    monkeypatch.setattr(standins.StockBugzilla, "has_https", False)
    plain = filled(serve(standins.StockBugzilla))
    assert "over HTTPS alone" in sync(plain).said[0]
    moved = standins.Reply({}, 302, {"Location": f"{plain.url}/rest/version?api_key={site.token}"})
    site.intercept = lambda request: moved if request.path == "/rest/product" else None
    monkeypatch.setenv("BUGZILLA_URL", site.url)
    with pytest.raises(ThreadsiftError):
        sync(site)
    assert plain.requests[-1].path == "/rest/version"
    assert not any("api_key" in request.query for request in plain.requests)


def test_jira_clouds_scoped_token_goes_through_the_gateway_and_links_lead_to_the_site(serve, monkeypatch):
    monkeypatch.setattr(standins.JiraCloud, "has_https", True)
    site = filled(serve(standins.JiraCloud))
    site.has_scoped_token = True
    result = sync(site)
    assert (result.texts, result.threads[0].url) == (truth(site), site.thread_url(10))
    assert result.requests[-1].path.startswith("/ex/jira/made-up-cloud/rest/api/3/")
    monkeypatch.setenv("JIRA_TOKEN", "wrong")
    with pytest.raises(ThreadsiftError, match="refused the token"):
        sync(site)


def test_a_discussions_query_shrinks_until_github_takes_it(serve):
    site = filled(serve(standins.Discussions))
    site.most_rows = 4
    assert sync(site).texts == truth(site)


def test_github_says_when_there_are_discussions(github, cli):
    assert "discussions" not in cli("analyze", "acme/notes", "--limit", 1)[2]
    github.has_discussions = True
    assert "add the source acme/notes/discussions" in cli("analyze", "acme/notes", "--limit", 1)[2]


def test_github_private_members_are_known_by_what_they_may_do(github):
    github.assignees = ["cy"]
    for number, closer in (3, "di"), (6, "ann"):  # anybody may close their own
        github.issues[number].extra = {"closed_by": github_records.user(github, closer)}
    for author in "cy", "di", "ann":
        github.comment(5, "We will see.", author=author)
    associations = [comment.author_association for comment in sync(github).threads[0].comments]
    assert associations == ["COLLABORATOR", "COLLABORATOR", "NONE"]


def test_a_partial_run_fails_says_so_and_replaces_no_file(github, cli, tmp_path):
    whole = tmp_path / "digest.md"
    assert cli("digest", "acme/notes", "-o", whole, "--jobs", 1)[0] == 0
    before, github.quota = whole.read_text(), 0
    assert "Votes are as of 2025-06-" in before
    status, _, errors = cli("digest", "acme/notes", "-o", whole, "--jobs", 1)
    assert (status, whole.read_text()) == (1, before)
    assert f"Left {whole} as it was" in errors
    status, output, _ = cli("analyze", "acme/notes", "--limit", 1)
    assert (status, json.loads(output)["id"]) == (1, "10")


@pytest.mark.parametrize("name", [None, "html", "markdown", "csv", "json"])
def test_every_format_says_that_it_is_partial(github, cli, name):
    arguments = ["digest", "acme/notes", "--jobs", 1, *(["--format", name] if name else [])]
    whole = cli(*arguments)[1]
    github.quota = 0
    status, partial, _ = cli(*arguments)
    assert status == 1
    assert partial.count("partial") > whole.replace('"partial": false', "").count("partial")

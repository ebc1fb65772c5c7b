"""Which service an address means, and where tokens go."""

import pytest

from tests import standins
from tests.standins import Reply
from tests.syncs import filled, sync, truth
from threadsift import ThreadsiftError
from threadsift.sources import is_live
from threadsift.sources.remote.access import Login
from threadsift.sources.sync.addresses import candidates
from threadsift.sources.trackers.github.client import GitHub

TOKEN_VARIABLES = "GITHUB_TOKEN GH_TOKEN GH_ENTERPRISE_TOKEN GITLAB_TOKEN JIRA_TOKEN BUGZILLA_API_KEY DISCOURSE_API_KEY"
GITHUB, ENTERPRISE = "https://api.github.com", "https://git.example/api/v3"


def credentials(requests):
    names = ("Authorization", "Api-Key", "X-BUGZILLA-API-KEY", "Cookie")
    return [request.headers[name] for request in requests for name in names if name in request.headers]


# `candidates` sends no request.
@pytest.mark.parametrize(
    ("source", "root", "label", "thread_id"),
    [
        ("acme/notes.js", GITHUB, "acme/notes.js", None),
        ("acme/notes#12", GITHUB, "acme/notes", "12"),
        ("github.com/acme/notes/", GITHUB, "acme/notes", None),
        ("git@github.com:acme/notes.git", GITHUB, "acme/notes", None),
        ("https://www.github.com/acme/notes/issues/12#issuecomment-3", GITHUB, "acme/notes", "12"),
        ("https://github.com/acme/notes/discussions/3", GITHUB, "acme/notes/discussions", "3"),
        ("https://git.example/acme/notes/issues", ENTERPRISE, "acme/notes", None),
        ("https://acme.ghe.com/acme/notes", "https://api.acme.ghe.com", "acme/notes", None),
        ("https://gitlab.com/acme/notes", "https://gitlab.com/api/v4", "gitlab.com/acme/notes", None),
        ("https://gitlab.com/acme/notes/issues/4", "https://gitlab.com/api/v4", "gitlab.com/acme/notes", "4"),
        ("https://git.example/a/b/c/-/work_items/4", "https://git.example/api/v4", "git.example/a/b/c", "4"),
        ("https://git.example/a/b/-/boards/4", "https://git.example/api/v4", "git.example/a/b", None),
        (
            "https://a.atlassian.net/jira/software/projects/AB/list",
            "https://a.atlassian.net",
            "a.atlassian.net AB",
            None,
        ),
        ("https://j.example/jira/browse/ab-7", "https://j.example/jira", "j.example AB", "AB-7"),
        ("https://j.example/projects/AB/issues/AB-7", "https://j.example", "j.example AB", "AB-7"),
        ("https://b.example/bugs/show_bug.cgi?id=5", "https://b.example/bugs/rest", "b.example", "5"),
        ("https://b.example/buglist.cgi?product=A%20B&component=C", "https://b.example/rest", "b.example A B C", None),
        ("https://f.example/t/dark-mode/81/3", "https://f.example", "f.example", "81"),
        ("https://f.example/t/81/3", "https://f.example", "f.example", "81"),
        ("https://f.example/forum/c/dev/ideas/5/l/top", "https://f.example/forum", "f.example/c/dev/ideas/5", None),
        ("https://f.example/tag/ux", "https://f.example", "f.example/tag/ux", None),
    ],
)
def test_addresses(monkeypatch, source, root, label, thread_id):
    monkeypatch.delenv("GITHUB_API_URL")
    assert is_live(source)
    tracker = candidates(source, print)[0]
    assert (tracker.http.root, tracker.label, tracker.thread_id) == (root, label, thread_id)


def test_paths_are_not_repositories(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "acme/notes").mkdir(parents=True)
    assert not any(map(is_live, ["acme/notes", "exports/issues.json", "./a/b", "../b", "a/..", "a/b/c", "-", tmp_path]))


def test_a_filter_in_the_address_is_not_dropped_silently(github):
    assert "Ignoring the address's q" in sync(github, f"{github.web}/issues?q=label%3Abug&page=2").said[0]


def test_a_token_for_enterprise_is_not_for_github_com(monkeypatch):
    monkeypatch.setenv("GITHUB_API_URL", ENTERPRISE)
    monkeypatch.setenv("GITHUB_TOKEN", "secret")
    (public,), (own,) = candidates("https://github.com/a/b", print), candidates("https://git.example/a/b", print)
    assert (public.http.root, public.http.login.token) == (GITHUB, None)
    assert (own.http.root, own.http.login.token()) == (ENTERPRISE, "secret")
    assert not any(tracker.http.login.token for tracker in candidates("http://git.example/a/b", print))


@pytest.mark.parametrize("kind", ["GitHub", "GitLab", "JiraCloud", "Bugzilla", "Discourse"])
def test_an_unnamed_server_is_recognised_and_gets_no_token(serve, monkeypatch, kind):
    options = {"is_enterprise": True} if kind == "GitHub" else {}
    site = filled(serve(getattr(standins, kind), configured=False, **options))
    for variable in TOKEN_VARIABLES.split():
        monkeypatch.setenv(variable, "secret")
    source = {"GitHub": f"{site.url}/acme/notes", "Bugzilla": site.url, "Discourse": site.url}.get(kind)
    assert len(sync(site, source).threads) == len(sync(site, source, offline=True).threads) == 10
    assert credentials(site.requests) == []


def test_a_server_that_is_no_tracker(github):
    with standins.Server() as other:
        other.intercept = lambda request: Reply(b"<html>Welcome</html>", 200, {"Content-Type": "text/html"})
        with pytest.raises(ThreadsiftError, match="is not a project that threadsift can find"):
            sync(other, f"{other.url}/about/us")


def test_no_token_follows_a_redirect_to_another_server(site, serve):
    other = serve(type(site), configured=False)
    other.issues = site.issues
    site.intercept = lambda request: Reply(
        {}, 307, {"Location": other.link(request), "Set-Cookie": "session=secret; Path=/"}
    )
    if isinstance(site, standins.Discussions | standins.GitLab):
        with pytest.raises(ThreadsiftError, match=r"redirects to|is not given the token"):
            sync(site)
    else:
        assert sync(site).texts == truth(site)
    assert credentials(site.requests)
    assert credentials(other.requests) == []


def test_no_token_follows_a_link_to_another_server(github, serve):
    other = serve(standins.GitHub, configured=False)
    other.issues, github.link = github.issues, other.link
    assert sync(github).texts == truth(github)
    assert other.requests
    assert credentials(other.requests) == []


def test_secrets_stay_out_of_messages(github, monkeypatch):
    github.fail(Reply({"message": f"{github.token} is revoked"}, 401))
    with pytest.raises(ThreadsiftError, match=r"\(\*\*\* is revoked\)"):
        sync(github)
    with pytest.raises(ThreadsiftError, match=f"^{github.web} has a user name or a password"):
        sync(github, github.web.replace("//", "//ann:secret@"))
    monkeypatch.setenv("GITHUB_TOKEN", "sécret\nmore")
    with pytest.raises(ThreadsiftError, match=r"^GITHUB_TOKEN holds a space or another character"):
        sync(github)


@pytest.mark.parametrize("reply", [Reply(status=0), Reply(b'[{"number": 1')], ids=["dropped", "cut short"])
def test_a_broken_answer_is_asked_for_again(github, sleeps, reply):
    github.fail(reply, after=2)
    assert (sync(github).texts, sleeps) == (truth(github), [1])


def test_pages_that_go_round_are_an_error(github):
    loop = Reply([], 200, {"Link": f'<{github.url}/repos/acme/notes/issues?page=2>; rel="next"'})
    github.fail(loop, after=1, times=99)
    with pytest.raises(ThreadsiftError, match="round in a circle"):
        sync(github)


def test_the_client_renews_its_token_and_never_repeats_a_write(github):
    tokens = iter([github.token, "renewed"])
    client = GitHub(github.api, Login("", token=lambda: next(tokens)), print)
    client.get("/repos/acme/notes")
    github.fail(Reply({}, 502))
    with pytest.raises(ThreadsiftError, match="502"):
        client.request("POST", "/repos/acme/notes/issues/1/comments", body={"body": "Hello"})
    client.close()
    assert credentials(github.requests) == [f"Bearer {github.token}", "Bearer renewed"]

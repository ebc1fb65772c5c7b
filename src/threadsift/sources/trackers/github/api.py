"""Which API a GitHub address belongs to, and which token."""

import re
from collections.abc import Callable

import httpx

from threadsift.core.errors import SourceError
from threadsift.sources.remote.access import Login, login_from, origin_of, site_in
from threadsift.sources.remote.tracker import Fit, Tracker
from threadsift.sources.trackers.github.client import PUBLIC_API, GitHub, default_api
from threadsift.sources.trackers.github.discussions import Discussions
from threadsift.sources.trackers.github.issues import Issues

_PATH = re.compile(
    r"/(?P<owner>[\w-]+)/(?P<name>[\w.-]+?)(?:\.git)?"
    r"(?:/(?P<kind>issues|discussions|pull)(?:/(?P<number>\d+)|/categories/(?P<category>[^/]+))?)?/?",
    re.ASCII,
)


def named(repository: str, say: Callable[[str], None]) -> Tracker:
    """`owner/repo`, `owner/repo#12` or `owner/repo/discussions`."""
    if not (path := _PATH.fullmatch("/" + repository.replace("#", "/issues/"))):
        raise SourceError(f"{repository}: no such file. Check the path.")
    return _tracker(GitHub.from_environment(say), path, Fit.BY_HOST)


def locate(url: httpx.URL, say: Callable[[str], None]) -> Tracker | None:
    is_public = url.host in ("github.com", "www.github.com")
    if not (path := _PATH.fullmatch(url.path)):
        if is_public:
            raise SourceError(f"github.com{url.path} is not a repository. Give owner/repo, or the URL of its issues.")
        return None
    own_api = PUBLIC_API if is_public else _enterprise_api(url)
    configured = default_api()
    # Any other GITHUB_API_URL than an Enterprise server's stands in for github.com.
    is_enterprise = configured.endswith("/api/v3") or httpx.URL(configured).host.endswith(".ghe.com")
    if origin_of(configured) == origin_of(own_api) or (is_public and not is_enterprise):
        return _tracker(GitHub.from_environment(say), path, Fit.BY_HOST)
    if is_public:
        login = Login("Unset GITHUB_API_URL, and set GITHUB_TOKEN to a token for github.com.")
        return _tracker(GitHub(own_api, login, say), path, Fit.BY_HOST)
    is_named = site_in("GH_HOST") == origin_of(url)
    variables = ["GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"] if is_named else []
    login = login_from(variables, f"If this is GitHub Enterprise, set GITHUB_API_URL={own_api} and GITHUB_TOKEN.")
    fit = Fit.BY_HOST if is_named or url.host.endswith(".ghe.com") else Fit.BY_PATH if path["kind"] else Fit.POSSIBLE
    return _tracker(GitHub(own_api, login, say), path, fit)


def _enterprise_api(url: httpx.URL) -> str:
    return f"https://api.{url.host}" if url.host.endswith(".ghe.com") else f"{origin_of(url)}/api/v3"


def _tracker(client: GitHub, path: re.Match[str], fit: Fit) -> Tracker:
    repository, number = f"{path['owner']}/{path['name']}", path["number"]
    if path["kind"] == "discussions":
        return Discussions(client, repository, path["category"], number, fit)
    return Issues(client, repository, number, fit)

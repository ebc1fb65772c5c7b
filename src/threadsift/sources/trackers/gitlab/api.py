"""A GitLab project's issues, on gitlab.com or a server of one's own."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from urllib.parse import quote

import httpx

from threadsift.core.dates import seconds_of
from threadsift.sources.parsing.dates import from_epoch
from threadsift.sources.parsing.fields import Record, at, count_at, records_at, text_at
from threadsift.sources.remote.access import login_from, origin_of, path_within, site_in
from threadsift.sources.remote.faults import AccessError, MissingError, QuotaError, TrackerError, UnreachableError
from threadsift.sources.remote.http import Http
from threadsift.sources.remote.tracker import Fit, Page, Tracker, content_of
from threadsift.sources.trackers.gitlab import export as gitlab
from threadsift.store.rows import Content, Listed, Pending
from threadsift.store.trackers import Identity

_PUBLIC_SITE = "https://gitlab.com"
_PAGE = 100
_PATH = re.compile(
    r"/(?P<project>\w[\w.-]*(?:/(?!-/)[\w.+-]+?)+?)(?:\.git)?"
    r"(?:(?P<dash>/-)?/(?:issues|work_items|boards)(?:(?<!boards)/(?:incident/)?(?P<number>\d+)|/\d+)?)?"
)
_STATES = {"open": "opened", "closed": "closed"}
_NOTES = """
query Notes($project: ID!, $iid: String!, $after: String) {
    project(fullPath: $project) { issue(iid: $iid) { notes(first: 100, after: $after) {
        pageInfo { hasNextPage endCursor }
        nodes {
            id body system internal createdAt externalAuthor maxAccessLevelOfAuthor
            author { username bot } awardEmoji { nodes { name } }
        }
    } } }
}"""


def locate(url: httpx.URL, say: Callable[[str], None]) -> Tracker | None:
    configured = site_in("GITLAB_URL", "GITLAB_HOST") or _PUBLIC_SITE
    is_configured = path_within(url, configured) is not None
    site = configured if is_configured else origin_of(url)
    if not (path := _PATH.fullmatch(path_within(url, site) or "")):
        return None
    advice = "Set GITLAB_TOKEN" if is_configured else f"Set GITLAB_URL={site}, and GITLAB_TOKEN"
    login = login_from(["GITLAB_TOKEN"] if is_configured else [], f"{advice} to a token with the read_api scope.")
    fit = Fit.BY_HOST if is_configured or site == _PUBLIC_SITE else Fit.BY_PATH if path["dash"] else Fit.POSSIBLE
    return GitLab(Http(f"{site}/api/v4", login, say), path["project"], path["number"], fit)


class GitLab(Tracker):
    def __init__(self, http: Http, project: str, number: str | None, fit: Fit) -> None:
        super().__init__(http, (f"{http.root} {project.lower()}", "issues"), f"{http.host}/{project}", number, fit)
        self._project = project
        self._path = f"/projects/{quote(project, safe='')}"
        self._has_graphql = True

    def identify(self) -> Identity:
        try:
            found = self.http.record(self._path, having="id")
        except MissingError:
            raise self.missing(f"project {self._project}") from None
        project = text_at(found, "path_with_namespace") or self._project
        self.name, self.label = (f"{self.http.root} {project.lower()}", "issues"), f"{self.http.host}/{project}"
        self._project, self._path = project, f"/projects/{found['id']}"
        return Identity(self.key_for(found["id"]), self.label, text_at(found, "web_url"), project)

    def page(self, state: str, since: int | None, cursor: str | None) -> Page:
        query = {"scope": "all", "state": _STATES.get(state), "order_by": "updated_at", "sort": "desc"}
        if cursor:
            answer = self.http.get(cursor)
        else:
            changed = {"updated_after": since and from_epoch(since), "per_page": _PAGE}
            answer = self.http.get(f"{self._path}/issues", query | changed)
        total = count_at(answer.response.headers.get("x-total"))
        return Page([self._listed(issue) for issue in self.http.records(answer)], answer.link("next"), total)

    def one(self, thread_id: str) -> Listed:
        return self._listed(self.http.record(f"{self._path}/issues/{thread_id}", having="iid"))

    def fetch(self, pending: Pending) -> Content:
        assert pending.thread
        path, thread, tally = f"{self._path}/issues/{pending.id}", pending.thread, self.tally()
        if pending.details.get("has_merge_requests"):  # any that mention it are counted
            closing = [each for each in self.http.listing(f"{path}/closed_by") if each.get("state") != "closed"]
            thread = replace(thread, pull_request=text_at(closing[0], "web_url") if closing else None)
        if (notes := self._notes_by_graphql(pending.id)) is None:
            notes = self.http.listing(f"{path}/notes", {"order_by": "created_at", "sort": "asc", "per_page": _PAGE})
        once = {note.get("id"): note for note in notes}.values()
        return content_of(gitlab.with_notes(thread, once, tally, by_mail=bool(pending.details.get("by_mail"))), tally)

    def fetch_all(self, wanted: Sequence[Pending]) -> Iterator[Content | None]:
        try:
            yield from super().fetch_all(wanted)
        except AccessError:
            if self.http.login.token:
                raise
            self.http.say(f"{self.http.host} shows comments only for a token. {self.http.login.advice}")

    def _notes_by_graphql(self, number: str) -> Iterable[Record] | None:
        """Unlike REST, it needs no token and has the notes' votes. None where a server is too old for the query."""
        url, notes, followed = f"{self.http.root.removesuffix('/v4')}/graphql", [], set[str]()
        variables: Record = {"project": self._project, "iid": number}
        while self._has_graphql:
            try:
                data = self.http.request("POST", url, body={"query": _NOTES, "variables": variables}, reads=True).data
            except (QuotaError, UnreachableError):
                raise
            except TrackerError:
                data = None
            if at(data, "errors") or not (project := at(data, "data", "project")):
                self._has_graphql = False
            elif not (page := at(project, "issue", "notes")):
                raise self.missing(f"issue {number}")
            else:
                notes += records_at(page, "nodes")
                if not at(page, "pageInfo", "hasNextPage"):
                    return notes
                variables["after"] = text_at(page, "pageInfo", "endCursor")
                self.http.visit(variables["after"], followed)
        return None

    def _listed(self, issue: Record) -> Listed:
        tally, count = self.tally(), count_at(issue, "user_notes_count")
        thread = gitlab.issue_thread(issue, tally, notes=[])
        merge_requests = count_at(issue, "merge_requests_count")
        details = {"by_mail": gitlab.is_by_mail(issue), "has_merge_requests": bool(merge_requests)}
        return Listed(
            id=text_at(issue, "iid") or "",
            updated=seconds_of(text_at(issue, "updated_at")),
            is_closed=issue.get("state") == "closed",
            stamp=f"{issue.get('updated_at')} {count} {issue.get('confidential')}",
            content=content_of(thread, tally),
            pending=details if thread and (count != 0 or merge_requests) else None,
        )

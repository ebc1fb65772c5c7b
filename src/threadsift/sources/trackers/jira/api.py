"""A Jira project's issues, on Cloud or Data Center."""

import math
import os
import re
from base64 import b64encode
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import replace
from typing import Any
from urllib.parse import quote

import httpx

from threadsift.core.dates import seconds_of
from threadsift.core.labels import Markup
from threadsift.sources.parsing.fields import Record, at, count_at, date_at, records_at, text_at
from threadsift.sources.remote.access import Login, login_from, origin_of, path_within, site_in
from threadsift.sources.remote.faults import AccessError, MissingError, QuotaError, TrackerError, UnreachableError
from threadsift.sources.remote.http import Answer, Http
from threadsift.sources.remote.tracker import Fit, Page, Tracker, content_of
from threadsift.sources.trackers.jira import rest
from threadsift.sources.trackers.jira.paging import Place
from threadsift.store.rows import Content, Listed, Pending
from threadsift.store.trackers import Identity

_KEY = r"[A-Z][A-Z0-9_]+"
_PATH = re.compile(
    r"(?P<context>.*?)(?:/jira/(?:software|core|servicedesk|polaris)(?:/c)?(?=/projects))?"
    rf"/(?:browse/(?P<browsed>(?i:{_KEY}))(?P<number>-\d+)?|projects/(?P<project>{_KEY}))(?:/(?P<rest>.*))?"
)
_FIELDS = (
    "summary,description,comment,reporter,creator,created,updated,resolutiondate,status,resolution,issuetype,labels,"
    "votes,project,components,fixVersions,issuelinks,security"
)
_STATES = {"open": "statusCategory != Done", "closed": "statusCategory = Done"}
_PAGE = 100
_USUAL_WINDOW = 10_000
_CLOUD_COUNT = "/rest/api/3/search/approximate-count"
GATEWAY = "https://api.atlassian.com/ex/jira"


def locate(url: httpx.URL, say: Callable[[str], None]) -> Tracker | None:
    if not (path := _PATH.fullmatch(url.path)):
        return None
    configured = site_in("JIRA_URL")
    is_configured = path_within(url, configured) is not None
    site = origin_of(url) + path["context"]
    advice = f"Set JIRA_URL={site} and JIRA_TOKEN, and for Jira Cloud also JIRA_EMAIL."
    login = login_from(["JIRA_TOKEN", "JIRA_API_TOKEN"] if is_configured else [], advice, _authorization)
    project = (path["browsed"] or path["project"]).upper()
    in_view = re.fullmatch(rf"(?:.*/)?({_KEY}-\d+)/?", path["rest"] or "")
    key = project + path["number"] if path["number"] else in_view[1] if in_view else None
    fit = Fit.BY_HOST if is_configured or url.host.endswith(".atlassian.net") else Fit.BY_PATH
    return Jira(_JiraHttp(site, login, say), project, key, fit)


def _authorization(token: str) -> dict[str, str]:
    if email := os.environ.get("JIRA_EMAIL", "").strip():
        return {"Authorization": f"Basic {b64encode(f'{email}:{token}'.encode()).decode()}"}
    return {"Authorization": f"Bearer {token}"}


class _JiraHttp(Http):
    def check(self, answer: Answer) -> None:
        # Jira may answer a bad token as it would a stranger: with status 200 and fewer issues.
        if re.search("FAILED|DENIED", answer.response.headers.get("x-seraph-loginreason", "")):
            raise self.refusal(answer)
        super().check(answer)

    def passing_fault(self, answer: Answer) -> str:
        return "" if _is_beyond_window(self.reason(answer)) else super().passing_fault(answer)


def _is_beyond_window(message: str) -> bool:
    return bool(re.search(r"result.?window", message, re.IGNORECASE))


class Jira(Tracker):
    id_pattern = rf"{_KEY}-\d+"
    lag = 600  # searches go through an index

    def __init__(self, http: Http, project: str, key: str | None, fit: Fit) -> None:
        super().__init__(http, (f"{http.root} jira", project), f"{http.host} {project}", key, fit)
        self._project, self._site = project, http.root
        self._is_cloud = http.host.endswith(".atlassian.net")

    @property
    def _api(self) -> str:
        return "/rest/api/3" if self._is_cloud else "/rest/api/2"

    def identify(self) -> Identity:
        try:
            return self._identity()
        except (AccessError, MissingError):
            if not self._turn_to_gateway():
                raise
        return self._identity()

    def _turn_to_gateway(self) -> bool:
        """A Cloud site takes a token with scopes for a bad one, or for none. Only Atlassian's gateway knows it."""
        if not self.http.login.token or not self._site.startswith("https://"):
            return False
        try:
            with closing(Http(self._site, Login(""), self.http.say)) as anonymous:
                cloud_id = str(anonymous.record("/_edge/tenant_info", having="cloudId")["cloudId"])
        except TrackerError:
            return False
        self.http.root, self._is_cloud = f"{GATEWAY}/{quote(cloud_id, safe='')}", True
        return True

    def _identity(self) -> Identity:
        deployment = "Cloud" if self._is_cloud else self._deployment()
        self._is_cloud = deployment == "Cloud"
        try:
            self._project = str(self.http.record(f"{self._api}/project/{self._project}", having="key")["key"])
        except MissingError:
            if deployment or not self._has_issues():  # a server may offer nothing but its issues
                raise self.missing(f"Jira project {self._project}") from None
        self.name, self.label = (self.name[0], self._project), f"{self.http.host} {self._project}"
        return Identity(self.key_for("jira", self._project), self.label)  # a new key renames every issue too

    def page(self, state: str, since: int | None, cursor: str | None) -> Page:
        # A bare number is milliseconds since 1970. A quoted date would be read in the user's time zone.
        conditions = [f'project = "{self._project}"', _STATES.get(state), since and f"updated >= {since * 1000}"]
        if not self._is_cloud:
            try:
                return self._page_from(Place.of(cursor), conditions)
            except MissingError:  # Cloud has taken this search away
                self._is_cloud = True
        query = _search(conditions) | {"nextPageToken": cursor}
        found = self.http.record("/rest/api/3/search/jql", query, having="issues")
        following = None if found.get("isLast") else text_at(found, "nextPageToken")
        return Page([*map(self._listed, records_at(found, "issues"))], following)

    def total(self, state: str) -> int | None:
        jql = " AND ".join(filter(None, [f'project = "{self._project}"', _STATES.get(state)]))
        try:
            counted = self._is_cloud and self.http.request("POST", _CLOUD_COUNT, body={"jql": jql}, reads=True).data
        except (QuotaError, UnreachableError):
            raise
        except TrackerError:
            return None
        return count_at(counted, "count")

    def one(self, thread_id: str) -> Listed:
        return self._listed(self.http.record(f"{self._api}/issue/{thread_id}", {"fields": _FIELDS}, having="key"))

    def fetch(self, pending: Pending) -> Content:
        assert pending.thread
        comments: dict[Any, Record] = {}
        while True:
            start = len(comments)
            query = {"startAt": start, "maxResults": _PAGE, "orderBy": "created", "expand": "properties"}
            found = self.http.record(f"{self._api}/issue/{pending.id}/comment", query, having="comments")
            comments |= {comment.get("id"): comment for comment in records_at(found, "comments")}
            if len(comments) == start or len(comments) >= (count_at(found, "total") or math.inf):
                break
        tally = self.tally()
        posts = tuple(rest.comment_post(comment, tally, pending.thread.url) for comment in comments.values())
        return content_of(replace(pending.thread, comments=posts), tally)

    def _deployment(self) -> str | None:
        try:
            return text_at(self.http.get("/rest/api/2/serverInfo").data, "deploymentType")
        except (MissingError, AccessError):
            return None

    def _has_issues(self) -> bool:
        try:
            return bool(self.page("all", None, None).items)
        except TrackerError as error:
            if error.status in (400, 404, 410):
                return False
            raise

    def _page_from(self, place: Place, conditions: Sequence[object]) -> Page:
        query = _search([*conditions, place.until and f"updated <= {place.until * 1000 + 999}"])
        try:
            found = self.http.record("/rest/api/2/search", query | {"startAt": place.start}, having="issues")
        except TrackerError as error:
            if _is_beyond_window(str(error)) and (restarted := place.restarted()):
                return self._page_from(restarted, conditions)
            raise
        issues, total = records_at(found, "issues"), count_at(found, "total")
        if not issues and place.start < (total or 0) and (restarted := place.restarted()):
            return self._page_from(restarted, conditions)  # some versions give empty pages beyond the window
        page = Page([*map(self._listed, issues)], None, None if total is None else place.passed + total)
        size = count_at(found, "maxResults") or _PAGE
        place = place.after(len(issues) or size, page.times)
        if not (issues if total is None else place.start < total):  # Jira does not promise a total
            return page
        is_at_the_edge = place.start + size > (count_at(found, "maxResultWindow") or _USUAL_WINDOW)
        return replace(page, next=str((is_at_the_edge and place.restarted()) or place))

    def _listed(self, issue: Record) -> Listed:
        tally, fields = self.tally(), issue.get("fields")
        thread = rest.issue_thread(issue, tally, site=self._site)
        thread = replace(thread, markup=Markup.MARKDOWN) if thread and self._is_cloud else thread
        is_cut = tally.absent_comments or at(fields, "comment") is None
        # On Data Center, only a comment's properties say that it is for a service desk's agents.
        may_be_internal = not self._is_cloud and at(fields, "project", "projectTypeKey") == "service_desk"
        return Listed(
            id=text_at(issue, "key") or "",
            updated=seconds_of(date_at(fields, "updated")),
            is_closed=thread.is_closed if thread else rest.is_closed(issue),
            stamp=f"{at(fields, 'updated')} {at(fields, 'comment', 'total')}",
            content=content_of(thread, tally),
            pending={} if thread and (is_cut or (may_be_internal and thread.comments)) else None,
        )


def _search(conditions: Sequence[object]) -> Record:
    jql = " AND ".join(str(each) for each in conditions if each) + " ORDER BY updated DESC, key DESC"
    return {"jql": jql, "fields": _FIELDS, "maxResults": _PAGE}

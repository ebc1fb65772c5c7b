"""Jira's REST API for one project, as Data Center and as Cloud serve it."""

import re
from base64 import b64encode
from datetime import datetime, timedelta, timezone

from tests.standins.project import Project
from tests.standins.server import Reply, route

_JQL = re.compile(
    r'project = "NOTES"(?: AND statusCategory (!?=) Done)?(?: AND updated >= (\d+))?'
    r"(?: AND updated <= (\d+))? ORDER BY updated DESC, key DESC"
)
_DUPLICATE = {"name": "Duplicate", "inward": "is duplicated by", "outward": "duplicates"}
_EMBEDDED_COMMENTS = 2


class JiraDataCenter(Project):
    deployment, context = "Server", "/jira"
    window, beyond_window = 10_000, "error"  # or "empty", on other versions

    @property
    def source(self):
        return f"{self.url}{self.context}/projects/NOTES/issues"

    @property
    def missing_source(self):
        return f"{self.url}{self.context}/browse/NOTHING"

    def id_of(self, number):
        return f"NOTES-{number}"

    def thread_url(self, number):
        return f"{self.url}{self.context}/browse/NOTES-{number}"

    def environment(self, token):
        return {"JIRA_URL": self.url + self.context, "JIRA_TOKEN": token}

    def refusal(self, request):
        if not request.path.startswith(f"{self.context}/rest/"):
            return self.not_found()
        if request.headers.get("Authorization") not in (None, f"Bearer {self.token}"):
            return Reply(b"<html>Unauthorized</html>", 401, {"Content-Type": "text/html"})
        return None

    @route(".*/rest/api/2/serverInfo")
    def server_info(self, request):
        return {"deploymentType": self.deployment}

    @route(r".*/rest/api/[23]/project/(\w+)")
    def get_project(self, request, key):
        return {"id": "10000", "key": key} if key == "NOTES" else Reply({"errorMessages": ["No project found."]}, 404)

    @route(".*/rest/api/2/search")
    def search(self, request):
        issues, start = self._found(request), int(request.query["startAt"])
        shown = issues[start : start + self.page_size]
        if start + self.page_size > self.window:
            if self.beyond_window == "error":
                return Reply({"errorMessages": [f"Result window is too large: at most [{self.window}]."]}, 500)
            shown = issues[start : self.window]
        elif self.has_empty_page and start == self.page_size:
            # The index counts issues that turn out to be deleted.
            shown = []
        elif self.has_empty_page and start:
            shown = issues[start - self.page_size : start]
        total = len(issues) + self.overcount + self.has_empty_page * self.page_size * (len(issues) > self.page_size)
        listed = [self._issue(request, issue) for issue in shown]
        return {"startAt": start, "maxResults": self.page_size, "total": total, "issues": listed}

    @route(r".*/rest/api/[23]/issue/NOTES-(\d+)")
    def get_issue(self, request, number):
        return self._issue(request, self.issues[int(number)]) if int(number) in self.issues else self.not_found()

    @route(r".*/rest/api/[23]/issue/NOTES-(\d+)/comment")
    def list_comments(self, request, number):
        issue = self.issues.get(int(number))
        return self._comments(issue, int(request.query["startAt"]), self.page_size) if issue else self.not_found()

    def text(self, text):
        return text

    def _found(self, request):
        operator, since, until = _JQL.fullmatch(request.query["jql"]).groups()
        issues = self.latest(operator and operator == "=", int(since or 0) // 1000)
        return [issue for issue in issues if not until or issue.updated * 1000 <= int(until)]

    def _comments(self, issue, start, count):
        comments = [
            {"id": str(c.id), "body": self.text(c.body), "author": _user(c), "created": _date(c.created)}
            | ({"visibility": {"type": "role", "value": "Developers"}} if c.is_private else {})
            for c in issue.comments[start : start + count]
        ]
        return {"startAt": start, "maxResults": count, "total": len(issue.comments), "comments": comments}

    def _issue(self, request, issue):
        status, category = ("Fertig", "done") if issue.is_closed else ("Offen", "new")
        fields = {
            "summary": issue.title,
            "description": self.text(issue.body),
            "reporter": _user(issue),
            "created": _date(issue.created),
            "updated": _date(issue.updated),
            "status": {"name": status, "statusCategory": {"key": category}},
            "resolution": None,
            "labels": issue.labels,
            "votes": {"votes": issue.votes},
            "project": {"key": "NOTES"},
            "security": {"name": "Staff"} if issue.is_private else None,
            "components": [{"name": issue.component}] * bool(issue.component),
            "fixVersions": [{"name": issue.milestone}] * bool(issue.milestone),
            "issuelinks": [
                {"type": _DUPLICATE, side: {"key": self.id_of(other)}}
                for each in self.issues.values()
                for side, own, other in (
                    ("outwardIssue", each.number, each.duplicate_of),
                    ("inwardIssue", each.duplicate_of, each.number),
                )
                if each.duplicate_of and own == issue.number
            ],
            "comment": self._comments(issue, 0, _EMBEDDED_COMMENTS),
        }
        asked = {name: fields.get(name) for name in request.query.get("fields", "").split(",")}
        return {"id": str(issue.number), "key": self.id_of(issue.number), "fields": asked}


class JiraCloud(JiraDataCenter):
    deployment, context = "Cloud", ""
    has_scoped_token = False  # which only the gateway knows. This server plays that too

    @property
    def source(self):
        return f"{self.url}/jira/software/c/projects/NOTES/boards/1"

    def environment(self, token):
        return super().environment(token) | {"JIRA_EMAIL": "ann@example.com"}

    def refusal(self, request):
        right = "Basic " + b64encode(f"ann@example.com:{self.token}".encode()).decode()
        is_known_here = not self.has_scoped_token or request.path.startswith("/ex/jira/made-up-cloud/")
        if request.headers.get("Authorization") not in (None, is_known_here and right):
            return Reply({"issues": [], "isLast": True}, 200, {"X-Seraph-LoginReason": "AUTHENTICATED_FAILED"})
        return None

    @route("/_edge/tenant_info")
    def tenant_info(self, request):
        return {"cloudId": "made-up-cloud"}

    @route(".*/rest/api/3/search/approximate-count", "POST")
    def count(self, request):
        operator = _JQL.fullmatch(f"{request.body['jql']} ORDER BY updated DESC, key DESC")[1]
        return {"count": len(self.latest(operator and operator == "=", 0)) + self.overcount}

    @route(".*/rest/api/[23]/search")
    def search(self, request):
        return Reply({"errorMessages": ["The requested API has been removed."]}, 410)

    @route(".*/rest/api/3/search/jql")
    def search_by_token(self, request):
        number, _, jql = request.query.get("nextPageToken", f"1 {request.query['jql']}").partition(" ")
        if jql != request.query["jql"]:
            return Reply({"errorMessages": ["The next page token is invalid or expired."]}, 400)
        shown, last = self.page(self._found(request), int(number))
        more = {"nextPageToken": f"{int(number) + 1} {jql}"} if int(number) < last else {}
        return {"issues": [self._issue(request, issue) for issue in shown], "isLast": not more, **more}

    def text(self, text):
        paragraph = {"type": "paragraph", "content": [{"type": "text", "text": text}]}
        return text and {"type": "doc", "version": 1, "content": [paragraph]}


def _user(post):
    return post.author and {"displayName": post.author}


def _date(seconds):
    return datetime.fromtimestamp(seconds, timezone(timedelta(hours=-7))).strftime("%Y-%m-%dT%H:%M:%S.000%z")

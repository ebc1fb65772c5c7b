"""GitHub's REST API for one repository. `test_github_specs` checks it against the OpenAPI description."""

import re
from collections import defaultdict

from tests.standins import github_records as records
from tests.standins.project import Project, seconds
from tests.standins.server import Reply, route

REPOSITORY = r"(?:/api/v3)?/(repos/[^/]+/[^/]+|repositories/\d+)"
_STATES = {"open": False, "closed": True, "all": None}


class GitHub(Project):
    missing_source = "acme/nothing"

    def __init__(self, page_size=100, *, is_enterprise=False):
        super().__init__(page_size)
        self.api = self.url + ("/api/v3" if is_enterprise else "")
        self.name, self.old_names, self.repository_id = "acme/notes", [], 7
        self.has_issues, self.has_discussions = True, False
        self.assignees = []
        self.eyes = defaultdict(dict)  # by issue and user: the reaction's id and time
        self.quota = None  # requests until the hour's limit
        self.deepest_page = 400

    @property
    def source(self):
        return self.name

    @property
    def web(self):
        return f"{self.url}/{self.name}"

    def thread_url(self, number):
        return f"{self.web}/issues/{number}"

    def environment(self, token):
        return {"GITHUB_API_URL": self.api, "GITHUB_TOKEN": token}

    def rename(self, name):
        self.old_names.append(self.name)
        self.name = name

    def refusal(self, request):
        if request.headers.get("Authorization") not in (None, f"Bearer {self.token}"):
            return Reply({"message": "Bad credentials"}, 401)
        if self.quota == 0:
            headers = {"x-ratelimit-remaining": "0", "x-ratelimit-reset": str(self.now + 3000)}
            return Reply({"message": "API rate limit exceeded"}, 403, headers)
        self.quota = self.quota and self.quota - 1
        return None

    def elsewhere(self, request, repository):
        """A redirect or a 404, unless that is the repository's name."""
        if repository.lower() in (f"repos/{self.name}".lower(), f"repositories/{self.repository_id}"):
            return None
        if repository.removeprefix("repos/") not in self.old_names:
            return self.not_found()
        url = self.link(request, request.path.replace(repository, f"repositories/{self.repository_id}"))
        return Reply({"message": "Moved Permanently", "url": url}, 301, {"Location": url})

    @route(REPOSITORY)
    def get_repository(self, request, repository):
        return self.elsewhere(request, repository) or records.repository(self)

    @route("(?:/api)?/graphql", "POST")
    def graphql(self, request):
        """The links of issues. An issue that is gone makes the result a partial one."""
        asked = {
            alias: self.issues.get(int(number))
            for alias, number in re.findall(r"(\w+): issue\(number: (\d+)\)", request.body["query"])
        }
        found = {
            alias: issue
            and {
                "duplicateOf": issue.duplicate_of and {"url": self.thread_url(issue.duplicate_of)},
                "closedByPullRequestsReferences": {"nodes": [{"url": issue.pull_request}] * bool(issue.pull_request)},
            }
            for alias, issue in asked.items()
        }
        errors = [{"type": "NOT_FOUND", "path": ["repository", alias]} for alias in asked if not asked[alias]]
        return {"data": {"repository": found}} | ({"errors": errors} if errors else {})

    @route(REPOSITORY + "/assignees")
    def list_assignees(self, request, repository):
        return self.elsewhere(request, repository) or [records.user(self, login) for login in self.assignees]

    @route(REPOSITORY + "/issues")
    def list_issues(self, request, repository):
        query = request.query
        issues = self.latest(_STATES[query.get("state", "open")], seconds(query.get("since")))
        issues.sort(key=lambda i: getattr(i, query.get("sort", "created")), reverse=query.get("direction") != "asc")
        if "page" in query and "after" not in query:
            return Reply({"message": "Pagination with the page parameter is not supported for large datasets"}, 422)
        number = int(query.get("page", 1))
        if "after" in query:
            after = tuple(map(int, query["after"].split("_")))
            issues = [issue for issue in issues if (issue.updated, issue.number) < after]
        size = 0 if self.has_empty_page and number == 2 else min(int(query.get("per_page", 30)), self.page_size)
        headers = {}
        if issues[size:]:
            cursor = f"{issues[size - 1].updated}_{issues[size - 1].number}" if size else query["after"]
            path = request.path.replace(repository, f"repositories/{self.repository_id}")
            headers["Link"] = f'<{self.link(request, path, page=number + 1, after=cursor)}>; rel="next"'
        return self.elsewhere(request, repository) or Reply(
            [records.issue(self, i) for i in issues[:size]], 200, headers
        )

    @route(REPOSITORY + r"/issues/(\d+)")
    def get_issue(self, request, repository, number):
        issue = self.issues.get(int(number))
        return self.elsewhere(request, repository) or (records.issue(self, issue) if issue else self.not_found())

    @route(REPOSITORY + r"/issues/(\d+)/comments")
    def list_comments(self, request, repository, number):
        if not (issue := self.issues.get(int(number))):
            return self.not_found()
        return self.elsewhere(request, repository) or self._comments(request, [(issue, c) for c in issue.comments])

    @route(REPOSITORY + "/issues/comments")
    def list_all_comments(self, request, repository):
        order, since = request.query.get("sort", "created"), seconds(request.query.get("since"))
        rows = [(issue, c) for issue in self.issues.values() for c in issue.comments if c.updated >= since]
        rows.sort(key=lambda row: (getattr(row[1], order), row[1].id), reverse=request.query.get("direction") == "desc")
        return self.elsewhere(request, repository) or self._comments(request, rows)

    def _comments(self, request, rows):
        if (number := int(request.query.get("page", 1))) > self.deepest_page:
            return Reply({"message": "Pagination is limited for this resource"}, 422)
        shown, last = self.page(rows, number, request.query.get("per_page", 30))
        links = [f'<{self.link(request, page=n)}>; rel="{name}"' for name, n in (("next", number + 1), ("last", last))]
        headers = {"Link": ", ".join(links)} if number < last else {}
        return Reply([records.comment(self, *row) for row in shown], 200, headers)

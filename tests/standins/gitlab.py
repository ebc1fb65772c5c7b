"""GitLab's REST API for one project."""

from urllib.parse import quote

from tests.standins.project import Project, iso, seconds
from tests.standins.server import Reply, route

_STATES = {"opened": False, "closed": True, None: None}


class GitLab(Project):
    name = "acme/apps/notes"

    @property
    def source(self):
        return f"{self.url}/{self.name}"

    @property
    def missing_source(self):
        return f"{self.url}/acme/nothing/-/issues"

    def thread_url(self, number):
        return f"{self.source}/-/issues/{number}"

    def environment(self, token):
        return {"GITLAB_URL": self.url, "GITLAB_TOKEN": token}

    def refusal(self, request):
        allowed = [f"Bearer {self.token}"] if request.path.endswith("/notes") else [f"Bearer {self.token}", None]
        return None if request.headers.get("Authorization") in allowed else Reply({"message": "401 Unauthorized"}, 401)

    @route("/api/v4/projects/([^/]+)")
    def get_project(self, request, name):
        if name != quote(self.name, safe=""):
            return Reply({"message": "404 Project Not Found"}, 404)
        return {"id": 7, "path_with_namespace": self.name, "web_url": self.source}

    @route("/api/v4/projects/7/issues")
    def list_issues(self, request):
        query = request.query
        issues = self.latest(_STATES[query.get("state")], seconds(query.get("updated_after")))
        if query.get("order_by") != "updated_at":
            issues.sort(key=lambda issue: -issue.created)
        return self._paged(request, [*map(self._issue, issues)])

    @route(r"/api/v4/projects/7/issues/(\d+)")
    def get_issue(self, request, number):
        return self._issue(self.issues[int(number)]) if int(number) in self.issues else self.not_found()

    @route(r"/api/v4/projects/7/issues/(\d+)/notes")
    def list_notes(self, request, number):
        if not (issue := self.issues.get(int(number))):
            return self.not_found()
        notes = [{"id": 1, "body": "changed the description", "system": True, "created_at": iso(issue.created)}]
        notes += [
            {"id": c.id, "body": c.body, "system": False, "internal": c.is_private, **_written(c)}
            for c in issue.comments
        ]
        return self._paged(request, notes if request.query.get("sort") == "asc" else notes[::-1])

    def _paged(self, request, rows):
        number = int(request.query.get("page", 1))
        shown, last = self.page(rows, number, request.query.get("per_page", 20))
        link = {"Link": f'<{self.link(request, page=number + 1)}>; rel="next"'} if number < last else {}
        return Reply(shown, 200, {"X-Total": str(len(rows)), **link})

    def _issue(self, issue):
        return _written(issue) | {
            "id": 500_000 + issue.number,
            "iid": issue.number,
            "title": issue.title,
            "description": issue.body,
            "state": "closed" if issue.is_closed else "opened",
            "closed_at": iso(issue.updated) if issue.is_closed else None,
            "labels": issue.labels,
            "upvotes": issue.votes,
            "user_notes_count": len(issue.comments),
            "web_url": self.thread_url(issue.number),
        }


def _written(post):
    times = {"created_at": post.created, "updated_at": post.updated}
    return {"author": post.author and {"username": post.author}} | {
        key: iso(time).replace("Z", ".120Z") for key, time in times.items()
    }

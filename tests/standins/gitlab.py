"""GitLab's REST API, and its GraphQL for notes, for one project."""

from urllib.parse import quote

from tests.standins.project import Project, iso, seconds
from tests.standins.server import Reply, route

_STATES = {"opened": False, "closed": True, None: None}


class GitLab(Project):
    name = "acme/apps/notes"
    has_graphql = True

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
        return self._paged(request, [*(self._issue(request, issue) for issue in issues)])

    @route(r"/api/v4/projects/7/issues/(\d+)")
    def get_issue(self, request, number):
        return self._issue(request, self.issues[int(number)]) if int(number) in self.issues else self.not_found()

    @route(r"/api/v4/projects/7/issues/(\d+)/closed_by")
    def list_closing(self, request, number):
        return [{"state": "opened", "web_url": self.issues[int(number)].pull_request}]

    @route("/api/graphql", "POST")
    def graphql(self, request):
        if not self.has_graphql:
            return {"errors": [{"message": "Field 'externalAuthor' doesn't exist on type 'Note'"}]}
        variables = request.body["variables"]
        if not (issue := self.issues.get(int(variables["iid"]))):
            return {"data": {"project": {"issue": None}}}
        said = f"marked this issue as a duplicate of #{issue.duplicate_of}" if issue.duplicate_of else "changed it"
        notes = [{"id": "gid://gitlab/Note/1", "body": said, "system": True, "createdAt": iso(issue.created)}]
        notes += [
            {
                "id": f"gid://gitlab/Note/{c.id}",
                "body": c.body,
                "internal": c.is_private,
                "createdAt": iso(c.created),
                "author": c.author and {"username": c.author, "bot": c.author == "support-bot"},
                "awardEmoji": {"nodes": [{"name": "thumbsup"}] * c.votes + [{"name": "thumbsdown"}]},
            }
            for c in issue.comments
            if "Authorization" in request.headers or not c.is_private
        ]
        shown, last = self.page(notes, number := int(variables.get("after", 1)))
        page = {"nodes": shown, "pageInfo": {"hasNextPage": number < last, "endCursor": str(number + 1)}}
        return {"data": {"project": {"issue": {"notes": page}}}}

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
        return Reply(shown, 200, {"X-Total": str(len(rows) + self.overcount), **link})

    def _issue(self, request, issue):
        is_told = issue.duplicate_of and "Authorization" in request.headers
        original = f"{self.url}/api/v4/projects/7/issues/{issue.duplicate_of}" if is_told else None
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
            "project_id": 7,
            "confidential": issue.is_private,
            "milestone": issue.milestone and {"title": issue.milestone},
            "merge_requests_count": int(bool(issue.pull_request)),
            "_links": {"closed_as_duplicate_of": original},
            **issue.extra,
        }


def _written(post):
    times = {"created_at": post.created, "updated_at": post.updated}
    return {"author": post.author and {"username": post.author}} | {
        key: iso(time).replace("Z", ".120Z") for key, time in times.items()
    }

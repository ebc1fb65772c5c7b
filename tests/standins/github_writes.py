"""GitHub's labels, events, writes and App logins, for the bot."""

from collections import defaultdict

import jwt

from tests.standins import github_records as records
from tests.standins.github import REPOSITORY, GitHub
from tests.standins.project import iso
from tests.standins.server import Reply, route

ISSUE = REPOSITORY + r"/issues/(\d+)"
_LONGEST_BODY = 65_536


class WritableGitHub(GitHub):
    def __init__(self, page_size=100):
        super().__init__(page_size)
        self.step = 1
        self.login = "sifter[bot]"  # whose token it is
        self.labels, self.archived_labels = ["bug", "question", "help wanted", "enhancement"], []
        self.events = defaultdict(list)
        self.colours = defaultdict(lambda: "ededed")
        self.may_write = True
        self.app_key, self.tokens_granted, self.token_expires = None, 0, float("inf")
        self.after_write = lambda request: None  # a `Reply` that it gives is sent although the write was carried out

    @property
    def writes(self):
        return [request for request in self.requests if self.is_write(request)]

    def is_write(self, request):
        return request.method != "GET" and request.path.startswith("/repos")

    def add_label(self, number, name, actor="maintainer"):
        if name not in self.labels:
            self.labels.append(name)
        if name not in (labels := self.issues[number].labels):
            self.events[number].append(("labeled", name, actor, self.now))
            self.change(number, labels=[*labels, name])

    def remove_label(self, number, name, actor="maintainer"):
        self.events[number].append(("unlabeled", name, actor, self.now))
        self.change(number, labels=[label for label in self.issues[number].labels if label != name])

    def rename_label(self, old, new):
        """Events keep the old name."""
        self.labels[self.labels.index(old)] = new
        self.colours[new] = self.colours[old]

    def own_comments(self, number):
        return [comment.body for comment in self.issues[number].comments if comment.author == self.login]

    def refusal(self, request):
        if request.path.endswith(("/installation", "/access_tokens")):
            return None if self._is_app(request) else Reply({"message": "Bad credentials"}, 401)
        if self.now >= self.token_expires or (request.method != "GET" and "Authorization" not in request.headers):
            return Reply({"message": "Bad credentials"}, 401)
        if self.is_write(request) and not self.may_write:
            return Reply({"message": "Resource not accessible by integration"}, 403)
        if self.is_write(request) and len((request.body or {}).get("body", "")) > _LONGEST_BODY:
            return Reply({"message": "Validation Failed"}, 422)
        return super().refusal(request)

    @route("/graphql", "POST")
    def graphql(self, request):
        if "viewer" not in request.body["query"]:
            return super().graphql(request)
        return {"data": {"viewer": {"login": self.login}}}

    @route("/user")
    def get_user(self, request):
        if self.login.endswith("[bot]"):
            return Reply({"message": "Resource not accessible by integration"}, 403)
        return records.user(self, self.login)

    @route(REPOSITORY + "/installation")
    def get_installation(self, request, repository):
        return self.elsewhere(request, repository) or records.installation(self)

    @route("/app/installations/42/access_tokens", "POST")
    def grant_token(self, request):
        self.tokens_granted += 1
        self.token, self.token_expires = f"ghs_{self.tokens_granted}{'x' * 515}", self.now + 3600
        return Reply({"token": self.token, "expires_at": iso(self.token_expires)}, 201)

    @route(REPOSITORY + "/labels")
    def list_labels(self, request, repository):
        labels = [records.label(self, name) for name in self.labels]
        return self.elsewhere(request, repository) or self._paged(request, labels)

    @route(ISSUE + "/events")
    def list_events(self, request, repository, number):
        events = [records.label_event(self, *event) for event in self.events[int(number)]]
        return self.elsewhere(request, repository) or self._paged(request, events)

    @route(ISSUE + "/labels", "POST")
    def add_labels(self, request, repository, number):
        for name in request.body["labels"]:
            self.add_label(int(number), name, self.login)
        return self.after_write(request) or [records.label(self, name) for name in self.issues[int(number)].labels]

    @route(ISSUE + "/comments", "POST")
    def create_comment(self, request, repository, number):
        comment = self.comment(int(number), request.body["body"].strip(), author=self.login)
        return self.after_write(request) or Reply(records.comment(self, self.issues[int(number)], comment), 201)

    @route(REPOSITORY + r"/issues/comments/(\d+)", "PATCH")
    def update_comment(self, request, repository, comment_id):
        for issue in self.issues.values():
            for place, comment in enumerate(issue.comments):
                if comment.id == int(comment_id):
                    self.edit_comment(issue.number, place, request.body["body"].strip())
                    return self.after_write(request) or records.comment(self, issue, comment)
        return self.not_found()

    @route(REPOSITORY + r"/issues/comments/(\d+)", "DELETE")
    def delete_comment(self, request, repository, comment_id):
        for issue in self.issues.values():
            if len(kept := [c for c in issue.comments if c.id != int(comment_id)]) < len(issue.comments):
                self.change(issue.number, comments=kept)
                return Reply(b"", 204)
        return self.not_found()

    @route(ISSUE + "/reactions")
    def list_reactions(self, request, repository, number):
        return [records.reaction(self, login, *eyes) for login, eyes in self.eyes[int(number)].items()]

    @route(ISSUE + "/reactions", "POST")
    def create_reaction(self, request, repository, number):
        status = 200 if self.login in self.eyes[int(number)] else 201
        eyes = self.eyes[int(number)].setdefault(self.login, (next(self._comment_ids), self.now))
        return Reply(records.reaction(self, self.login, *eyes), status)

    @route(ISSUE + r"/reactions/(\d+)", "DELETE")
    def delete_reaction(self, request, repository, number, reaction_id):
        if self.eyes[int(number)].get(self.login, [None])[0] != int(reaction_id):
            return self.not_found()
        del self.eyes[int(number)][self.login]
        return Reply(b"", 204)

    @route(REPOSITORY + "/issues", "POST")
    def create_issue(self, request, repository):
        issue = self.open(request.body["title"], request.body["body"].strip(), author=self.login)
        return self.after_write(request) or Reply(records.issue(self, issue), 201)

    @route(ISSUE, "PATCH")
    def update_issue(self, request, repository, number):
        closing = {"is_closed": True} if request.body.get("state") == "closed" else {}
        self.change(int(number), body=request.body["body"], **closing)
        return self.after_write(request) or records.issue(self, self.issues[int(number)])

    def _paged(self, request, rows):
        number = int(request.query.get("page", 1))
        shown, last = self.page(rows, number, request.query.get("per_page", 30))
        link = {"Link": f'<{self.link(request, page=number + 1)}>; rel="next"'}
        return Reply(shown, 200, link if number < last else {})

    def _is_app(self, request):
        token = request.headers.get("Authorization", "").removeprefix("Bearer ")
        try:  # its times are checked by this server's clock
            claims = jwt.decode(token, self.app_key, ["RS256"], {"verify_exp": False, "verify_iat": False}, issuer="5")
        except jwt.InvalidTokenError:
            return False
        return claims["iat"] <= self.now < claims["exp"] <= self.now + 600

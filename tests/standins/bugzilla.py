"""Bugzilla's REST API for one product. Only an empty page ends a listing, so it never has one in the middle."""

from tests.standins.project import Comment, Project, iso, seconds
from tests.standins.server import Reply, route


class Bugzilla(Project):
    """Mozilla's branch, which takes a key in a header."""

    knows_order, needs_login, release = True, False, "20250601.1"

    @property
    def source(self):
        return f"{self.url}/buglist.cgi?product=Notes"

    @property
    def missing_source(self):
        return f"{self.url}/buglist.cgi?product=Nothing"

    def thread_url(self, number):
        return f"{self.url}/show_bug.cgi?id={number}"

    def environment(self, token):
        return {"BUGZILLA_URL": self.url, "BUGZILLA_API_KEY": token}

    def refusal(self, request):
        if (key := self.key_in(request)) not in (None, self.token):
            return _error(306, f"The API key {key} is invalid.", 400)
        if self.needs_login and not key and request.path != "/rest/version":
            return _error(410, "You must log in before using this part of Bugzilla.", 401)
        return None

    def key_in(self, request):
        return request.headers.get("X-BUGZILLA-API-KEY")

    @route("/rest/version")
    def version(self, request):
        return {"version": self.release}

    @route("/rest/product")
    def get_product(self, request):
        return {"products": [{"id": 1}] if request.query["names"] == "Notes" else []}

    @route("/rest/bug")
    def search(self, request):
        query = request.query
        bugs = self.latest(False if query.get("resolution") == "---" else None, seconds(query["last_change_time"]))
        if not (self.knows_order and query.get("order", "").startswith("changeddate DESC")):
            bugs.sort(key=lambda bug: bug.number)
        start = int(query.get("offset", 0))
        return {"bugs": [self._bug(request, bug) for bug in bugs[start : start + self.page_size]]}

    @route(r"/rest/bug/(\d+)")
    def get_bug(self, request, number):
        return self._missing([number]) or {"bugs": [self._bug(request, self.issues[int(number)])]}

    @route(r"/rest/bug/(\d+)/comment")
    def list_comments(self, request, number):
        numbers = [number, *request.lists.get("ids", [])]
        return self._missing(numbers) or {"bugs": {n: {"comments": _comments(self.issues[int(n)])} for n in numbers}}

    def _missing(self, numbers):
        return any(int(number) not in self.issues for number in numbers) and _error(101, "No such bug.", 404)

    def _bug(self, request, bug):
        fields = {
            "id": bug.number,
            "summary": bug.title,
            "product": "Notes",
            "status": "VERIFIED" if bug.is_closed else "NEW",
            "resolution": "DUPLICATE" if bug.duplicate_of else "FIXED" if bug.is_closed else "",
            "is_open": not bug.is_closed,
            "keywords": bug.labels,
            "votes": bug.votes,
            "creator": bug.author,
            "creation_time": iso(bug.created),
            "last_change_time": iso(bug.updated),
            "cf_last_resolved": None,
            "creator_detail": {"real_name": "A Real Name"},
            "groups": ["security"] * bug.is_private,
            "component": bug.component,
            "target_milestone": bug.milestone or "---",
            "dupe_of": bug.duplicate_of,
            "see_also": ["https://example.com/other"] + [bug.pull_request] * bool(bug.pull_request),
        }
        return {name: value for name, value in fields.items() if name in request.query["include_fields"].split(",")}


class StockBugzilla(Bugzilla):
    """It ignores the header, and takes a key in the URL."""

    has_https, release = True, "5.2"

    def key_in(self, request):
        return request.query.get("api_key")


def _comments(bug):
    return [
        {"count": n, "text": c.body, "creator": c.author, "creation_time": iso(c.created), "is_private": c.is_private}
        | {"tags": ["spam"] * c.is_spam, "reactions": {"+1": c.votes}}
        for n, c in enumerate([Comment(0, bug.body, bug.author, bug.created, bug.created), *bug.comments])
    ]


def _error(code, message, status):
    return Reply({"error": True, "code": code, "message": message}, status)

"""The bugs of a Bugzilla, or of some of its products and components."""

import re
from collections.abc import Callable, Iterator, Sequence

import httpx

from threadsift.core.dates import seconds_of
from threadsift.core.people import without_address
from threadsift.sources.parsing.dates import from_epoch
from threadsift.sources.parsing.fields import Record, at, count_at, records_at, text_at
from threadsift.sources.reading import Skip
from threadsift.sources.remote.access import login_from, origin_of, path_within, site_in
from threadsift.sources.remote.faults import AccessError, MissingError, TrackerError
from threadsift.sources.remote.http import Answer, Http
from threadsift.sources.remote.tracker import Fit, Page, Tracker, content_of
from threadsift.sources.trackers.bugzilla.export import bug_thread, is_closed
from threadsift.store.rows import Content, Listed, Pending
from threadsift.store.trackers import Identity

_PATH = re.compile(r"(?P<context>.*?)(?:/(?P<page>show_bug|buglist|describecomponents|enter_bug|index)\.cgi)?/?")
_FIELDS = (
    "id,summary,product,status,resolution,is_open,severity,type,keywords,votes,creator,creation_time,"
    "last_change_time,cf_last_resolved,comment_count,groups,component,target_milestone,dupe_of,see_also"
)
_PAGE = 500
_BUGS_IN_A_REQUEST = 25
_NOT_ALLOWED, _NO_SUCH_BUG, _LOGIN_FAILED = 102, (100, 101), (300, 301, 305, 306, 307, 410)


def locate(url: httpx.URL, say: Callable[[str], None]) -> Tracker | None:
    path, configured = _PATH.fullmatch(url.path), site_in("BUGZILLA_URL")
    if not path or (not path["page"] and path["context"].count("/") > 1 and path_within(url, configured) != ""):
        return None
    site, is_configured = origin_of(url) + path["context"], path_within(url, configured) is not None
    advice = f"Set BUGZILLA_URL={site} and BUGZILLA_API_KEY."
    login = login_from(["BUGZILLA_API_KEY"] if is_configured else [], advice, lambda key: {"X-BUGZILLA-API-KEY": key})
    scope = {name: sorted(filter(None, url.params.get_list(name))) for name in ("product", "component")}
    number = url.params.get("id", "") if path["page"] == "show_bug" else None
    if number is not None and not number.isdecimal():
        return None
    fit = Fit.BY_HOST if is_configured else Fit.BY_PATH if path["page"] else Fit.POSSIBLE
    return Bugzilla(_BugzillaHttp(f"{site}/rest", login, say), scope, number, fit)


class _BugzillaHttp(Http):
    def check(self, answer: Answer) -> None:
        """Bugzilla's codes say more than its statuses."""
        code = count_at(answer.data, "code") if at(answer.data, "error") else None
        if code == _NOT_ALLOWED or code in _NO_SUCH_BUG:
            raise MissingError(f"{self.host} does not show that bug{self.reason(answer)}.")
        if code in _LOGIN_FAILED:
            raise self.refusal(answer)
        super().check(answer)
        if code is not None:
            raise TrackerError(f"{self.host} answered with Bugzilla's error {code}{self.reason(answer)}.")


class Bugzilla(Tracker):
    listable_states = ("open",)
    used_parameters = ("product", "component", "id")

    def __init__(self, http: Http, scope: dict[str, list[str]], number: str | None, fit: Fit) -> None:
        label = " ".join([http.host, *scope["product"], *scope["component"]])
        super().__init__(http, (http.root, str(httpx.QueryParams(scope)).lower()), label, number, fit)
        self._scope, self._site = scope, http.root.removesuffix("/rest")

    def identify(self) -> Identity:
        if self.http.login.token and self._is_stock():
            self.http.wants_key_in_url = True
            if not self._site.startswith("https://"):
                self.http.say(
                    f"{self.http.host} takes a key only in the URL, and threadsift puts it there over HTTPS alone. "
                    "Reading without it. Use the site's https:// address."
                )
        try:
            unknown = self._unknown_products()
        except MissingError:  # a server may offer nothing but its bugs
            unknown = [] if self.page("all", None, None).items else self._scope["product"]
        if unknown:
            raise self.missing(f"product {unknown[0]}")
        return Identity(self.key_for(self.name[1]), self.label)

    def page(self, state: str, since: int | None, cursor: str | None) -> Page:
        query = self._scope | {
            "resolution": "---" if state == "open" else None,
            "last_change_time": from_epoch(since or 1),  # a search needs some term
            "order": "changeddate DESC,bug_id DESC",
            "include_fields": _FIELDS,
            "limit": _PAGE,
        }
        found = self.http.record("/bug", query | {"offset": cursor}, having="bugs")
        bugs = records_at(found, "bugs")
        # The server may lower the limit, so only an empty page is the last. Pages overlap, in case rows shift.
        following = int(cursor or 0) + len(bugs) - len(bugs) // 50
        return Page([*map(self._listed, bugs)], str(following) if bugs else None, count_at(found, "total_matches"))

    def one(self, thread_id: str) -> Listed:
        found = self.http.record(f"/bug/{thread_id}", {"include_fields": _FIELDS}, having="bugs")
        if not (bugs := records_at(found, "bugs")):
            raise self.missing(f"bug {thread_id}")
        return self._listed(bugs[0])

    def fetch(self, pending: Pending) -> Content:
        return self._content(pending, self._comments([pending]))

    def fetch_all(self, wanted: Sequence[Pending]) -> Iterator[Content | None]:
        for start in range(0, len(wanted), _BUGS_IN_A_REQUEST):
            batch = wanted[start : start + _BUGS_IN_A_REQUEST]
            try:
                found = self._comments(batch)
            except (MissingError, AccessError):  # one bug that was hidden meanwhile fails them all
                found = {}
            for pending in batch:
                yield from [self._content(pending, found)] if pending.id in found else super().fetch_all([pending])

    def _is_stock(self) -> bool:
        """Versions up to 5.2 ignore the key's header. Those that know it are numbered by date, or higher."""
        try:
            version = text_at(self.http.get("/version").data, "version")
        except (MissingError, AccessError):
            return True
        return not version or bool(re.match(r"4\.|5\.[012]\b", version))

    def _unknown_products(self) -> list[str]:
        """The products that do not exist. A search for one just finds nothing."""
        if not self._scope["product"]:
            self.http.record("/version", having="version")
        return [
            product
            for product in self._scope["product"]
            if not self.http.record("/product", {"names": product, "include_fields": "id"}, having="products")[
                "products"
            ]
        ]

    def _comments(self, batch: Sequence[Pending]) -> Record:
        others = {"ids": [pending.id for pending in batch[1:]]}
        return dict(self.http.record(f"/bug/{batch[0].id}/comment", others, having="bugs")["bugs"] or {})

    def _content(self, pending: Pending, found: Record) -> Content:
        tally = self.tally()
        thread = bug_thread(dict(pending.details), tally, records_at(found, pending.id, "comments"), self._site)
        return content_of(thread, tally)

    def _listed(self, bug: Record) -> Listed:
        tally = self.tally()
        is_withheld = bug.get("groups") and tally.withholds(Skip.PRIVATE_THREAD)
        return Listed(
            id=text_at(bug, "id") or "",
            updated=seconds_of(text_at(bug, "last_change_time")),
            is_closed=is_closed(bug),
            stamp=" ".join(str(bug.get(key)) for key in ("last_change_time", "comment_count", "status", "groups")),
            content=content_of(None, tally),
            pending=None if is_withheld else bug | {"creator": without_address(text_at(bug, "creator") or "")},
            votes=count_at(bug, "votes"),
        )

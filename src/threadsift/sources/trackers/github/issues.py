"""A repository's issues, by REST, which needs no token for a public one."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import islice

import httpx

from threadsift.core.dates import seconds_of
from threadsift.core.errors import SourceError
from threadsift.sources.parsing.dates import from_epoch
from threadsift.sources.parsing.fields import Record, at, count_at, issue_address, text_at
from threadsift.sources.reading import Tally
from threadsift.sources.remote.faults import MissingError, QuotaError, TrackerError, UnreachableError
from threadsift.sources.remote.http import Answer
from threadsift.sources.remote.tracker import CommentPage, Fit, Page, TrackerWithFeed, content_of
from threadsift.sources.trackers.github import queries, rest
from threadsift.sources.trackers.github.client import GitHub
from threadsift.sources.trackers.github.graphql import links_of
from threadsift.store.rows import Comment, Content, Listed, Pending
from threadsift.store.trackers import Identity

_PAGE = 100
_LARGEST_TEAM = 500  # in a large organisation, every member can be assigned
_USUAL_COMMENTS = 5  # on an issue or a pull request


class Issues(TrackerWithFeed):
    http: GitHub
    marks_private = False
    why_unlisted = "GitHub also counts those of accounts that it has hidden."

    def __init__(self, client: GitHub, repository: str, number: str | None, fit: Fit) -> None:
        super().__init__(client, (f"{client.root} {repository.lower()}", "issues"), repository, number, fit)
        self._highest_number = 0
        self._open_count: int | None = None

    def identify(self) -> Identity:
        try:
            found = self.http.record(f"/repos/{self.label}", having="full_name")
        except MissingError:
            raise self.missing(f"repository {self.label}") from None
        self.label = str(found["full_name"])
        self.name = f"{self.http.root} {self.label.lower()}", "issues"
        self._open_count = count_at(found, "open_issues_count")  # with pull requests, like the listing
        if found.get("has_discussions"):
            self.remark = f"{self.label} has discussions too. To read them, add the source {self.label}/discussions"
        if found.get("has_issues") is False:
            other = f" For its discussions, read {self.label}/discussions" if self.remark else ""
            raise SourceError(f"{self.label} has its issues turned off.{other}")
        key = f"{self.http.root} {found.get('id') or self.label} issues"
        return Identity(key, self.label, text_at(found, "html_url"), self.label)

    def page(self, state: str, since: int | None, cursor: str | None) -> Page:
        query = {"state": state, "sort": "updated", "direction": "desc", "per_page": _PAGE}
        if cursor:
            answer = self.http.get(cursor)
        else:
            answer = self.http.get(f"/repos/{self.label}/issues", query | {"since": since and from_epoch(since)})
        issues = self.http.records(answer)
        self._highest_number = max([self._highest_number, *(count_at(issue, "number") or 0 for issue in issues)])
        team = {name for issue in issues for name in rest.team_in(issue)}
        return Page([_listed(issue) for issue in issues], answer.link("next"), team=team)

    def total(self, state: str) -> int | None:
        return self._open_count if state != "closed" else None

    def team(self) -> Collection[str]:
        """Those who can be assigned an issue. Unlike an organisation's members, any reader may list them."""
        people = islice(self.http.listing(f"/repos/{self.label}/assignees", {"per_page": _PAGE}), _LARGEST_TEAM)
        try:
            return [login for person in people if (login := text_at(person, "login"))]
        except (QuotaError, UnreachableError):
            raise
        except TrackerError:
            return ()

    def links(self, thread_ids: Sequence[str]) -> Iterator[dict[str, dict[str, str]]]:
        """Only GraphQL has them, which takes a token. An older server lacks them, and a token may not see all."""
        owner, _, name = self.label.partition("/")
        for start in range(0, len(thread_ids) if self.http.login.token else 0, _PAGE):
            batch = thread_ids[start : start + _PAGE]
            try:
                found = self.http.query(queries.links(batch), in_part=True, owner=owner, name=name)
            except (QuotaError, UnreachableError):
                raise
            except TrackerError:
                yield {number: {} for number in thread_ids[start:]}
                return
            yield {number: links_of(at(found, "repository", f"i{number}"), self.label) for number in batch}

    def one(self, thread_id: str) -> Listed:
        issue = self.http.record(f"/repos/{self.label}/issues/{thread_id}", having="number")
        address = issue_address(text_at(issue, "html_url"))
        is_transferred = address and address["project"].lower() != self.label.lower()
        return replace(_listed(issue), id="") if is_transferred else _listed(issue)

    def fetch(self, pending: Pending) -> Content:
        assert pending.thread
        records = self.http.listing(f"/repos/{self.label}/issues/{pending.id}/comments", {"per_page": _PAGE})
        return Content(pending.thread, comments=[_numbered(pending.id, record) for record in records])

    def feed(self, since: int) -> Iterator[CommentPage]:
        """Starts afresh from a later time for each page: deep pages fail, and an edit would shift the rows."""
        path, query = f"/repos/{self.label}/issues/comments", {"sort": "updated", "direction": "asc", "per_page": _PAGE}
        answer, followed = self.http.get(path, query | {"since": from_epoch(since)}), set[str]()
        while True:
            records = self.http.records(answer)
            latest = max([since, *(seconds_of(text_at(record, "updated_at")) or 0 for record in records)])
            comments = [comment for record in records if (comment := _comment(record))]
            if not (link := answer.link("next")):
                yield CommentPage(comments, latest, 0)
                return
            restart = max(since, latest - 1)  # more comments may share that second
            yield CommentPage(comments, restart, self._pages_left(answer))
            if restart > since:
                answer = self.http.get(path, query | {"since": from_epoch(since := restart)})
                followed.clear()
            else:
                self.http.visit(link, followed)
                answer = self.http.get(link)

    def _pages_left(self, answer: Answer) -> int:
        last = count_at(httpx.URL(answer.link("last") or "").params.get("page"))
        current = count_at(answer.response.url.params.get("page")) or 1
        return max(1, last - current if last else self._highest_number * _USUAL_COMMENTS // _PAGE)


def _listed(issue: Record) -> Listed:
    tally, count = Tally(), count_at(issue, "comments")
    thread = rest.issue_thread(issue, tally, comments=[])
    return Listed(
        id=text_at(issue, "number") or "",
        updated=seconds_of(text_at(issue, "updated_at")),
        is_closed=issue.get("state") == "closed",
        stamp=f"{issue.get('updated_at')} {count}",
        content=content_of(thread, tally),
        pending={} if thread and count != 0 else None,
        comment_count=count,
    )


def _comment(record: Record) -> Comment | None:
    page = issue_address(text_at(record, "html_url"))
    number = (text_at(record, "issue_url") or "").rpartition("/")[2]
    if not number or (page and page["kind"] == "pull"):
        return None
    return _numbered(number, record)


def _numbered(thread_id: str, record: Record) -> Comment:
    return Comment(thread_id, count_at(record, "id") or 0, None if rest.is_spam(record) else rest.post(record))

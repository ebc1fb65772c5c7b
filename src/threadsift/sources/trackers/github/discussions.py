"""A repository's discussions, which only GraphQL gives, and only for a token."""

from collections.abc import Callable
from typing import Any

from threadsift.core.dates import seconds_of
from threadsift.core.errors import SourceError
from threadsift.sources.parsing.fields import Record, at, count_at, records_at, text_at
from threadsift.sources.reading import Tally
from threadsift.sources.remote.faults import AccessError, MissingError
from threadsift.sources.remote.tracker import Fit, Page, Tracker, content_of
from threadsift.sources.trackers.github import queries
from threadsift.sources.trackers.github.client import GitHub
from threadsift.sources.trackers.github.graphql import node_thread
from threadsift.store.rows import Content, Listed, Pending
from threadsift.store.trackers import Identity


class Discussions(Tracker):
    http: GitHub
    marks_private = False

    def __init__(self, client: GitHub, repository: str, category: str | None, number: str | None, fit: Fit) -> None:
        self._category, self._category_id = category, None
        super().__init__(client, ("", ""), "", number, fit)
        self._take_name(repository)

    def identify(self) -> Identity:
        if not self.http.login.token:
            raise AccessError(f"GitHub shows discussions only for a token. {self.http.login.advice}")
        try:
            found = self._query(queries.REPOSITORY, category=self._category or "", hasCategory=bool(self._category))
        except MissingError:
            raise self.missing(self.label) from None
        self._take_name(text_at(found, "nameWithOwner") or self._repository)
        self._category_id = at(found, "discussionCategory", "id")
        if found.get("hasDiscussionsEnabled") is False:
            raise SourceError(f"{self._repository} has its discussions turned off.")
        if self._category and not self._category_id:
            raise self.missing(self.label)
        key = f"{self.http.root} {found.get('id')} discussions {self._category_id or ''}"
        return Identity(key, self.label, text_at(found, "url"), self._repository)

    def page(self, state: str, since: int | None, cursor: str | None) -> Page:
        states = ["OPEN", "CLOSED"] if state == "all" else [state.upper()]
        sizes = {"first": 25, "comments": 20, "replies": 10}
        found = self._query(queries.DISCUSSIONS, sizes, category=self._category_id, states=states, after=cursor)
        listed = at(found, "discussions")
        return Page([*map(_listed, records_at(listed, "nodes"))], _cursor(listed), count_at(listed, "totalCount"))

    def one(self, thread_id: str) -> Listed:
        def discussion(after: str | None = None) -> Record:
            sizes = {"comments": 100, "replies": 10}
            found = self._query(queries.DISCUSSION, sizes, number=int(thread_id), after=after)
            if not (node := found.get("discussion")):
                raise self.missing(f"discussion {thread_id}")
            return dict(node)

        node = discussion()
        comments = self._all(node.get("comments"), lambda after: discussion(after).get("comments"))
        return _listed(node | {"comments": {"nodes": [*map(self._with_replies, comments)]}})

    def fetch(self, pending: Pending) -> Content:
        return self.one(pending.id).content

    def _with_replies(self, comment: Record) -> Record:
        def more(after: str) -> Any:
            found = self.http.query(queries.REPLIES, {"replies": 100}, id=comment.get("id"), after=after)
            return at(found, "node", "replies")

        return comment | {"replies": {"nodes": self._all(comment.get("replies"), more)}}

    def _all(self, connection: Any, more: Callable[[str], Any]) -> list[Record]:
        nodes, followed = records_at(connection, "nodes"), set[str]()
        while cursor := _cursor(connection):
            self.http.visit(cursor, followed)
            nodes += records_at(connection := more(cursor), "nodes")
        return nodes

    def _query(self, query: str, sizes: dict[str, int] | None = None, **variables: Any) -> Record:
        owner, name = self._repository.split("/")
        if not (found := self.http.query(query, sizes, owner=owner, name=name, **variables).get("repository")):
            raise self.missing(self.label)
        return dict(found)

    def _take_name(self, repository: str) -> None:
        self._repository = repository
        self.label = f"{repository}/discussions" + (f"/categories/{self._category}" if self._category else "")
        self.name = f"{self.http.root} {repository.lower()}/discussions", self._category or ""


def _cursor(connection: Any) -> str | None:
    return text_at(connection, "pageInfo", "endCursor") if at(connection, "pageInfo", "hasNextPage") else None


def _listed(node: Record) -> Listed:
    comments = records_at(node, "comments", "nodes")
    is_cut = _cursor(node.get("comments")) or any(_cursor(comment.get("replies")) for comment in comments)
    tally = Tally()
    return Listed(
        id=text_at(node, "number") or "",
        updated=seconds_of(text_at(node, "updatedAt")),
        is_closed=bool(node.get("closed")),
        stamp=str(node.get("updatedAt")),
        content=content_of(node_thread(node, tally), tally),
        pending={} if is_cut else None,
    )

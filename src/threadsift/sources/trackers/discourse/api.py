"""The topics of a Discourse forum, or of one of its categories or tags."""

import json
import math
import os
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from urllib.parse import quote

import httpx

from threadsift.core.dates import seconds_of
from threadsift.sources.parsing.fields import Record, at, count_at, date_at, records_at, text_at
from threadsift.sources.reading import Skip
from threadsift.sources.remote.access import login_from, origin_of, path_within, site_in
from threadsift.sources.remote.faults import AccessError, MissingError
from threadsift.sources.remote.http import Answer, Http
from threadsift.sources.remote.tracker import Fit, Page, Tracker, content_of
from threadsift.sources.trackers.discourse import export
from threadsift.sources.trackers.discourse.forum import Forum, TopicList
from threadsift.store.rows import Content, Listed, Pending
from threadsift.store.trackers import Identity

_PATH = re.compile(
    r"(?P<context>(?:/[^/]+)??)(?P<known>"
    r"/t/(?:(?!\d+(?:/|$))[^/]+/)?(?P<topic>\d+)(?:/\d+|/last)?"
    r"|(?P<scope>/c(?:/[^/]+?){1,3}?|/tag/[^/]+?(?:/\d+)?)(?:/l/\w+)?"
    r"|/latest|/top|/categories)?(?:\.json)?/?"
)
_POSTS_IN_A_REQUEST = 20
_STAMP_KEYS = ("bumped_at", "posts_count", "title", "closed", "archived", "category_id", "tags")


def locate(url: httpx.URL, say: Callable[[str], None]) -> Tracker | None:
    if not (path := _PATH.fullmatch(url.path)):
        return None
    site, is_configured = origin_of(url) + path["context"], path_within(url, site_in("DISCOURSE_URL")) is not None
    advice = f"Set DISCOURSE_URL={site}, DISCOURSE_API_KEY and DISCOURSE_API_USERNAME."
    login = login_from(["DISCOURSE_API_KEY"] if is_configured else [], advice, _authorization)
    fit = Fit.BY_HOST if is_configured else Fit.BY_PATH if path["known"] else Fit.POSSIBLE
    return Discourse(_DiscourseHttp(site, login, say), path["scope"] or "", path["topic"], fit)


def _authorization(key: str) -> dict[str, str]:
    """A key for one user needs no name."""
    user = quote(os.environ.get("DISCOURSE_API_USERNAME", "").strip())
    return {"Api-Key": key} | ({"Api-Username": user} if user else {})


class _DiscourseHttp(Http):
    def limit_wait(self, answer: Answer, waits: int) -> float | None:
        wait = super().limit_wait(answer, waits)
        return wait and (count_at(answer.data, "extras", "wait_seconds") or wait)


class Discourse(Tracker):
    listable_states = ()
    closes_quietly = True
    why_unlisted = "Topics with a muted tag are listed only for a key, and the counts may be a day old."

    def __init__(self, http: Http, scope: str, topic: str | None, fit: Fit) -> None:
        super().__init__(http, (f"{http.root} discourse", scope), http.host + scope, topic, fit)
        # The documented address gives a category's own default view, which may be only its top topics.
        self._paths = [f"{quote(scope)}/l/latest.json", f"{quote(scope)}.json"] if scope else ["/latest.json"]
        self._path = self._paths[0]
        self._first_page: Record | None = None
        self._forum = Forum(http, scope)

    def identify(self) -> Identity:
        for path in self._paths:
            self._path = path
            with suppress(MissingError):
                self._first_page = self._list(self._path, 0)
                return Identity(self.key_for("discourse", self.name[1]), self.label)
        raise self.missing(f"Discourse topics at {self.name[1] or '/'}")

    def page(self, state: str, since: int | None, cursor: str | None) -> Page:
        """Of several lists as if they were one: the one that has got least far goes on.

        The cursor has each unfinished list's next page, and the time that it has reached.
        """
        places: dict[str, tuple[int, float]] = json.loads(cursor or "{}") or dict.fromkeys(self._lists, (0, math.inf))
        items: dict[str, Listed] = {}
        for path in [max(places, key=lambda path: places[path][1])] if cursor else list(places):
            number, reached = places.pop(path)
            found = self._list(path, number) if path in self._lists else {}
            rows = [(topic, self._listed(topic)) for topic in records_at(found, "topic_list", "topics")]
            items |= {item.id: item for topic, item in rows if self._lists[path].holds(topic)}
            if at(found, "topic_list", "more_topics_url"):
                places[path] = number + 1, [reached, *Page([item for _, item in rows], None).times][-1]
        listed = list(items.values())
        if len(self._lists) > 1:  # what lies below an unfinished list's end says nothing of how far all have got
            frontier = max((reached for _, reached in places.values()), default=0)
            listed = [replace(i, is_pinned=i.is_pinned or (i.updated or 0) < frontier) for i in listed]
            listed.sort(key=lambda item: -(item.updated or 0))
        return Page(listed, json.dumps(places) if places else None)

    def total(self, state: str) -> int | None:
        return self._forum.total()

    def one(self, thread_id: str) -> Listed:
        topic = self.http.record(f"/t/{thread_id}.json", having="post_stream")
        return replace(self._listed(topic), content=self._content(topic), pending=None)

    def fetch(self, pending: Pending) -> Content:
        try:
            topic = self.http.record(f"/t/{pending.id}.json", having="post_stream")
        except AccessError:
            self._first_page = None
            self._list(self._path, 0)  # fails too if the key is at fault
            raise self.missing(f"topic {pending.id}") from None
        return self._content(topic | dict(pending.details))

    @cached_property
    def _lists(self) -> dict[str, TopicList]:
        return {each.path: each for each in (TopicList(self._path), *self._forum.muted_lists())}

    def _list(self, path: str, page: int) -> Record:
        if self._first_page and (path, page) == (self._path, 0):
            found, self._first_page = self._first_page, None
            return found
        return self.http.record(path, {"order": "activity", "page": page or None}, having="topic_list")

    def _listed(self, topic: Record) -> Listed:
        tally, votes = self.tally(), export.votes(topic)
        is_withheld = export.is_private(self._categorized(topic)) and tally.withholds(Skip.PRIVATE_THREAD)
        votes = count_at(topic, "op_like_count") if votes is None else votes
        return Listed(
            id=text_at(topic, "id") or "",
            updated=seconds_of(_activity(topic)),
            is_closed=export.is_closed(topic),
            stamp=ascii([*map(topic.get, _STAMP_KEYS), is_withheld, votes is None and topic.get("like_count")]),
            content=content_of(None, tally),
            pending=None if is_withheld else {"bumped_at": topic.get("bumped_at")},
            votes=votes,
            is_pinned=bool(topic.get("pinned") or topic.get("pinned_globally")),
        )

    def _categorized(self, topic: Record) -> Record:
        if (category := self._forum.category_of(topic)) is None and topic.get("category_id") and self.http.login.token:
            category = {"read_restricted": True}  # for all we know
        return topic | {"category": category}

    def _content(self, topic: Record) -> Content:
        posts = {post.get("id"): post for post in records_at(topic, "post_stream", "posts")}
        lacking = [number for number in at(topic, "post_stream", "stream") or [] if number not in posts]
        for start in range(0, len(lacking), _POSTS_IN_A_REQUEST):
            query = {"post_ids[]": lacking[start : start + _POSTS_IN_A_REQUEST]}
            found = self.http.record(f"/t/{topic.get('id')}/posts.json", query, having="post_stream")
            posts |= {post.get("id"): post for post in records_at(found, "post_stream", "posts")}
        tally = self.tally()
        thread = export.topic_thread(self._categorized(topic), tally, posts.values(), self.http.root)
        return content_of(thread and replace(thread, updated_at=_activity(topic)), tally)


def _activity(topic: Record) -> str | None:
    return date_at(topic, "bumped_at") or date_at(topic, "last_posted_at") or date_at(topic, "created_at")

"""The topics of a Discourse forum, or of one of its categories or tags."""

import os
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from urllib.parse import quote

import httpx

from threadsift.core.dates import seconds_of
from threadsift.sources.parsing.fields import Record, at, count_at, date_at, records_at, text_at
from threadsift.sources.reading import Tally
from threadsift.sources.remote.access import login_from, origin_of, path_within, site_in
from threadsift.sources.remote.faults import AccessError, MissingError
from threadsift.sources.remote.http import Answer, Http
from threadsift.sources.remote.tracker import Fit, Page, Tracker, content_of
from threadsift.sources.trackers.discourse.export import topic_thread
from threadsift.store.rows import Content, Listed, Pending
from threadsift.store.trackers import Identity

_PATH = re.compile(
    r"(?P<context>(?:/[^/]+)??)(?P<known>"
    r"/t/(?:(?!\d+(?:/|$))[^/]+/)?(?P<topic>\d+)(?:/\d+|/last)?"
    r"|(?P<scope>/c(?:/[^/]+?){1,3}?|/tag/[^/]+?(?:/\d+)?)(?:/l/\w+)?"
    r"|/latest|/top|/categories)?(?:\.json)?/?"
)
_POSTS_IN_A_REQUEST = 20
_STAMP_KEYS = ("bumped_at", "posts_count", "title", "closed", "archived", "has_accepted_answer", "like_count")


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

    def __init__(self, http: Http, scope: str, topic: str | None, fit: Fit) -> None:
        super().__init__(http, (f"{http.root} discourse", scope), http.host + scope, topic, fit)
        # The documented address gives a category's own default view, which may be only its top topics.
        self._paths = [f"{quote(scope)}/l/latest.json", f"{quote(scope)}.json"] if scope else ["/latest.json"]
        self._path = self._paths[0]
        self._first_page: Record | None = None

    def identify(self) -> Identity:
        for path in self._paths:
            self._path = path
            with suppress(MissingError):
                self._first_page = self._list(None)
                return Identity(self.key_for("discourse", self.name[1]), self.label)
        raise self.missing(f"Discourse topics at {self.name[1] or '/'}")

    def page(self, state: str, since: int | None, cursor: str | None) -> Page:
        found = self._first_page if self._first_page and not cursor else self._list(cursor)
        self._first_page = None
        topics = records_at(found, "topic_list", "topics")
        following = str(int(cursor or 0) + 1) if at(found, "topic_list", "more_topics_url") else None
        return Page([*map(_listed, topics)], following)

    def one(self, thread_id: str) -> Listed:
        topic = self.http.record(f"/t/{thread_id}.json", having="post_stream")
        return replace(_listed(topic), content=self._content(topic), pending=None)

    def fetch(self, pending: Pending) -> Content:
        try:
            topic = self.http.record(f"/t/{pending.id}.json", having="post_stream")
        except AccessError:
            self._list(None)  # fails too if the key is at fault
            raise self.missing(f"topic {pending.id}") from None
        return self._content(topic | dict(pending.details))

    def _list(self, page: str | None) -> Record:
        return self.http.record(self._path, {"order": "activity", "page": page}, having="topic_list")

    def _content(self, topic: Record) -> Content:
        posts = {post.get("id"): post for post in records_at(topic, "post_stream", "posts")}
        lacking = [number for number in at(topic, "post_stream", "stream") or [] if number not in posts]
        for start in range(0, len(lacking), _POSTS_IN_A_REQUEST):
            query = {"post_ids[]": lacking[start : start + _POSTS_IN_A_REQUEST]}
            found = self.http.record(f"/t/{topic.get('id')}/posts.json", query, having="post_stream")
            posts |= {post.get("id"): post for post in records_at(found, "post_stream", "posts")}
        tally = Tally()
        thread = topic_thread(topic, tally, posts.values(), self.http.root)
        return content_of(thread and replace(thread, updated_at=_activity(topic)), tally)


def _activity(topic: Record) -> str | None:
    return date_at(topic, "bumped_at") or date_at(topic, "last_posted_at") or date_at(topic, "created_at")


def _listed(topic: Record) -> Listed:
    thread = topic_thread(topic, Tally(), posts=[])
    return Listed(
        id=text_at(topic, "id") or "",
        updated=seconds_of(_activity(topic)),
        is_closed=thread.is_closed if thread else None,
        stamp=ascii([topic.get(key) for key in (*_STAMP_KEYS, "vote_count")]),
        content=Content(None),
        pending={"bumped_at": topic.get("bumped_at")},
        is_pinned=bool(topic.get("pinned") or topic.get("pinned_globally")),
    )

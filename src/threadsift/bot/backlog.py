"""The digest of a repository's open issues. Similar requests and demand are read from it."""

from collections.abc import Iterator
from dataclasses import replace

from threadsift.bot import markers
from threadsift.bot.policy import Issue
from threadsift.bot.repository import Repository
from threadsift.bot.settings import Settings
from threadsift.digest import Digest, Entry, Origin, Request, make_digest
from threadsift.model.analyzer import Analyzer
from threadsift.sources import Watcher
from threadsift.sources.live.completing import complete_threads
from threadsift.sources.live.listing import Listing
from threadsift.sources.selection import seconds_of
from threadsift.store import open_store
from threadsift.store.analyses import analyze_with_store
from threadsift.store.mirror import Mirror
from threadsift.store.rows import Window
from threadsift.store.trackers import register
from threadsift.store.view import View
from threadsift.threads import Thread

_RECOUNT_SECONDS = 3600


class Backlog:
    """Made on first use, and again when it is asked about an issue that has changed."""

    def __init__(self, repository: Repository, settings: Settings, analyzer: Analyzer) -> None:
        self._repository, self._settings, self._analyzer = repository, settings, analyzer
        self._digest: Digest | None = None
        self._entries: dict[str, Entry] = {}
        self._requests: dict[str, Request] = {}
        # A sync misses new reactions and deletions, which change no issue's date. A listing of all shows them.
        self._listed: dict[str, Issue] = {}
        self._listed_at = 0

    def digest(self) -> Digest:
        return self._digest if self._digest and not self._is_old() else self._rebuild()

    def find(self, issue: Issue, *, with_demand: bool = False) -> tuple[Entry | None, Request | None]:
        """The issue's entry, and the request that it leads or is a member of."""
        self._listed[issue.thread.id] = issue
        if self._is_old() or not _is_current(self._entries.get(issue.thread.id), issue, with_demand):
            self._rebuild(issue)
        return self._entries.get(issue.thread.id), self._requests.get(issue.thread.id)

    def demands(self) -> Iterator[tuple[Issue, Request]]:
        """Each open issue that is a request, with reactions that are at most an hour old."""
        self.digest()
        return ((self._listed[key], request) for key, request in self._requests.items() if key in self._listed)

    def is_digest_issue(self, thread: Thread) -> bool:
        is_marked = (thread.body or "").startswith(markers.DIGEST)
        return is_marked and bool(thread.is_bot or thread.author == self._repository.own_login)

    def _is_old(self) -> bool:
        return self._repository.client.now() - self._listed_at >= _RECOUNT_SECONDS

    def _rebuild(self, wanted: Issue | None = None) -> Digest:
        if self._is_old():
            started = self._repository.client.now()
            self._listed = {issue.thread.id: issue for issue in self._repository.issues()}
            self._listed_at = started
        synced = {thread.id: thread for thread in self._synced()}
        if wanted:  # listings can be minutes behind a webhook
            self._listed[wanted.thread.id] = wanted
            synced.setdefault(wanted.thread.id, wanted.thread)
        threads = [current for thread in synced.values() if (current := self._current(thread))]
        analyses = analyze_with_store(self._analyzer, threads, keep_analyzed=False)
        self._digest = digest = make_digest(analyses, self._analyzer.analyze, self._settings.maintainers)
        self._entries = {entry.thread.id: entry for entry in digest.entries}
        self._requests = {
            member.entry.thread.id: request
            for request in (*digest.requests, *digest.buried, *digest.team)
            for member in request.members
            if member.origin is not Origin.COMMENT
        }
        return digest

    def _current(self, thread: Thread) -> Thread | None:
        listed = self._listed.get(thread.id)
        is_gone = not listed and (seconds_of(thread.updated_at) or 0) < self._listed_at
        if is_gone or self.is_digest_issue(thread):
            return None
        if listed and (listed.thread.updated_at or "") >= (thread.updated_at or ""):
            thread = replace(listed.thread, comments=thread.comments)
        # Under a person's token, nothing else shows that the bot's comment is not one more voice.
        comments = (
            replace(c, is_bot=True) if (c.body or "").startswith(markers.COMMENT) else c for c in thread.comments
        )
        return replace(thread, comments=tuple(comments))

    def _synced(self) -> list[Thread]:
        tracker, watcher = self._repository.tracker, Watcher()
        identity = tracker.identify()
        with open_store() as store, store.lock(identity.key):
            number = register(store, identity, [tracker.name])
            mirror, view = Mirror(store, number), View(store, number, Window(False, None, None))
            listing = Listing(tracker, mirror, view, watcher)
            listing.update("open")
            complete_threads(tracker, mirror, view, watcher, listing.settled)
            mirror.note(synced_at=tracker.http.now())
            return list(view.threads())


def demand(request: Request) -> int:
    """What the digest ranks by: the people who ask, and their supporting reactions."""
    return request.demand.people + (request.demand.reactions or 0)


def _is_current(entry: Entry | None, issue: Issue, with_demand: bool) -> bool:
    if not entry or (entry.thread.title, entry.thread.body) != (issue.thread.title, issue.thread.body):
        return False
    support = entry.thread.reactions, len(entry.thread.comments)
    return not with_demand or support == (issue.thread.reactions, issue.comment_count)

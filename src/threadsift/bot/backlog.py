"""The digest of all of a repository's open issues, for the digest issue and for the sweep of demand."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from threadsift import api
from threadsift.bot.neighbours import Found, requests_by_thread
from threadsift.bot.open_issues import OpenIssues, with_own_comment_marked
from threadsift.bot.policy import Issue
from threadsift.bot.repository import Repository
from threadsift.bot.settings import Settings
from threadsift.core.dates import seconds_of
from threadsift.core.threads import Thread
from threadsift.digest import Digest, Request
from threadsift.model.analyzer import Analyzer
from threadsift.sources.sync.reader import sync_tracker
from threadsift.sources.syncing import Sync
from threadsift.store import open_store
from threadsift.store.rows import Window
from threadsift.store.trackers import register
from threadsift.store.view import View

_OPEN = Window(is_closed=False, since=None, limit=None)


class Backlog:
    def __init__(self, repository: Repository, issues: OpenIssues, settings: Settings, analyzer: Analyzer) -> None:
        self._repository, self._issues, self._settings, self._analyzer = repository, issues, settings, analyzer
        self._found: dict[str, Found] = {}
        self._grounds: object = None

    def digest(self) -> Digest:
        # Votes and deletions are an hour old at most in the bot's own listing, and a day in the store.
        synced = {thread.id: thread for thread in self._synced()}
        threads = (
            with_own_comment_marked(_completed(issue.thread, synced.get(key)))
            for key, issue in sorted(self._issues.current().items(), key=lambda item: -item[1].number)
        )
        return self._digest(threads)

    def closed_since(self, seconds: int) -> Digest:
        """Of the requests that were closed since then."""
        listed = (
            issue for issue in self._repository.issues(state="closed", since=seconds) if not issue.is_pull_request
        )
        closed = [issue.thread for issue in listed if (seconds_of(issue.thread.closed_at) or 0) >= seconds]
        judged = map(self._settings.marks().obeyed, self._analyzer.analyze(closed))
        threads = [
            with_own_comment_marked(replace(thread, comments=tuple(self._repository.comments(int(thread.id)).values())))
            for thread, analysis in zip(closed, judged, strict=True)
            if analysis.is_requirement
        ]
        return self._digest(threads)

    def demands(self) -> Iterator[tuple[Issue, Request]]:
        """Each open issue that is a request. A new count of the reactions, or a new mark, makes the digest again."""
        issues = self._issues.current()
        if self._grounds != (grounds := (self._issues.counted_at, self._settings.marks())):
            self._found, self._grounds = requests_by_thread(self.digest()), grounds
        return ((issues[key], found.request) for key, found in self._found.items() if key in issues)

    def recall(self, issue: Issue) -> Found | None:
        """As `demands` last had it, unless it has been edited since."""
        found = self._found.get(issue.thread.id)
        return found if found and (found.entry.thread.title, found.entry.thread.body) == issue.wording else None

    def _digest(self, threads: Iterable[Thread]) -> Digest:
        digest = api.digest_of(threads, self._analyzer, self._settings.maintainers, self._settings.marks())
        return replace(digest, unmatched=())  # most would be marks on issues that have been closed

    def _synced(self) -> list[Thread]:
        tracker = self._repository.tracker
        identity = tracker.identify()
        with open_store() as store:
            sync_tracker(tracker, identity, store, "open", _OPEN, Sync())
            return list(View(store, register(store, identity, [tracker.name]), _OPEN).threads())


def _completed(listed: Thread, synced: Thread | None) -> Thread:
    """With what only a sync learns."""
    learned = "comments", "author_association", "pull_request"
    return replace(listed, **{name: getattr(synced, name) for name in learned}) if synced else listed


def demand(request: Request) -> int:
    """What the digest ranks by: the people who ask, and their supporting reactions."""
    return request.demand.people + (request.demand.reactions or 0)

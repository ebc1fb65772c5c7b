"""All that the bot reads from one repository on GitHub, and all that it writes there."""

from collections.abc import Collection, Iterator
from difflib import get_close_matches
from functools import cached_property
from typing import NamedTuple

from threadsift.bot import markers
from threadsift.bot.login import login_of
from threadsift.bot.pace import Pace
from threadsift.bot.policy import Issue, LabelEvent
from threadsift.core.dates import seconds_of
from threadsift.core.errors import ThreadsiftError
from threadsift.core.threads import Post, Thread
from threadsift.core.tracker_labels import KindMap
from threadsift.sources.parsing.dates import from_epoch
from threadsift.sources.parsing.fields import Record, count_at, text_at
from threadsift.sources.reading import Tally
from threadsift.sources.remote.faults import AccessError, MissingError
from threadsift.sources.remote.http import Answer
from threadsift.sources.remote.tracker import Fit
from threadsift.sources.trackers.github import rest
from threadsift.sources.trackers.github.client import GitHub
from threadsift.sources.trackers.github.issues import Issues

_PAGES = {"per_page": 100}


class Eyes(NamedTuple):
    """The reaction."""

    id: int
    at: int


class Repository:
    def __init__(self, client: GitHub, name: str, pace: Pace) -> None:
        self.client, self._pace = client, pace
        self.tracker = Issues(client, name, None, Fit.BY_HOST)

    @property
    def name(self) -> str:
        """The current one, as of the last `tracker.identify`."""
        return self.tracker.label

    @cached_property
    def own_login(self) -> str | None:
        return login_of(self.client)

    def is_digest_issue(self, thread: Thread) -> bool:
        is_marked = (thread.body or "").startswith(markers.DIGEST)
        return is_marked and bool(thread.is_bot or thread.author == self.own_login)

    def issues(self, *, state: str = "open", since: int | None = None, creator: str | None = None) -> Iterator[Issue]:
        """The one changed last comes first."""
        query = {"state": state, "sort": "updated", "since": since and from_epoch(since), "creator": creator}
        return iter({issue.number: issue for issue in map(_issue, self._listing("issues", query))}.values())

    def issue(self, number: int) -> Issue | None:
        """None if it was deleted, or moved to another repository."""
        try:
            issue = _issue(self.client.record(f"/repos/{self.name}/issues/{number}", having="number"))
        except MissingError:
            issue = None
        if not (issue and self._holds(issue)):
            self.tracker.identify()  # raises if the whole repository is out of reach, and learns of a new name
        return issue if issue and issue.number == number and self._holds(issue) else None

    def label_events(self, number: int) -> list[LabelEvent]:
        return [
            LabelEvent(
                name,
                text_at(event, "label", "color"),
                text_at(event, "actor", "login"),
                kind == "unlabeled",
                seconds_of(text_at(event, "created_at")) or 0,
            )
            for event in self._listing(f"issues/{number}/events")
            if (kind := event.get("event")) in ("labeled", "unlabeled") and (name := text_at(event, "label", "name"))
        ]

    def labels(self) -> dict[str, str | None]:
        """The colour of each that can be added."""
        usable = (label for label in self._listing("labels") if not label.get("archived_at"))
        return {name: text_at(label, "color") for label in usable if (name := text_at(label, "name"))}

    def label_called(self, name: str, labels: Collection[str]) -> str:
        """In the repository's own spelling. Ask before each use: GitHub creates a label that it is told to add."""
        if found := next((label for label in labels if label.casefold() == name.casefold()), None):
            return found
        kind = KindMap().kind_of(name)
        alike = [label for label in labels if kind and KindMap().kind_of(label) == kind]
        alike = get_close_matches(name, labels, 1) or alike
        guess = f', such as "{alike[0]}",' if alike else ""
        raise ThreadsiftError(
            f'{self.name} has no label "{name}", and threadsift creates none. '
            f"Create it, or name another{guess} under [labels] in the settings."
        )

    def comments(self, number: int) -> dict[int, Post]:
        """By their ids."""
        records = self._listing(f"issues/{number}/comments")
        return {count_at(record, "id") or 0: rest.post(record) for record in records if not rest.is_spam(record)}

    def own_comments(self, number: int, added: int | None = None) -> dict[int, str]:
        """By their ids. Anybody can paste the marker, so the bot must be the author too, or have just `added` it."""
        posts = {count_at(each, "id") or 0: rest.post(each) for each in self._listing(f"issues/{number}/comments")}
        return {
            comment_id: post.body
            for comment_id, post in posts.items()
            if post.body and post.body.startswith(markers.COMMENT) and post.author
            if comment_id == added or post.author == self.own_login
        }

    def own_eyes(self, number: int) -> Eyes | None:
        found = self._listing(f"issues/{number}/reactions", {"content": "eyes"})
        return next((_eyes(each) for each in found if text_at(each, "user", "login") == self.own_login), None)

    def add_eyes(self, number: int) -> tuple[Eyes, bool]:
        """And whether this request added them: GitHub keeps one such reaction for each user."""
        answer = self._write("POST", f"issues/{number}/reactions", {"content": "eyes"})
        return _eyes(answer.data), answer.response.status_code == 201

    def remove_eyes(self, number: int, eyes: Eyes) -> bool:
        return self._delete(f"issues/{number}/reactions/{eyes.id}")

    def add_label(self, number: int, label: str) -> None:
        # POST adds, where PUT would replace. It is never repeated blindly: somebody may have removed it by then.
        self._write("POST", f"issues/{number}/labels", {"labels": [label]})

    def add_comment(self, number: int, body: str) -> int | None:
        return count_at(self._write("POST", f"issues/{number}/comments", {"body": body}).data, "id")

    def delete_comment(self, comment_id: int) -> None:
        self._delete(f"issues/comments/{comment_id}")

    def edit_comment(self, comment_id: int, body: str) -> None:
        self._write("PATCH", f"issues/comments/{comment_id}", {"body": body})

    def open_issue(self, title: str, body: str) -> int | None:
        return count_at(self._write("POST", "issues", {"title": title, "body": body}).data, "number")

    def edit_issue(self, number: int, body: str) -> None:
        self._write("PATCH", f"issues/{number}", {"body": body})

    def close_issue(self, number: int, body: str) -> None:
        self._write("PATCH", f"issues/{number}", {"body": body, "state": "closed", "state_reason": "not_planned"})

    def _delete(self, path: str) -> bool:
        """False if it was gone already."""
        try:
            self._write("DELETE", path, None)
        except MissingError:
            return False
        return True

    def _holds(self, issue: Issue) -> bool:
        return (issue.thread.project or self.name).lower() == self.name.lower()

    def _listing(self, path: str, query: Record | None = None) -> Iterator[Record]:
        return self.client.listing(f"/repos/{self.name}/{path}", (query or {}) | _PAGES)

    def _write(self, method: str, path: str, body: Record | None) -> Answer:
        self._pace.wait_for_turn()
        try:
            return self.client.request(method, f"/repos/{self.name}/{path}", body=body)
        except AccessError as error:
            if error.status != 403:
                raise
            raise AccessError(
                f"{self.client.host} does not let {self.client.login.name} write to {self.name}. "
                'Give it the permission "issues: write", and check that the repository is not archived.',
                error.status,
            ) from None


def is_same_text(posted: str | None, text: str) -> bool:
    """GitHub may trim a post, and an edit in a browser changes its line ends."""
    return (posted or "").strip().splitlines() == text.strip().splitlines()


def _eyes(record: Record) -> Eyes:
    return Eyes(count_at(record, "id") or 0, seconds_of(text_at(record, "created_at")) or 0)


def _issue(record: Record) -> Issue:
    number, thread = count_at(record, "number") or 0, rest.issue_thread(record, Tally(), comments=[])
    return Issue(
        number,
        thread or Thread(id=str(number), title=text_at(record, "title"), url=text_at(record, "html_url")),
        comment_count=count_at(record, "comments") or 0,
        is_locked=bool(record.get("locked")),
        is_pull_request=thread is None,
        has_eyes=bool(count_at(record, "reactions", "eyes")),
    )

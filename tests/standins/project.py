"""The made-up project behind each stand-in. Every change takes `step` seconds of the server's clock."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import count

from tests.standins.server import Server


@dataclass
class Comment:
    id: int
    body: str | None
    author: str | None
    created: int
    updated: int
    is_private: bool = False
    is_spam: bool = False
    votes: int = 0
    replies: list["Comment"] = field(default_factory=list)


@dataclass
class Issue:
    number: int
    title: str
    body: str | None
    author: str | None
    created: int
    updated: int
    is_closed: bool = False
    is_pull_request: bool = False
    is_pinned: bool = False
    is_locked: bool = False
    is_private: bool = False
    duplicate_of: int | None = None
    milestone: str | None = None
    component: str | None = None
    pull_request: str | None = None
    extra: dict = field(default_factory=dict)  # fields of one service's own
    votes: int = 0
    labels: list[str] = field(default_factory=list)
    comments: list[Comment] = field(default_factory=list)


class Project(Server):
    """A subclass gives `source`, `missing_source`, `thread_url(number)` and `environment(token)`."""

    token = "made-up-token"

    def __init__(self, page_size=100):
        super().__init__()
        self.page_size = page_size  # the most that it gives, whatever is asked for
        self.step = 3600
        self.issues = {}
        self.has_empty_page = False  # the second page of a listing is empty, but not the last
        self.overcount = 0  # what its totals count beyond the issues that it lists
        self._numbers, self._comment_ids = count(1), count(1001)

    def id_of(self, number):
        return str(number)

    def open(self, title, body="It would help.", *comments, author="ann", **fields):
        issue = Issue(next(self._numbers), title, body, author, self.now, self.now, **fields)
        self.issues[issue.number] = issue
        self.now += self.step
        for comment in comments:
            self.comment(issue.number, comment)
        return issue

    def change(self, number, **fields):
        vars(self.issues[number]).update(fields, updated=self.now)
        self.now += self.step

    def comment(self, number, body, *, author="bob", to=None, **fields):
        comment = Comment(next(self._comment_ids), body, author, self.now, self.now, **fields)
        (to.replies if to else self.issues[number].comments).append(comment)
        self.change(number)
        return comment

    def edit_comment(self, number, place, body):
        vars(self.issues[number].comments[place]).update(body=body, updated=self.now)
        self.change(number)

    def latest(self, is_closed=None, since=0):
        """The issues, with the one changed last first."""
        issues = (i for i in self.issues.values() if is_closed in (None, i.is_closed) and i.updated >= since)
        return sorted(issues, key=lambda issue: (issue.updated, issue.number), reverse=True)

    def page(self, rows, number, size=100):
        """The page with that number, counted from 1, and how many there are."""
        size = min(int(size), self.page_size)
        pages = [rows[start : start + size] for start in range(0, len(rows), size)]
        if self.has_empty_page and len(pages) > 1:
            pages.insert(1, [])
        return (pages[number - 1] if number <= len(pages) else []), len(pages)


def iso(seconds):
    return datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def seconds(date):
    return int(datetime.fromisoformat(date).timestamp()) if date else 0

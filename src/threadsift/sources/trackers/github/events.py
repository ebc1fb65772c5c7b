"""GitHub's pieces of threads: webhook payloads, and comments that were fetched apart from their issues."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from threadsift.core.threads import Post, Thread
from threadsift.sources.parsing.fields import Record, at, issue_address, text_at
from threadsift.sources.reading import Skip, Tally
from threadsift.sources.trackers.github import rest


def is_event(record: Record) -> bool:
    if "title" in record or "body" in record:
        return False
    about = record.get("issue") or record.get("discussion") or record.get("pull_request")
    return ("action" in record and at(about, "number") is not None) or ("sender" in record and "repository" in record)


def is_loose_comment(record: Record) -> bool:
    return "issue_url" in record and "body" in record and "title" not in record


@dataclass
class _Subject:
    issue: Record
    comments: dict[str | None, Record] = field(default_factory=dict)
    deleted: set[str | None] = field(default_factory=set)
    is_deleted: bool = False


class Webhooks:
    """Payloads about one issue make one thread, as the latest of them left it. They may come in any order."""

    def __init__(self) -> None:
        self._subjects: dict[tuple[str | None, ...], _Subject] = {}

    def add(self, event: Record, tally: Tally) -> None:
        issue = event.get("issue") or event.get("discussion")
        if not isinstance(issue, dict):
            tally.skip(Skip.PULL_REQUEST if "pull_request" in event else Skip.OTHER_EVENT)
            return
        issue = {"repository": {"full_name": text_at(event, "repository", "full_name")}} | issue
        key = text_at(issue, "html_url") or text_at(issue, "repository", "full_name"), text_at(issue, "number")
        subject = self._subjects.setdefault(key, _Subject(issue))
        subject.issue = _later(subject.issue, issue)
        is_deletion = event.get("action") == "deleted"
        if not isinstance(comment := event.get("comment"), dict):
            subject.is_deleted |= is_deletion
        elif is_deletion:
            subject.deleted.add(text_at(comment, "id"))
        else:
            identifier = text_at(comment, "id")
            subject.comments[identifier] = _later(subject.comments.get(identifier, comment), comment)

    def threads(self, tally: Tally) -> Iterator[Thread]:
        for subject in self._subjects.values():
            tally.skipped[Skip.DELETED] += len(subject.deleted) + subject.is_deleted
            kept = [comment for identifier, comment in subject.comments.items() if identifier not in subject.deleted]
            kept.sort(key=lambda comment: text_at(comment, "created_at") or "")
            if not subject.is_deleted and (thread := rest.issue_thread(subject.issue, tally, kept)):
                yield thread


class LooseComments:
    """A listing of comments, waiting for their threads in another file."""

    def __init__(self) -> None:
        self._by_issue: dict[tuple[str | None, str], dict[str | None, Post]] = {}

    def add(self, comment: Record) -> None:
        address = issue_address(text_at(comment, "issue_url"))
        issue = (address["project"], address["number"]) if address else (None, "")
        self.add_post(issue, text_at(comment, "id") or text_at(comment, "body"), rest.post(comment))

    def add_post(self, thread: tuple[str | None, str], identifier: str | None, post: Post) -> None:
        """`thread` is a project and an id."""
        self._by_issue.setdefault(thread, {})[identifier] = post

    def threads(self, tally: Tally) -> Iterator[Thread]:
        return iter(())

    def joined_to(self, thread: Thread, tally: Tally) -> Thread:
        known = {(comment.created_at, comment.author) for comment in thread.comments}
        waiting = self._by_issue.pop((thread.project, thread.id), {}).values()
        if not (new := [comment for comment in waiting if (comment.created_at, comment.author) not in known]):
            return thread
        tally.absent_comments -= len(new)
        return replace(thread, comments=(*thread.comments, *sorted(new, key=lambda post: post.created_at or "")))

    def count_the_rest(self, tally: Tally) -> None:
        tally.skipped[Skip.STRAY_COMMENT] += sum(map(len, self._by_issue.values()))


def _later(earlier: Record, later: Record) -> Record:
    return later if (text_at(later, "updated_at") or "") >= (text_at(earlier, "updated_at") or "") else earlier

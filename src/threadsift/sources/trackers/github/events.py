"""GitHub's pieces of threads: webhook payloads, and comments that were fetched apart from their issues."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from threadsift.core.threads import Thread
from threadsift.sources.parsing.fields import Record, at, text_at
from threadsift.sources.reading import Skip, Tally
from threadsift.sources.trackers.github import rest


def is_event(record: Record) -> bool:
    if "title" in record or "body" in record:
        return False
    about = record.get("issue") or record.get("discussion") or record.get("pull_request")
    return ("action" in record and at(about, "number") is not None) or ("sender" in record and "repository" in record)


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
        self._moves: dict[tuple[str | None, ...], tuple[str | None, ...]] = {}

    def add(self, event: Record, tally: Tally) -> None:
        issue = event.get("issue") or event.get("discussion")
        if not isinstance(issue, dict):
            tally.skip(Skip.PULL_REQUEST if "pull_request" in event else Skip.OTHER_EVENT)
            return
        key = self._note(issue, event.get("repository"))
        subject, changes = self._subjects[key], event.get("changes")
        if isinstance(new := at(changes, "new_issue") or at(changes, "new_discussion"), dict):
            self._moves[key] = self._note(new, at(changes, "new_repository"))
        elif isinstance(old := at(changes, "old_issue"), dict):
            self._moves[self._note(old, at(changes, "old_repository"))] = key
        is_deletion = event.get("action") == "deleted"
        if not isinstance(comment := event.get("comment"), dict):
            subject.is_deleted |= is_deletion
        elif is_deletion:
            subject.deleted.add(text_at(comment, "id"))
        else:
            identifier = text_at(comment, "id")
            subject.comments[identifier] = _later(subject.comments.get(identifier, comment), comment)

    def _note(self, issue: Record, repository: object) -> tuple[str | None, ...]:
        issue = {"repository": {"full_name": text_at(repository, "full_name")}} | issue
        key = text_at(issue, "html_url") or text_at(issue, "repository", "full_name"), text_at(issue, "number")
        subject = self._subjects.setdefault(key, _Subject(issue))
        subject.issue = _later(subject.issue, issue)
        return key

    def _follow_moves(self, tally: Tally) -> None:
        """A transferred issue is one thread, in its last place. Its comments get new ids there."""
        for old, new in self._moves.items():
            for _ in self._moves:  # it may have moved on
                new = self._moves.get(new, new)
            if old != new and new in self._subjects:
                left, comments = self._subjects.pop(old), self._subjects[new].comments
                known = {(each.get("created_at"), text_at(each, "user", "login")) for each in comments.values()}
                for identifier, each in left.comments.items():
                    if (each.get("created_at"), text_at(each, "user", "login")) not in known:
                        comments[identifier] = each
                self._subjects[new].deleted |= left.deleted
                tally.skip(Skip.REPEAT)

    def threads(self, tally: Tally) -> Iterator[Thread]:
        self._follow_moves(tally)
        for subject in self._subjects.values():
            tally.skipped[Skip.DELETED] += len(subject.deleted) + subject.is_deleted
            kept = [comment for identifier, comment in subject.comments.items() if identifier not in subject.deleted]
            kept.sort(key=lambda comment: text_at(comment, "created_at") or "")
            if not subject.is_deleted and (thread := rest.issue_thread(subject.issue, tally, kept)):
                yield thread


def _later(earlier: Record, later: Record) -> Record:
    return later if (text_at(later, "updated_at") or "") >= (text_at(earlier, "updated_at") or "") else earlier

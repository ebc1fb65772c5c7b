"""Translates GitLab's issues and notes, from its REST API, GraphQL or a project export."""

import re
from collections.abc import Iterable

from threadsift.core.threads import Post, Thread
from threadsift.sources.parsing.fields import (
    Record,
    at,
    count_at,
    date_at,
    is_private,
    issue_address,
    names,
    nodes_of,
    records_at,
    text_at,
)
from threadsift.sources.parsing.states import state_of
from threadsift.sources.reading import Skip, Tally

_TOKEN_USER = re.compile(r"(?:project|group)_\d+_bot")


def is_issue(record: Record) -> bool:
    return "iid" in record and "title" in record and "body" not in record


def is_note(record: Record) -> bool:
    return "noteable_type" in record and "title" not in record


def issue_thread(issue: Record, tally: Tally, notes: Iterable[Record] | None = None) -> Thread | None:
    """An issue, with its notes in any order if they were fetched apart. None for a merge request."""
    issue = _as_rest(issue)
    if "source_branch" in issue:
        tally.skip(Skip.PULL_REQUEST)
        return None
    if notes is None:
        threaded = [note for each in records_at(issue, "discussions") for note in records_at(_as_rest(each), "notes")]
        notes = (
            records_at(issue, "notes") or records_at(issue, "notes_data") or records_at(issue, "comments") or threaded
        )
        tally.expect_comments(count_at(issue, "user_notes_count"), len(notes))
    url = text_at(issue, "web_url")
    address = issue_address(url)
    kind = (text_at(issue, "issue_type") or "issue").lower()
    linked = [link.get("label") for link in records_at(issue, "label_links")]
    comments = [comment for note in notes if (comment := note_post(_as_rest(note), tally, url))]
    return Thread(
        id=text_at(issue, "iid") or "",
        title=text_at(issue, "title"),
        body=text_at(issue, "description"),
        author=_author(issue),
        is_bot=_is_bot(issue),
        created_at=date_at(issue, "created_at"),
        url=url,
        reactions=count_at(issue, "upvotes"),
        project=address["project"]
        if address
        else (text_at(issue, "references", "full") or "").partition("#")[0] or None,
        **state_of("open" if issue.get("state") == "opened" else text_at(issue, "state")),
        updated_at=date_at(issue, "updated_at"),
        closed_at=date_at(issue, "closed_at"),
        labels=names(issue.get("labels"), linked, None if kind == "issue" else kind),
        comments=tuple(sorted(comments, key=lambda comment: comment.created_at or "")),
    )


def note_post(note: Record, tally: Tally, issue_url: str | None = None) -> Post | None:
    """None for a system note or an internal one."""
    if note.get("system") or is_private(note):
        tally.skip(Skip.SYSTEM_NOTE if note.get("system") else Skip.PRIVATE)
        return None
    return Post(
        body=text_at(note, "body") or text_at(note, "note"),
        author=_author(note),
        is_bot=_is_bot(note),
        created_at=date_at(note, "created_at"),
        url=f"{issue_url}#note_{note['id']}" if issue_url and note.get("id") else None,
    )


def _as_rest(record: Record) -> Record:
    """GraphQL has the same fields in camel case, with connections for lists."""
    return {
        key if key.islower() else re.sub("[A-Z]", r"_\g<0>", key).lower(): nodes_of(value) or value
        for key, value in record.items()
    }


def _author(record: Record) -> str | None:
    return text_at(record, "author", "username") or text_at(record, "author", "name")


def _is_bot(record: Record) -> bool | None:
    return True if at(record, "author", "bot") or _TOKEN_USER.match(_author(record) or "") else None

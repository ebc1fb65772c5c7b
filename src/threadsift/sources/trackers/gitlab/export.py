"""Translates GitLab's issues and notes, from its REST API, GraphQL or a project export."""

import re
from collections.abc import Iterable
from dataclasses import replace

from threadsift.core.people import with_team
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
    person,
    records_at,
    text_at,
)
from threadsift.sources.parsing.states import state_of
from threadsift.sources.reading import Skip, Tally

_TOKEN_USER = re.compile(r"(?:project|group)_\d+_bot")
_SERVICE_DESK = re.compile(r"support[-_]bot")  # a server may add to the name
_DUPLICATE_NOTE = re.compile(r"marked this (?:issue|item) as a duplicate of #(\d+)")
_CLOSING_NOTE = re.compile(r"closed (?:via|with) merge request (\S*![0-9]+)")
_TEAM_ROLES = ("Developer", "Maintainer", "Owner")
_SUPPORTING_EMOJI = ("thumbsup", "heart", "tada", "rocket")


def is_issue(record: Record) -> bool:
    return "iid" in record and "title" in record and "body" not in record


def is_note(record: Record) -> bool:
    return "noteable_type" in record and "title" not in record


def issue_thread(issue: Record, tally: Tally, notes: Iterable[Record] | None = None) -> Thread | None:
    """An issue, with its notes in any order if they were fetched apart. None for a merge request or a private issue."""
    issue = _as_rest(issue)
    if "source_branch" in issue:
        tally.skip(Skip.PULL_REQUEST)
        return None
    if issue.get("confidential") and tally.withholds_thread(text_at(issue, "iid"), text_at(issue, "title")):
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
    original = text_at(issue, "_links", "closed_as_duplicate_of") or ""
    is_here = f"/projects/{issue.get('project_id')}/issues/" in original
    is_moved = issue.get("moved_to_id") or issue.get("moved_to")
    reason = "duplicate" if original else "moved" if is_moved else None
    thread = Thread(
        id=text_at(issue, "iid") or "",
        title=text_at(issue, "title"),
        body=text_at(issue, "description"),
        author=_author(issue, text_at(issue, "service_desk_reply_to")),
        is_bot=_is_bot(issue),
        created_at=date_at(issue, "created_at"),
        url=url,
        reactions=count_at(issue, "upvotes"),
        project=address["project"]
        if address
        else (text_at(issue, "references", "full") or "").partition("#")[0] or None,
        **state_of("open" if issue.get("state") == "opened" else text_at(issue, "state"), reason),
        updated_at=date_at(issue, "updated_at"),
        closed_at=date_at(issue, "closed_at"),
        labels=names(issue.get("labels"), linked, None if kind == "issue" else kind),
        issue_type=None if kind == "issue" else kind,
        milestone=text_at(issue, "milestone", "title"),
        duplicate_of=original.rpartition("/")[2] if is_here else None,
    )
    return with_notes(thread, notes, tally, by_mail=is_by_mail(issue))


def with_notes(thread: Thread, notes: Iterable[Record], tally: Tally, *, by_mail: bool) -> Thread:
    """`by_mail` is for an issue of the Service Desk, where the requester's replies come under a bot's name too."""
    posts, team = [], set()
    for note in sorted(map(_as_rest, notes), key=lambda note: date_at(note, "created_at") or ""):
        body = text_at(note, "body") or text_at(note, "note")
        if note.get("system"):
            tally.skip(Skip.SYSTEM_NOTE)
            if thread.is_closed and (found := _DUPLICATE_NOTE.fullmatch(body or "")):  # REST tells only a token
                thread = replace(thread, duplicate_of=found[1], state_reason="duplicate")
            elif thread.is_closed and (found := _CLOSING_NOTE.fullmatch(body or "")):
                thread = replace(thread, pull_request=found[1])
        elif not (is_private(note) and tally.withholds(Skip.PRIVATE)):
            number, emoji = (text_at(note, "id") or "").rpartition("/")[2], records_at(note, "award_emoji")
            post = Post(
                body=body,
                author=_author(note, thread.author if by_mail else None),
                is_bot=_is_bot(note),
                created_at=date_at(note, "created_at"),
                url=f"{thread.url}#note_{number}" if thread.url and number else None,
                reactions=sum(each.get("name") in _SUPPORTING_EMOJI for each in emoji) if emoji else None,
            )
            posts.append(post)
            if post.author and note.get("max_access_level_of_author") in _TEAM_ROLES:
                team.add(post.author)
    return with_team(replace(thread, comments=tuple(posts)), team)


def _as_rest(record: Record) -> Record:
    """GraphQL has the same fields in camel case, with connections for lists."""
    return {
        key if key.islower() else re.sub("[A-Z]", r"_\g<0>", key).lower(): nodes_of(value) or value
        for key, value in record.items()
    }


def is_by_mail(record: Record) -> bool:
    return bool(_SERVICE_DESK.match(text_at(record, "author", "username") or ""))


def _author(record: Record, requester: str | None) -> str | None:
    if is_by_mail(record):
        return person(text_at(record, "external_author") or requester)
    return text_at(record, "author", "username") or text_at(record, "author", "name")


def _is_bot(record: Record) -> bool | None:
    is_bot = at(record, "author", "bot") or _TOKEN_USER.match(text_at(record, "author", "username") or "")
    return True if is_bot and not is_by_mail(record) else None

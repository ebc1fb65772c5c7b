"""Translates the issues of Jira's REST API: version 2 with wiki markup, version 3 with Atlassian documents."""

import re
from collections.abc import Iterable
from typing import Any

from threadsift.core.labels import Markup
from threadsift.core.threads import Post, Thread
from threadsift.sources.parsing.fields import Record, at, count_at, date_at, names, person, records_at, text_at
from threadsift.sources.parsing.states import state_of
from threadsift.sources.reading import Skip, Tally
from threadsift.sources.trackers.jira.documents import document_markdown

_IS_CLOSED = {"done": True, "new": False, "indeterminate": False}
_TO_THE_ORIGINAL = re.compile(r"duplicates|(?:is )?(?:a )?duplicate of", re.IGNORECASE)


def is_issue(record: Record) -> bool:
    return (
        isinstance(record.get("fields"), dict)
        and "body" not in record
        and ("key" in record or "summary" in record["fields"])
    )


def category_is_closed(key: str | None) -> bool | None:
    """A status category's key is the same in every language and workflow."""
    return _IS_CLOSED.get(key or "")


def is_closed(issue: Record) -> bool | None:
    return category_is_closed(text_at(issue, "fields", "status", "statusCategory", "key"))


def original_among(key: str, links: Iterable[tuple[str | None, bool, str | None, str | None]]) -> str | None:
    """The issue of the same project that this one duplicates.

    A link is its type's name, whether it leads outward, its words (which a site may translate), and the other's key.
    """
    for name, is_outward, words, other in links:
        is_usual = name == "Duplicate" and is_outward and not (words or "").endswith(" by")
        is_here = other and other.rpartition("-")[0] == key.rpartition("-")[0]
        if is_here and (is_usual or _TO_THE_ORIGINAL.fullmatch(words or "")):
            return other
    return None


def issue_thread(
    issue: Record, tally: Tally, comments: Iterable[Record] | None = None, site: str | None = None
) -> Thread | None:
    """An issue, with all its comments if they were fetched apart. None for one with a security level."""
    fields = issue.get("fields")
    if at(fields, "security") and tally.withholds_thread(text_at(issue, "key"), text_at(fields, "summary")):
        return None
    if comments is None:
        comments = records_at(fields, "comment", "comments") or records_at(fields, "comment")
        comments = comments or records_at(issue, "comments_data") or records_at(issue, "comments")
        tally.expect_comments(count_at(fields, "comment", "total"), len(comments))
    comments = list(comments)
    key = text_at(issue, "key") or text_at(issue, "id") or ""
    own_site, is_api_address, _ = (text_at(issue, "self") or "").partition("/rest/")
    site = site or (own_site if is_api_address and "//api.atlassian.com" not in own_site else None)
    url = f"{site.rstrip('/')}/browse/{key}" if site else None
    bodies = [at(fields, "description"), *(comment.get("body") for comment in comments)]
    reporter = at(fields, "reporter") or at(fields, "creator")
    links = [
        (text_at(link, "type", "name"), side == "outward", text_at(link, "type", side), other)
        for link in records_at(fields, "issuelinks")
        for side in ("outward", "inward")
        if (other := text_at(link, f"{side}Issue", "key"))
    ]
    return Thread(
        id=key,
        title=text_at(fields, "summary"),
        body=_text(bodies[0]),
        markup=Markup.MARKDOWN if any(isinstance(body, dict) for body in bodies) else Markup.JIRA,
        author=_person(reporter),
        is_bot=_is_bot(reporter),
        created_at=date_at(fields, "created"),
        url=url,
        reactions=count_at(fields, "votes", "votes"),
        project=text_at(fields, "project", "key") or key.rpartition("-")[0] or None,
        **state_of(
            text_at(fields, "status", "name"), text_at(fields, "resolution", "name"), is_closed=is_closed(issue)
        ),
        updated_at=date_at(fields, "updated"),
        closed_at=date_at(fields, "resolutiondate"),
        labels=names(at(fields, "issuetype"), at(fields, "labels")),
        components=names(at(fields, "components")) or None,
        issue_type=text_at(fields, "issuetype", "name"),
        milestone=next(iter(names(at(fields, "fixVersions"))), None),
        duplicate_of=original_among(key, links),
        comments=tuple(comment_post(comment, tally, url) for comment in comments),
    )


def comment_post(comment: Record, tally: Tally, issue_url: str | None = None) -> Post:
    is_internal = any(at(each, "value", "internal") in (True, "true") for each in records_at(comment, "properties"))
    is_restricted = comment.get("visibility") or comment.get("jsdPublic") is False or is_internal
    if is_restricted and tally.withholds(Skip.RESTRICTED):
        return Post()  # it keeps its place, and nothing else
    return Post(
        body=_text(comment.get("body")),
        author=_person(comment.get("author")),
        is_bot=_is_bot(comment.get("author")),
        created_at=date_at(comment, "created"),
        url=f"{issue_url}?focusedCommentId={comment['id']}" if issue_url and comment.get("id") else None,
    )


def _text(body: Any) -> str | None:
    return (document_markdown(body) if isinstance(body, dict) else body if isinstance(body, str) else None) or None


def _person(user: Any) -> str | None:
    return person(text_at(user, "displayName") or text_at(user, "name") or text_at(user, "accountId"))


def _is_bot(user: Any) -> bool | None:
    return True if at(user, "accountType") == "app" else None

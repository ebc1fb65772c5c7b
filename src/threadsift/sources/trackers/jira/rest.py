"""Translates the issues of Jira's REST API: version 2 with wiki markup, version 3 with Atlassian documents."""

from collections.abc import Iterable
from typing import Any

from threadsift.core.labels import Markup
from threadsift.core.threads import Post, Thread
from threadsift.sources.parsing.fields import Record, at, count_at, date_at, names, records_at, text_at
from threadsift.sources.parsing.states import state_of
from threadsift.sources.reading import Skip, Tally
from threadsift.sources.trackers.jira.documents import document_markdown

_IS_CLOSED = {"done": True, "new": False, "indeterminate": False}


def is_issue(record: Record) -> bool:
    return (
        isinstance(record.get("fields"), dict)
        and "body" not in record
        and ("key" in record or "summary" in record["fields"])
    )


def category_is_closed(key: str | None) -> bool | None:
    """A status category's key is the same in every language and workflow."""
    return _IS_CLOSED.get(key or "")


def issue_thread(
    issue: Record, tally: Tally, comments: Iterable[Record] | None = None, site: str | None = None
) -> Thread:
    """An issue, with all its comments if they were fetched apart."""
    fields = issue.get("fields")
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
    is_closed = category_is_closed(text_at(fields, "status", "statusCategory", "key"))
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
        **state_of(text_at(fields, "status", "name"), text_at(fields, "resolution", "name"), is_closed=is_closed),
        updated_at=date_at(fields, "updated"),
        closed_at=date_at(fields, "resolutiondate"),
        labels=names(at(fields, "issuetype"), at(fields, "labels")),
        comments=tuple(comment_post(comment, tally, url) for comment in comments),
    )


def comment_post(comment: Record, tally: Tally, issue_url: str | None = None) -> Post:
    is_internal = any(at(each, "value", "internal") in (True, "true") for each in records_at(comment, "properties"))
    if comment.get("visibility") or comment.get("jsdPublic") is False or is_internal:
        return restricted_post(tally)
    return Post(
        body=_text(comment.get("body")),
        author=_person(comment.get("author")),
        is_bot=_is_bot(comment.get("author")),
        created_at=date_at(comment, "created"),
        url=f"{issue_url}?focusedCommentId={comment['id']}" if issue_url and comment.get("id") else None,
    )


def restricted_post(tally: Tally) -> Post:
    """A comment for a role, a group or a service desk's agents. It keeps its place, and nothing else."""
    tally.skip(Skip.RESTRICTED)
    return Post()


def _text(body: Any) -> str | None:
    return (document_markdown(body) if isinstance(body, dict) else body if isinstance(body, str) else None) or None


def _person(user: Any) -> str | None:
    return (text_at(user, "displayName") or text_at(user, "name") or text_at(user, "accountId") or "").strip() or None


def _is_bot(user: Any) -> bool | None:
    return True if at(user, "accountType") == "app" else None

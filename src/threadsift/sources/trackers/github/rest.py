"""Translates the issues, discussions and comments of GitHub's REST API and webhooks."""

from collections.abc import Iterable
from typing import Any

from threadsift.core.people import with_team
from threadsift.core.threads import Post, Thread
from threadsift.sources.parsing.fields import Record, at, count_at, date_at, issue_address, names, records_at, text_at
from threadsift.sources.reading import Skip, Tally

_SUPPORTING_REACTIONS = ("+1", "heart", "hooray", "rocket")


def is_issue(record: Record) -> bool:
    is_rest = "html_url" in record or "node_id" in record or "pull_request" in record or at(record, "user", "login")
    return bool(is_rest) and "number" in record and "markup" not in record


def is_pull_request(issue: Record) -> bool:
    address = issue_address(text_at(issue, "html_url"))
    return bool(issue.get("pull_request")) or "diff_url" in issue or bool(address and address["kind"] == "pull")


def issue_thread(issue: Record, tally: Tally, comments: Iterable[Record] | None = None) -> Thread | None:
    """An issue or a discussion, with its comments if they were fetched apart. None for a pull request."""
    if is_pull_request(issue):
        tally.skip(Skip.PULL_REQUEST)
        return None
    if comments is None:  # where backup scripts put them
        comments = (
            records_at(issue, "comments") or records_at(issue, "comment_data") or records_at(issue, "comments_data")
        )
        tally.expect_comments(count_at(issue, "comments"), len(comments))
    opening, comments = post(issue), list(comments)
    tally.skipped[Skip.SPAM] += sum(map(is_spam, comments))
    address = issue_address(opening.url) or issue_address(text_at(issue, "url"))
    state = (text_at(issue, "state") or "").lower()
    thread = Thread(
        id=text_at(issue, "number") or "",
        title=text_at(issue, "title"),
        body=opening.body,
        author=opening.author,
        author_association=opening.author_association,
        is_bot=opening.is_bot,
        created_at=opening.created_at,
        url=opening.url,
        reactions=opening.reactions,
        project=address["project"] if address else text_at(issue, "repository", "full_name"),
        state=("closed" if state == "closed" else "open") if state else None,  # a discussion can be "locked"
        state_reason=text_at(issue, "state_reason"),
        updated_at=date_at(issue, "updated_at"),
        closed_at=date_at(issue, "closed_at"),
        labels=names(issue.get("labels"), issue.get("type"), issue.get("category")),
        issue_type=next(iter(names(issue.get("type"), issue.get("category"))), None),
        milestone=text_at(issue, "milestone", "title"),
        comments=tuple(post(comment) for comment in comments if not is_spam(comment)),
    )
    return with_team(thread, team_in(issue))


def team_in(issue: Record) -> set[str]:
    """Only the team can close another's issue, or make a milestone. Its private members are not marked as members."""
    closer = text_at(issue, "closed_by", "login")
    is_anothers = text_at(issue, "user", "login") not in (None, closer)
    return {name for name in (closer if is_anothers else None, text_at(issue, "milestone", "creator", "login")) if name}


def is_spam(comment: Record) -> bool:
    return hides_spam(at(comment, "minimized", "reason"))


def hides_spam(reason: Any) -> bool:
    """A comment that is hidden as outdated, off topic or a duplicate is still somebody's word."""
    return isinstance(reason, str) and reason.lower() in ("spam", "abuse")


def post(record: Record) -> Post:
    reactions = record.get("reactions")
    kind = text_at(record, "user", "type")
    return Post(
        body=text_at(record, "body"),
        author=text_at(record, "user", "login") or text_at(record, "user"),
        author_association=text_at(record, "author_association"),
        is_bot=kind == "Bot" if kind else None,
        created_at=date_at(record, "created_at"),
        url=text_at(record, "html_url"),
        reactions=sum(count_at(reactions, name) or 0 for name in _SUPPORTING_REACTIONS) if reactions else None,
    )

"""Translates GitHub's GraphQL nodes and the output of `gh --json`, with any subset of fields.

Our own format shares their main keys, so it passes through here too, and what is ours already stays as it is.
"""

import re
from functools import lru_cache
from typing import Any

from threadsift.core.records import RecordError, from_record, items_at, value_at
from threadsift.core.threads import Thread
from threadsift.sources.parsing.dates import iso_date
from threadsift.sources.parsing.fields import (
    Record,
    at,
    count_at,
    is_private,
    issue_address,
    names,
    nodes_of,
    records_at,
    stable_id,
    text_at,
)
from threadsift.sources.parsing.html_text import to_markdown
from threadsift.sources.reading import Skip, Tally
from threadsift.sources.trackers.github.rest import hides_spam

_DATES = ("created_at", "updated_at", "closed_at")
_RENAMED = {
    "authorassociation": "author_association",
    "createdat": "created_at",
    "updatedat": "updated_at",
    "closedat": "closed_at",
    "bodytext": "body",
}
_OTHER_TEXT_KEYS = ("text", "content", "description", "message")
_PULL_REQUEST_KEYS = ("isdraft", "headrefname", "mergedat")
_SUPPORTING_REACTIONS = ("THUMBS_UP", "HEART", "HOORAY", "ROCKET")
_NO_DATE = "0001-01-01T00:00:00Z"  # Go's zero time
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d(?:T|$)")
_NODE_ID = re.compile(r"(?:I|PR|D)_k[gw]|MDU6SXNzdWU|MDEwOkRpc2N1c3Npb24")


def node_thread(node: Record, tally: Tally) -> Thread | None:
    """An issue or a discussion, with replies after the comment that they answer. None for a pull request."""
    record = _with_plain_keys(node)
    thread = _post(record)
    if not record.get("id") or _NODE_ID.match(str(record["id"])) or "__typename" in record:
        address = issue_address(value_at(record, "url", str))
        if _is_pull_request(record) or ("number" in record and address and address["kind"] == "pull"):
            tally.skip(Skip.PULL_REQUEST)
            return None
        thread["id"] = record.get("number") or (address and address["number"]) or record.get("id")
        thread.setdefault("project", address["project"] if address else text_at(record, "repository", "nameWithOwner"))
    if thread.get("id") in (None, ""):
        thread["id"] = stable_id(*(thread.get(key) for key in ("title", "body", "author", "created_at", "project")))
    kinds = [record[key] for key in ("issuetype", "category") if isinstance(record.get(key), dict)]
    if isinstance(labels := nodes_of(record.get("labels")), list) or kinds:
        thread["labels"] = list(names(labels, kinds))
    if kinds and (named := names(kinds)):
        thread["issue_type"] = named[0]
    if "milestone" in record and (milestone := text_at(record, "milestone", "title")):
        thread["milestone"] = milestone
    if "duplicateOf" in node or "closedByPullRequestsReferences" in node:
        thread |= links_of(node, thread.get("project"))
    if isinstance(record.get("closed"), bool):
        thread.setdefault("state", "closed" if record["closed"] else "open")
    if reason := value_at(record, "statereason", str):
        thread.setdefault("state_reason", reason.lower())
        thread.setdefault("state", "open" if reason.lower() == "reopened" else "closed")
    if "comments" not in record and isinstance(events := nodes_of(record.get("timelineitems")), list):
        record["comments"] = [event for event in events if at(event, "body") or at(event, "bodyText")]
    thread["comments"] = _comments(record, "comments", tally)
    return from_record(thread)


def links_of(node: Any, project: str | None) -> dict[str, str]:
    """An issue's original, if that is in the same project, and a pull request that closes it."""
    original = issue_address(text_at(node, "duplicateOf", "url"))
    is_here = not (original and project) or original["project"].lower() == project.lower()
    number = original["number"] if original else text_at(node, "duplicateOf", "number")
    pulls = records_at(nodes_of(at(node, "closedByPullRequestsReferences")))
    links = {"duplicate_of": is_here and number, "pull_request": pulls and text_at(pulls[0], "url")}
    return {key: value for key, value in links.items() if isinstance(value, str)}


def _is_pull_request(record: Record) -> bool:
    is_named = record.get("__typename") == "PullRequest" or str(record.get("id")).startswith("PR_")
    return is_named or record.get("ispullrequest") is True or any(key in record for key in _PULL_REQUEST_KEYS)


def _comments(record: Record, key: str, tally: Tally) -> list[Record]:
    listed = record.get(key)
    counted = None if type(listed) is list else count_at(record, key) or count_at(listed, "totalCount")
    stated = counted or count_at(record, f"{key}count")
    nodes = [] if type(listed) is int else items_at({key: nodes_of(listed)}, key, dict)
    tally.expect_comments(stated, len(nodes))
    comments = []
    for node in nodes:
        if is_private(node) and tally.withholds(Skip.PRIVATE):
            continue
        comment = _with_plain_keys(node)
        if "body" not in comment and (other := next(filter(comment.get, _OTHER_TEXT_KEYS), None)):
            raise RecordError(f'a comment has "{other}" but no "body". Put the text under "body"')
        if hides_spam(comment.get("minimizedreason")) and comment.get("isminimized") is not False:
            tally.skip(Skip.SPAM)
        else:
            comments.append(_post(comment))
        if key == "comments" and isinstance(comment.get("replies"), list | dict):
            comments += _comments(comment, "replies", tally)
    return comments


def _post(record: Record) -> Record:
    post = {ours: record[its] for its, ours in _RENAMED.items() if record.get(its) not in (None, _NO_DATE)} | record
    if "body" not in post and (html := text_at(record, "bodyhtml")):
        post["body"] = to_markdown(html)
    for key in _DATES:
        if type(value := post.get(key)) in (str, int, float) and not _ISO_DATE.match(str(value)):
            post[key] = iso_date(str(value))
    if isinstance(author := record.get("author"), dict):
        kind = author.get("__typename") or author.get("type")
        is_bot = author.get("is_bot", kind == "Bot" if kind else None)
        post |= {"author": author.get("login") or author.get("name") or None, "is_bot": is_bot}
    if "reactiongroups" in record:
        groups = [
            group for group in items_at(record, "reactiongroups", dict) if group.get("content") in _SUPPORTING_REACTIONS
        ]
        post["reactions"] = sum(
            count_at(group.get("users") or group.get("reactors"), "totalCount") or 0 for group in groups
        )
    elif isinstance(reactions := record.get("reactions"), dict):
        kinds = [at(node, "content") for node in nodes_of(reactions)]
        post["reactions"] = (
            sum(kind in _SUPPORTING_REACTIONS for kind in kinds) if kinds else count_at(reactions, "totalCount")
        )
    if (upvotes := count_at(record, "upvotecount")) is not None:
        post["reactions"] = max(upvotes, count_at(post, "reactions") or 0)  # the same people often give both
    return post


@lru_cache(maxsize=256)
def _are_plain(keys: tuple[str, ...]) -> bool:
    return all(key == key.strip().lower() for key in keys)


def _with_plain_keys(record: Record) -> Record:
    """Keys in lower case. One that was so already wins over another spelling."""
    if _are_plain(tuple(record)):
        return dict(record)
    plain = {key.strip().lower(): value for key, value in record.items()}
    return plain | {key: value for key, value in record.items() if key.islower()}

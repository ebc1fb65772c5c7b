"""Translates the output of `gh issue list --json` and `gh issue view --json`, with any subset of fields."""

import re
from typing import Any

from threadsift.records import items_at, value_at

# In lower case, as records arrive here.
FIELDS = {
    "assignees", "author", "closed", "closedat", "closedbypullrequestsreferences", "createdat", "ispinned", "labels",
    "milestone", "number", "projectcards", "projectitems", "reactiongroups", "state", "statereason", "updatedat", "url",
}  # fmt: skip

_RENAMED = {
    "authorassociation": "author_association",
    "createdat": "created_at",
    "updatedat": "updated_at",
    "closedat": "closed_at",
}
_SUPPORTING_REACTIONS = ("THUMBS_UP", "HEART", "HOORAY", "ROCKET")
_NO_DATE = "0001-01-01T00:00:00Z"  # Go's zero time
_NODE_ID = re.compile(r"(?:I|PR)_k[gw]|MDU6SXNzdWU")
_ISSUE_URL = re.compile(r"https?://[^/]+/(?P<project>[^/]+/[^/]+)/issues/(?P<number>\d+)$")


def translate(record: dict[str, Any]) -> dict[str, Any]:
    """The record in our format. What is in our format already stays as it is."""
    thread = _post(record)
    if not record.get("id") or _NODE_ID.match(str(record["id"])):
        address = _ISSUE_URL.match(value_at(record, "url", str) or "")
        thread["id"] = record.get("number") or (address and address["number"]) or record.get("id")
        thread.setdefault("project", address and address["project"])
    if isinstance(record.get("labels"), list):
        thread["labels"] = [label.get("name") if isinstance(label, dict) else label for label in record["labels"]]
    if isinstance(record.get("closed"), bool):
        thread.setdefault("state", "closed" if record["closed"] else "open")
    if reason := value_at(record, "statereason", str):
        thread.setdefault("state_reason", reason.lower())
        thread.setdefault("state", "open" if reason.lower() == "reopened" else "closed")
    thread["comments"] = [_post(comment) for comment in items_at(record, "comments", dict)]
    return thread


def _post(record: dict[str, Any]) -> dict[str, Any]:
    post = {ours: record[its] for its, ours in _RENAMED.items() if record.get(its) not in (None, _NO_DATE)} | record
    if isinstance(author := record.get("author"), dict):
        post |= {"author": author.get("login") or None, "is_bot": author.get("is_bot")}
    if "reactiongroups" in record:
        post["reactions"] = sum(
            value_at(value_at(group, "users", dict) or {}, "totalCount", int) or 0
            for group in items_at(record, "reactiongroups", dict)
            if group.get("content") in _SUPPORTING_REACTIONS
        )
    return post

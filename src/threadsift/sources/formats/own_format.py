"""Tells a record in the thread format, or in GitHub's like it, from one whose keys must be read as columns."""

import re
from dataclasses import fields
from typing import Any

from threadsift.core.threads import CLOSED_STATES, Analysis, Post
from threadsift.sources.formats.tables.names import Field, field_of, names_its_thread
from threadsift.sources.parsing.fields import Record, nodes_of
from threadsift.sources.parsing.states import means_closed
from threadsift.sources.reading import Hints
from threadsift.sources.spelling import folded

# In lower case. With one of these, a record is ours or GitHub's, whatever else it has.
_MARKS = {"markup", "sentences", "abstained", "is_requirement", "__typename", "reactiongroups", "bodytext", "bodyhtml"}
_MARKS |= {"timelineitems", "upvotecount"}
_MARKS |= {"statereason", "authorassociation", "isdraft", "headrefname", "mergedat", "ispullrequest", "projectitems"}
_GITHUBS = {"number", "closed", "createdat", "updatedat", "closedat", "assignees", "ispinned", "projectcards"}
_GITHUBS |= {"closedbypullrequestsreferences", "commentscount", "issuetype", "duplicateof", "replies"}
_KEYS = {field.name for field in fields(Analysis)} | _GITHUBS
_COMMENT_KEYS = {field.name for field in fields(Post)} | _GITHUBS | {"id"}
_OBJECTS = "repository", "category"  # as GraphQL gives them
_ISO = re.compile(r"\d{4}-")


def is_own(record: Record, hints: Hints) -> bool:
    if hints.folded_names and not hints.folded_names.isdisjoint(map(folded, record)):
        return False
    members = {key.strip().lower(): value for key, value in record.items()}
    if not _MARKS.isdisjoint(members):
        return True
    if "body" not in members and not (members and members.keys() <= _KEYS):
        return False
    state, created, comments = members.get("state"), members.get("created_at"), nodes_of(members.get("comments"))
    if isinstance(state, str) and means_closed(state) and state.lower() not in CLOSED_STATES:
        return False
    if (isinstance(created, str) and not _ISO.match(created)) or isinstance(comments, str):
        return False
    others = (key for key in record.keys() - _KEYS if not (key in _OBJECTS and isinstance(record[key], dict)))
    return (
        not any(_is_a_column(key, _KEYS) for key in others)
        and not isinstance(members.get("labels"), str)
        and all(map(_is_own_comment, comments if isinstance(comments, list) else ()))
    )


def _is_own_comment(comment: Any) -> bool:
    if not isinstance(comment, dict):
        return False
    if comment.keys() <= _COMMENT_KEYS:
        return True
    keys = {key.lower() for key in comment}
    is_plain = ("body" in keys or keys <= _COMMENT_KEYS) and not any(_is_a_column(k, _COMMENT_KEYS) for k in comment)
    return is_plain or not _MARKS.isdisjoint(keys)


def _is_a_column(key: str, known: set[str]) -> bool:
    is_named = field_of(key) not in (None, Field.OTHER, Field.ID) or names_its_thread(key)
    return is_named and key.strip().lower() not in known

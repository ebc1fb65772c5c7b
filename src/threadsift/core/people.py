"""Who wrote a post."""

import hashlib
import re
from collections.abc import Collection
from dataclasses import replace
from typing import TypeVar

from threadsift.core.threads import Post, Thread

_Post = TypeVar("_Post", bound=Post)
_ADDRESS = re.compile(r"(?<![^\s<(])([^\s@<(]+)@[^\s>)]+")


def without_address(name: str) -> str:
    """An e-mail address becomes its first part and a short code, which tells it from namesakes on other hosts."""
    return _ADDRESS.sub(lambda it: f"{it[1]} ({hashlib.sha256(it[0].casefold().encode()).hexdigest()[:4]})", name)


def with_team(thread: Thread, team: Collection[str]) -> Thread:
    """Marks the posts of those who are known to be on the team, where the tracker does not."""

    def marked(post: _Post) -> _Post:
        is_unmarked = post.author in team and post.author_association not in ("OWNER", "MEMBER")
        return replace(post, author_association="COLLABORATOR") if is_unmarked else post

    return replace(marked(thread), comments=tuple(map(marked, thread.comments))) if team else thread

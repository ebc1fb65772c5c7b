"""Recognises comments that a program wrote."""

import re
from functools import lru_cache

from threadsift.core.threads import Post

# `gh` marks no comment as a bot's and leaves "[bot]" off its login, so the common ones are known by name.
_BOT_LOGIN = re.compile(
    r".*(?:\[bot\]|[-_ ]bot|-ci-robot)|app/.*|github-actions|stale|lock|no-response|dependabot|renovate|mergify"
    r"|codecov(?:-commenter|-io)?|coveralls|netlify|vercel|linear|coderabbitai|dosubot|gatsbot|ansibot|drahtbot"
    r"|gitcoinbot|rustbot|rfcbot|bors|vscodebot|tensorflowbutler|google-ml-butler|elasticmachine|githubbot|jenkins"
    r"|hadoop ?qa|hive ?qa|genericqa",
    re.IGNORECASE,
)
_AUTOMATIC_NOTICE = re.compile(
    r"this (?:issue|thread|pull request) (?:has been|was|is being) automatically (?:marked|closed|locked)"
    r"|this issue (?:is|has been marked(?: as)?) stale because|this issue was closed because it has been"
    r"|\W*[-+]1 overall\W+(?:here are|color)"
    r"|(?:success|failure): integrated in|github user \S+ (?:opened|commented|closed)",
    re.IGNORECASE,
)


def is_automatic(comment: Post) -> bool:
    return bool(comment.is_bot or _is_a_bots(comment.author) or _AUTOMATIC_NOTICE.match(comment.body or ""))


@lru_cache(maxsize=20_000)
def _is_a_bots(login: str | None) -> bool:
    return bool(_BOT_LOGIN.fullmatch(login or ""))

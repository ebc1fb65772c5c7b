"""A repository's open issues, kept up to date with few requests."""

from collections.abc import Mapping
from dataclasses import replace

from threadsift.bot import markers
from threadsift.bot.policy import Issue
from threadsift.bot.repository import Repository
from threadsift.core.threads import Thread

_RECOUNT_SECONDS = 3600


class OpenIssues:
    """New reactions and deletions change no issue's date. Only a listing of all shows them, and that is hourly."""

    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._issues: dict[str, Issue] = {}
        self.counted_at = self._listed_at = 0

    def current(self) -> Mapping[str, Issue]:
        """By their threads' ids."""
        repository, started = self._repository, self._repository.client.now()
        if recounts := started - self.counted_at >= _RECOUNT_SECONDS:
            issues, changed = {}, repository.issues()
        else:
            issues, changed = (
                self._issues,
                repository.issues(state="all", since=self._listed_at - repository.tracker.lag),
            )
        for issue in changed:
            if issue.is_pull_request or issue.thread.is_closed or repository.is_digest_issue(issue.thread):
                issues.pop(issue.thread.id, None)
            else:
                issues[issue.thread.id] = issue
        self._issues, self._listed_at, self.counted_at = issues, started, started if recounts else self.counted_at
        return self._issues


def with_own_comment_marked(thread: Thread) -> Thread:
    """Under a person's token, nothing else shows that the bot's comment is not one more voice."""
    comments = (replace(c, is_bot=True) if (c.body or "").startswith(markers.COMMENT) else c for c in thread.comments)
    return replace(thread, comments=tuple(comments))

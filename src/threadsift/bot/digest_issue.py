"""Keeps the digest in one issue."""

from dataclasses import replace

from threadsift.bot import markers
from threadsift.bot.baselines import Baseline, baselines, hidden
from threadsift.bot.policy import Issue
from threadsift.bot.repository import is_same_text
from threadsift.bot.triage import Triage
from threadsift.digest.changes import changes_since
from threadsift.reports import markdown
from threadsift.reports.markdown_text import LONGEST_ISSUE, length

_TITLE = "What people ask for"
_FOOTER = "<sub>threadsift, a bot, rewrites this issue from the open ones. Close it to stop that.</sub>"


def update_digest_issue(triage: Triage) -> str:
    """Gives a sentence on what it did."""
    repository = triage.repository
    issue = _own_issue(triage)
    if issue and issue.thread.is_closed:
        return f"The digest issue, #{issue.number}, is closed. Reopen it to have it updated."
    digest = triage.backlog.digest()
    kept = baselines(issue.thread.body if issue else None, Baseline.of(digest.entries, repository.client.now()))
    closed = triage.backlog.closed_since(kept[0].taken_at)
    entries = [*digest.entries, *closed.entries]
    requests = [*digest.listed, *(request for request in closed.listed if request.is_closed)]
    changes = replace(changes_since(kept[0].earlier(entries), requests, entries), older=0)
    footer = f"{_FOOTER}\n\n{hidden(kept)}"
    report = markdown.render(replace(digest, changes=changes), LONGEST_ISSUE - length(f"{markers.DIGEST}\n\n{footer}"))
    body = f"{markers.DIGEST}\n{report.text}\n{footer}"
    if issue and is_same_text(issue.thread.body, body):
        done = f"The digest issue, #{issue.number}, is up to date."
    elif not triage.applies:
        done = f"Would update the digest issue, #{issue.number}." if issue else "Would open a digest issue."
    elif issue:
        repository.edit_issue(issue.number, body)
        done = f"Updated the digest issue, #{issue.number}."
    else:
        number, first = repository.open_issue(_TITLE, body), _own_issue(triage)
        done = f"Opened the digest issue, #{number}."
        if first and first.number != number:
            done = f"Another run opened the digest issue, #{first.number}."
    return " ".join(filter(None, [done, report.omissions]))


def _own_issue(triage: Triage) -> Issue | None:
    """Two runs at once may each open one. The first stands, and either closes the other, which GitHub cannot delete."""
    repository = triage.repository
    login = repository.own_login
    issues = repository.issues(state="all", creator=login) if login else ()
    own = [i for i in issues if i.thread.author == login and (i.thread.body or "").startswith(markers.DIGEST)]
    own.sort(key=lambda issue: (bool(issue.thread.is_closed), issue.number))
    for extra in own[1:]:
        if triage.applies and not extra.thread.is_closed:
            repository.close_issue(extra.number, f"Two runs opened this at once. The digest is in #{own[0].number}.")
    return next(iter(own), None)

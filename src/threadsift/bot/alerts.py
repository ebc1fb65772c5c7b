"""What an alert says, and the chat rooms and mailboxes that it goes to."""

import os
import re
from dataclasses import dataclass

from threadsift.bot.policy import Issue
from threadsift.core.errors import ThreadsiftError
from threadsift.core.extras import needing_extra
from threadsift.digest import Entry, Member, Request, card_of
from threadsift.reports import wording
from threadsift.reports.untrusted import inert, shortened, web_url

URLS = "THREADSIFT_ALERT_URLS"

_BETWEEN_URLS = re.compile(r",?\s+|,(?=\w+://)")
# Each service has its own syntax for mentions and links, and all of them need one of these to be unbroken.
_BEFORE_A_BREAK = re.compile(r"@|#(?=\w)|&(?=#?\w+;)|\](?=[(\[:])|:(?=//)|\bwww(?=\.)", re.IGNORECASE)
_BRACKETS = str.maketrans("<>", "‹›")
_LONGEST_TITLE, _LONGEST_QUOTE = 150, 400


@dataclass(frozen=True, slots=True)
class Alert:
    title: str
    body: str
    issues: tuple[int, ...]  # all that make up the request. No further alert is due for any of them


def alert_about(repository: str, issue: Issue, entry: Entry, request: Request | None = None) -> Alert:
    """With a `request`, it is about the demand for that."""
    card = card_of([Member.of(entry)])
    lines = [
        *(f"Ask: {quiet(quote.text)}" for quote in card.asks[:1]),
        *(f"Why: {quiet(quote.text)}" for quote in card.reasons[:1]),
        *([f"Demand: {wording.demand_note(request.demand)}"] if request else []),
        web_url(issue.thread.url) or f"Issue {issue.number}",
    ]
    title = f"{'Popular request' if request else 'Request'} in {repository}: {quiet(entry.title, _LONGEST_TITLE)}"
    return Alert(title, "\n".join(lines), issues_of(request) if request else (issue.number,))


def issues_of(request: Request) -> tuple[int, ...]:
    return tuple(int(member.entry.thread.id) for member in request.members if member.part == 0)


def quiet(text: str, longest: int = _LONGEST_QUOTE) -> str:
    """One line that mentions nobody and hides no link, whichever service shows it."""
    return _BEFORE_A_BREAK.sub("\\g<0>\u200b", shortened(inert(text), longest)).translate(_BRACKETS)


class Target:
    """Its URL holds a secret, so it goes by its place in the variable."""

    def __init__(self, place: int, url: str) -> None:
        with needing_extra("bot"):
            from apprise import Apprise

        self.place, self.name, self._apprise = place, f"address {place} in {URLS}", Apprise()
        if not self._apprise.add(url):
            raise ThreadsiftError(f"Apprise does not understand {self.name}. Check it against Apprise's documentation.")

    def send(self, title: str, body: str) -> bool:
        return bool(self._apprise.notify(title=title, body=body, body_format="text"))


def targets_from_environment() -> list[Target]:
    urls = filter(None, _BETWEEN_URLS.split(os.environ.get(URLS, "")))
    return [Target(place, url) for place, url in enumerate(urls, 1)]

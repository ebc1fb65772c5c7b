"""What became of a request: what the tracker states, and failing that, what the thread says."""

import re
from typing import Literal, NamedTuple

from threadsift.core.labels import CardLine, Kind, Outcome
from threadsift.core.threads import OPENING_PARTS, Thread
from threadsift.core.tracker_labels import Facet, facet_of, names_of
from threadsift.digest.cards.attachments import leads_on, with_attachment
from threadsift.digest.cards.sentences import one_a_post, surest
from threadsift.digest.entries import Entry
from threadsift.digest.quotes import Quote
from threadsift.text.bots import is_automatic

# The names that trackers give their resolutions and statuses. GitHub's default, "completed", says nothing.
_NAMES = {
    Outcome.DUPLICATE: r"(?:as )?dup(?:e|li[ck]\w+)?|doublon|дубликат|重复|重複",
    Outcome.DELIVERED: r"fixed|done|complete|implemented|shipped|released|delivered|behoben|corrigé|исправлено",
    Outcome.EXISTS: r"already (?:exists|possible|implemented)",
    Outcome.PLANNED: r"planned|accepted|approved|started|in (?:progress|development)|on (?:the )?roadmap",
    Outcome.DECLINED: r"won ?t ?(?:fix|do)|not planned|declined|rejected|out of scope|cancell?ed|"
    r"abgelehnt|rejeté|rechazada|rejeitada|rifiutato|отклонена|已拒绝|却下",
}
_ANY_NAME = "|".join(f"(?P<{outcome}>{names})" for outcome, names in _NAMES.items())
_NAMED = re.compile(f"(?:(?:status|state|resolution|closed) )?(?:{_ANY_NAME})")
_NO_PLAN = re.compile(r"backlog|unplanned|unscheduled|future|some ?day|later|icebox|wish ?list|triage|needs|^-*$")
_REFUSALS = (Outcome.DECLINED, Outcome.DUPLICATE, Outcome.EXISTS)

# The share of requests with each outcome that are closed. `python -m recipes.card_thresholds` prints it.
CLOSED_SHARE = {"delivered": 0.98, "exists": 0.95, "planned": 0.67, "declined": 0.86, "duplicate": 0.94, "none": 0.49}
# The text often shows the state too, and some teams close nothing, so the state counts as half a clue.
_WEIGHT_OF_STATE = 0.5
_WEIGHT_OF_NONE = 0.7  # the network says it too often


class Stated(NamedTuple):
    """An outcome, and the field of the thread that states it."""

    outcome: Outcome
    field: Literal["duplicate_of", "state_reason", "state", "label", "milestone", "pull_request"]
    value: str


def outcome_of(entry: Entry) -> Outcome | None:
    stated = stated_outcome(entry)
    return stated.outcome if stated else _told(entry)


def stated_outcome(entry: Entry) -> Stated | None:
    thread = entry.thread
    if thread.duplicate_of:
        return Stated(Outcome.DUPLICATE, "duplicate_of", thread.duplicate_of)
    reason = thread.state_reason if thread.is_closed else None
    if reason and (outcome := _named(reason) or _dismissed(reason)):
        # Trackers have one word for every way of closing without a change, and the comments say which it was.
        if outcome is Outcome.DECLINED and ((told := _told(entry)) in _REFUSALS or _went_stale(thread)):
            return Stated(outcome, "state_reason", reason) if told is outcome else None
        return Stated(outcome, "state_reason", reason)
    for label in thread.labels or ():
        if (outcome := _named(label)) and not (outcome is Outcome.PLANNED and thread.is_closed):
            return Stated(outcome, "label", label)
    # A thread that is refused often keeps its milestone, or a pull request that was never merged.
    if not (thread.is_closed and (_told(entry) in _REFUSALS or _went_stale(thread))):
        outcome = Outcome.DELIVERED if thread.is_closed else Outcome.PLANNED
        if thread.milestone and not _NO_PLAN.search(thread.milestone.casefold()):
            return Stated(outcome, "milestone", thread.milestone)
        if thread.pull_request:
            return Stated(outcome, "pull_request", thread.pull_request)
    if thread.state and not thread.is_closed and _named(thread.state) is Outcome.PLANNED:
        return Stated(Outcome.PLANNED, "state", thread.state)
    return None


def status_of(entry: Entry) -> Quote | None:
    """The sentence that tells the outcome. There is none beside a plan that the tracker states, which is newer."""
    lines = surest(CardLine.STATUS, entry, reversed(entry.lines))
    if lines and entry.thread.outcome_scores and lines[0].score(CardLine.STATUS) < 1:  # else a person has said so
        stated, told = stated_outcome(entry), _told(entry)
        if told is None or (stated and (stated.outcome is not told or told is Outcome.PLANNED)):
            return None
    quotes = (Quote.of(entry, line) for line in lines)
    return next((with_attachment(quote) if leads_on(quote.text) else quote for quote in quotes), None)


def _told(entry: Entry) -> Outcome | None:
    """The network reads only the text, so Bayes' rule adds the state."""
    if entry.kind != Kind.FEATURE and not one_a_post(CardLine.STATUS, entry):
        return None  # it learned outcomes on requests alone
    scores, is_closed = entry.thread.outcome_scores, entry.thread.is_closed

    def chance(name: str) -> float:
        of_state = 1 if is_closed is None else CLOSED_SHARE[name] if is_closed else 1 - CLOSED_SHARE[name]
        return float(scores.get(name, 0.0) * of_state**_WEIGHT_OF_STATE * (_WEIGHT_OF_NONE if name == "none" else 1))

    best = max(CLOSED_SHARE, key=chance)
    if best == "none" or not chance(best) or (best != Outcome.PLANNED and is_closed is False and _is_hearsay(entry)):
        return None
    return Outcome(best)


def _is_hearsay(entry: Entry) -> bool:
    """The surest word of an outcome is a passer-by's, which settles nothing while the team keeps the thread open."""
    said = (line for line in entry.lines if line.part not in OPENING_PARTS)
    line = max(said, key=lambda line: line.score(CardLine.STATUS), default=None)
    post = entry.post(line.part) if line else entry.thread
    return (post.author_association or "").upper() == "NONE" and post.author != entry.thread.author


def _named(name: str) -> Outcome | None:
    named = _NAMED.fullmatch(names_of(name)[1])
    return Outcome(named.lastgroup or "") if named else None


def _dismissed(reason: str) -> Outcome | None:
    return Outcome.DECLINED if facet_of(reason) is Facet.DISMISSAL else None


def _went_stale(thread: Thread) -> bool:
    """Closed by a program, for want of activity: nobody decided anything."""
    notices = (comment.body or "" for comment in thread.comments[-2:] if is_automatic(comment))
    return any(re.search("stale|inactiv", text.casefold()) for text in [*(thread.labels or ()), *notices])

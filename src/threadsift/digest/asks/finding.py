"""Finds everything that was asked for: requests, and the asks that are buried in other threads."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from threadsift.core.labels import CardLine, InfoType, Kind
from threadsift.core.tracker_labels import KindMap, labels_of
from threadsift.digest.asks.members import Member, Origin
from threadsift.digest.cards.attachments import with_attachment
from threadsift.digest.cards.demand import Team
from threadsift.digest.cards.picking import distinct
from threadsift.digest.cards.sentences import labelled, one_a_post, surest
from threadsift.digest.entries import Entry
from threadsift.digest.quotes import Quote

_MOST_ASKS_IN_A_POST = 5


def members_of(entries: Sequence[Entry], team: Team) -> tuple[list[Member], list[Entry]]:
    """And the threads that were judged requests, but weakly, and against the tracker's label or with no ask."""
    members, doubted = [], []
    for entry in entries:
        whole = whole_thread(entry) if entry.kind == Kind.FEATURE else None
        if whole and _is_doubtful(whole):
            doubted.append(entry)
        elif whole:
            members.append(whole)
        members += _side_asks(entry, whole.ask if whole else None, team)
    return members, doubted


def whole_thread(entry: Entry) -> Member:
    """A thread that is a request. One with no title, or with one such as "Great app", is titled by its ask."""
    member = Member.of(entry)
    is_named = entry.title and not labelled(InfoType.SOCIAL, entry.own_lines("title"))
    if not is_named and (lines := entry.own_lines()):
        ask = max(lines, key=lambda line: line.ask_score)
        member = replace(member, ask=with_attachment(Quote.of(entry, ask)))
    kinds = KindMap().deciding(labels_of(entry.thread))
    label = next((label for label, kind in kinds.items() if kind in (Kind.BUG, Kind.QUESTION)), None)
    if label and Kind.FEATURE not in map(KindMap().kind_of, labels_of(entry.thread)):
        return replace(member, origin=Origin.MISLABELLED, label=label)
    return member


def _is_doubtful(whole: Member) -> bool:
    entry = whole.entry
    if whole.origin is Origin.MISLABELLED:
        return whole.score < entry.thresholds.against_a_label
    says_what = entry.title or any(surest(name, entry, entry.own_lines()) for name in (CardLine.ASK, CardLine.REASON))
    return whole.score < entry.thresholds.request and not says_what


def _side_asks(entry: Entry, own_ask: Quote | None, team: Team) -> Iterator[Member]:
    """Those for something other than the thread's subject. What the team says in passing is design talk."""
    if not entry.may_have(CardLine.BURIED):
        return
    own = [own_ask] if own_ask else []
    in_opening = (Quote.of(entry, line) for line in surest(CardLine.BURIED, entry, entry.own_lines()))
    others = (quote for quote in in_opening if not _is_the_threads_own(quote, own_ask))
    in_comments = (Quote.of(entry, line) for line in one_a_post(CardLine.BURIED, entry) if line.part != 0)
    for quote in [*distinct([*own, *others], _MOST_ASKS_IN_A_POST)[len(own) :], *in_comments]:
        score = quote.line.score(CardLine.BURIED)
        if score == 1 or not team.wrote(quote.post):  # 1 is a person's word
            yield Member(entry, Origin.COMMENT if quote.part else Origin.FEEDBACK, score, with_attachment(quote))


def _is_the_threads_own(quote: Quote, own_ask: Quote | None) -> bool:
    if own_ask:
        return own_ask.holds(quote)
    return quote.entry.kind == Kind.FEATURE and quote.line.ask_score > quote.line.score(CardLine.BURIED)

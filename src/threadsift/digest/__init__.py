"""From analyses to what a reader wants to know. Nothing here reads a source or writes a result."""

from threadsift.digest.asks.members import Member, Origin
from threadsift.digest.asks.templates import with_templates_marked
from threadsift.digest.building import make_digest
from threadsift.digest.cards.brief import Brief, brief_of
from threadsift.digest.cards.card import Card, card_of
from threadsift.digest.cards.demand import Demand, Team, demand_of
from threadsift.digest.cards.outcome import outcome_of
from threadsift.digest.cards.sentences import sentence_labels
from threadsift.digest.decisions import Address, Decisions
from threadsift.digest.entries import Entry, Line
from threadsift.digest.filtering import filtered
from threadsift.digest.obeying import address_of, target_of
from threadsift.digest.quotes import Excerpt, Quote
from threadsift.digest.results import Digest, Filters, Likely, Related, Request, Theme, Topic
from threadsift.digest.similarity.hits import Hit, Verdict
from threadsift.digest.similarity.similar import Match, similar_threads

__all__ = [
    "Address",
    "Brief",
    "Card",
    "Decisions",
    "Demand",
    "Digest",
    "Entry",
    "Excerpt",
    "Filters",
    "Hit",
    "Likely",
    "Line",
    "Match",
    "Member",
    "Origin",
    "Quote",
    "Related",
    "Request",
    "Team",
    "Theme",
    "Topic",
    "Verdict",
    "address_of",
    "brief_of",
    "card_of",
    "demand_of",
    "filtered",
    "make_digest",
    "outcome_of",
    "sentence_labels",
    "similar_threads",
    "target_of",
    "with_templates_marked",
]

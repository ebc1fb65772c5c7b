"""Joins the asks that are one request: by a person's word, then by the tracker's, then where the scorer is sure."""

import re
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import product as every_pair

import numpy as np

from threadsift.digest.asks.members import Member
from threadsift.digest.decisions import Decisions, members_by_address
from threadsift.digest.entries import Entry
from threadsift.digest.grouping.products import Product
from threadsift.digest.grouping.stated import Stated, originals_of
from threadsift.digest.similarity.pairs import Pairs, Wordings
from threadsift.digest.similarity.terms import without_markup_noise

_MOST_CHECKED = 5  # wordings on each side of a merge, so that a huge group does not take quadratic time
_LEAST_AGREEMENT = 0.5


class Joins:
    """Sets of members, which grow unless that would put two together that a person has set apart."""

    def __init__(self, members: Iterable[Member], apart: Iterable[tuple[Member, Member]]) -> None:
        self.sets = {member: [member] for member in members}
        self._apart: dict[Member, set[Member]] = {}
        for one, other in apart:
            self._apart.setdefault(one, set()).add(other)
            self._apart.setdefault(other, set()).add(one)

    def are_apart(self, one: Member, other: Member) -> bool:
        smaller, larger = sorted([self.sets[one], self.sets[other]], key=len)
        return any(self.sets[rival] is larger for member in smaller for rival in self._apart.get(member, ()))

    def join(self, one: Member, other: Member) -> None:
        smaller, larger = sorted([self.sets[one], self.sets[other]], key=len)
        if smaller is not larger and not self.are_apart(one, other):
            larger += smaller
            self.sets.update(dict.fromkeys(smaller, larger))


def joined(
    members: Sequence[Member], products: Iterable[Product], stated: Mapping[Entry, Stated], decisions: Decisions
) -> Joins:
    at = members_by_address(members) if decisions.same or decisions.apart else {}
    same, apart = ([(at[a], at[b]) for a, b in own if a in at and b in at] for own in (decisions.same, decisions.apart))
    joins = Joins(members, apart)
    for one, other in [*same, *_by_the_tracker(members, stated), *(pair for p in products for pair in _by_text(p))]:
        joins.join(one, other)
    return joins


def _by_the_tracker(members: Sequence[Member], stated: Mapping[Entry, Stated]) -> Iterator[tuple[Member, Member]]:
    """Two duplicates of one thread are the same, even if that thread is no request or is not in the sources."""
    whole = {member.entry: member for member in members if member.is_the_thread}
    first: dict[Hashable, Member] = dict(whole.items())
    for entry, member in whole.items():
        for original in originals_of(entry, stated):
            yield first.setdefault(original, member), member


def _by_text(product: Product) -> Iterator[tuple[Member, Member]]:
    wordings = product.wordings
    firsts: dict[int, Member] = {}
    copies: dict[tuple[int, str], Member] = {}
    is_shared = np.bincount(list(product.rows.values())) > 1
    for member, row in product.rows.items():
        firsts.setdefault(row, member)
        if is_shared[row] and wordings.says_something[row]:
            yield copies.setdefault((row, _whole_text(member)), member), member
    yield from ((firsts[first], firsts[second]) for first, second in sure_links(wordings, product.pairs))


def sure_links(wordings: Wordings, pairs: Pairs) -> Iterator[tuple[int, int]]:
    """The wordings of both sides must agree, so that A and C never meet by way of B."""
    clusters: dict[int, list[int]] = {}
    is_sure = pairs.chances >= wordings.weights.least_same
    for first, second in zip(pairs.first[is_sure].tolist(), pairs.second[is_sure].tolist(), strict=True):
        ours, theirs = sorted((clusters.setdefault(row, [row]) for row in (first, second)), key=len)
        if ours is theirs:
            continue
        across = np.array(list(every_pair(ours[:_MOST_CHECKED], theirs[:_MOST_CHECKED]))).T
        if len(theirs) == 1 or wordings.judged(*across).chances.mean() >= _LEAST_AGREEMENT:
            theirs += ours
            clusters.update(dict.fromkeys(ours, theirs))
            yield first, second


def _whole_text(member: Member) -> str:
    """Posts that open alike can still differ in a link, in code, or further down."""
    body = "" if member.ask else member.entry.thread.body or ""
    return " ".join(re.findall(r"\w+", without_markup_noise(body).casefold()))

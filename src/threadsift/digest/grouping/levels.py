"""From asks to requests, and from those to topics, themes and likely pairs."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from threadsift.core.labels import Kind
from threadsift.core.progress import tracked
from threadsift.digest.asks.members import Member, precedence
from threadsift.digest.cards.card import card_of
from threadsift.digest.cards.demand import Demand, Team, demand_of
from threadsift.digest.decisions import Decisions
from threadsift.digest.entries import Entry
from threadsift.digest.grouping.placing import placed
from threadsift.digest.grouping.products import Product, products_of
from threadsift.digest.grouping.same import joined
from threadsift.digest.grouping.stated import Stated
from threadsift.digest.results import Likely, Related, Request, Theme, Topic
from threadsift.digest.similarity.vectors import Encode, make_room_for
from threadsift.digest.similarity.weights import bundled_weights

_MOST_RELATED = 3
_LEAST_RELATED, _LEAST_RELATED_IF_LIKELY = 0.55, 0.4  # cosines


class Levels(NamedTuple):
    requests: list[Request]  # ranked, with the open ones first
    topics: tuple[Topic, ...]
    themes: tuple[Theme, ...]
    likely: tuple[Likely, ...]
    long_shots: tuple[Likely, ...]


def levels_of(
    asks: Sequence[Member],
    entries: Sequence[Entry],
    stated: Mapping[Entry, Stated],
    team: Team,
    decisions: Decisions,
    encode: Encode,
    one_product: bool,
) -> Levels:
    order = {entry: place for place, entry in enumerate(entries)}
    members = sorted(asks, key=lambda member: (_is_stated(member, stated), precedence(member), order[member.entry]))
    products = products_of(members, encode, one_product)
    joins = joined(members, products.values(), stated, decisions)
    for product in products.values():
        del product.wordings.views  # its largest table, which only judging needs
    make_room_for(len(entries))

    own_members: dict[int, list[Member]] = defaultdict(list)
    for member in members:
        own_members[id(joins.sets[member])].append(member)
    groups = {own[0]: own for own in sorted(own_members.values(), key=lambda own: order[own[0].entry])}
    # A bug that the tracker calls a duplicate, and that a person has set apart, is a bug again.
    groups = {lead: own for lead, own in groups.items() if any(map(_asks_by_itself, own))}
    lead_of = {member: lead for lead, own in groups.items() for member in own}
    asking = {member.entry for member in lead_of if member.is_the_thread}
    bugs = [entry for entry in entries if entry.kind == Kind.BUG and entry not in asking]
    places, bugs_of = placed(groups, products, bugs, decisions, encode)

    pairs = _near_pairs(products.values(), lead_of)
    related: dict[Member, list[Related]] = defaultdict(list)
    least_likely = bundled_weights().least_likely
    for (one, other), (chance, cosine) in pairs.items():
        is_related = cosine >= (_LEAST_RELATED_IF_LIKELY if chance >= least_likely else _LEAST_RELATED)
        for lead, near in ((one, other), (other, one)) if is_related else ():
            if len(related[lead]) < _MOST_RELATED and near.entry is not lead.entry:
                related[lead].append(Related(near, cosine))
    vectors = {member: p.wordings.vectors[row] for p in products.values() for member, row in p.rows.items()}

    def described(member: Member) -> Member:
        called = stated[member.entry].comment if _is_stated(member, stated) and lead_of[member] is not member else None
        similarity = round(max(0.0, float(np.dot(vectors[member], vectors[lead_of[member]]))), 4)
        return replace(member, similarity=similarity, called_duplicate=called)

    requests = {}
    for lead, own in tracked(list(groups.items()), "Writing cards"):
        shown = (lead, *map(described, own[1:]))
        requests[lead] = Request(shown, tuple(related[lead]), demand_of(shown, team), card_of(shown), *places[lead])
    ranked = sorted(requests.values(), key=_rank, reverse=True)
    queue = [
        Likely(requests[one], requests[other], chance)
        for (one, other), (chance, _) in pairs.items()
        if not joins.are_apart(one, other)
    ]
    likely = tuple(pair for pair in queue if pair.score >= least_likely)
    long_shots = tuple(queue[len(likely) : len(ranked)])
    return Levels(ranked, _topics(ranked, team), _themes(ranked, bugs_of, team), likely, long_shots)


def _asks_by_itself(member: Member) -> bool:
    return member.entry.kind == Kind.FEATURE or bool(member.ask)


def _is_stated(member: Member, stated: Mapping[Entry, Stated]) -> bool:
    return member.is_the_thread and member.entry in stated


def _near_pairs(
    products: Iterable[Product], lead_of: Mapping[Member, Member]
) -> dict[tuple[Member, Member], tuple[float, float]]:
    """The leads of two requests, with the chance that they are one and their cosine. The likeliest come first."""
    found = []
    for product in products:
        leads = {row: lead_of.get(member) for member, row in reversed(product.rows.items())}
        first, second, chances = product.pairs
        cosines = product.wordings.cosine(first, second)
        is_near = (chances >= bundled_weights().least_likely) | (cosines >= _LEAST_RELATED)
        is_near[np.argsort(-chances)[: 2 * len(product.rows)]] = True  # for long shots; some lie within one request
        for one, other, chance, cosine in zip(*(a[is_near].tolist() for a in (*product.pairs, cosines)), strict=True):
            found.append((round(chance, 4), round(cosine, 4), leads[one], leads[other]))
        # Copies that were not joined differ in a link or in code.
        found += [(bundled_weights().least_likely, 1.0, leads[row], lead_of.get(m)) for m, row in product.rows.items()]
    pairs: dict[tuple[Member, Member], tuple[float, float]] = {}
    for chance, cosine, one, other in sorted(found, key=lambda pair: pair[:2], reverse=True):
        if one and other and one is not other and (other, one) not in pairs:
            pairs.setdefault((one, other), (chance, cosine))
    return pairs


def _rank(request: Request) -> tuple[object, ...]:
    return not request.is_closed, request.demand.rank


def _demand_for(requests: Iterable[Request], team: Team) -> Demand:
    return demand_of([member for request in requests for member in request.members], team)


def _topics(ranked: Sequence[Request], team: Team) -> tuple[Topic, ...]:
    by_name = defaultdict(list)
    for request in ranked:
        by_name[request.topic].append(request)
    topics = (
        Topic(name, tuple(own), len(own), _demand_for([r for r in own if not r.is_closed] or own, team), own[0].theme)
        for name, own in by_name.items()
        if name
    )
    return tuple(sorted(topics, key=lambda topic: (not topic.requests[0].is_closed, topic.demand.rank), reverse=True))


def _themes(ranked: Sequence[Request], bugs_of: Mapping[str, list[Entry]], team: Team) -> tuple[Theme, ...]:
    by_name = defaultdict(list)
    for request in ranked:
        if request.theme:
            by_name[request.theme].append(request)
    counted = {request for request in ranked if not request.is_closed} or set(ranked)
    demands = {name: _demand_for(filter(counted.__contains__, own), team) for name, own in by_name.items()}
    total = sum(demand.weight for demand in demands.values()) or 1
    themes = (
        Theme(name, tuple(own), len(own), demands[name], demands[name].weight / total, tuple(bugs_of.get(name, ())))
        for name, own in by_name.items()
    )
    return tuple(sorted(themes, key=lambda theme: (-theme.share, -theme.size)))

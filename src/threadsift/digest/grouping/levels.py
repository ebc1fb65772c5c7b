"""Sorts requests into topics and themes."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from threadsift.core.labels import Kind
from threadsift.digest import words
from threadsift.digest.cards.demand import Demand, Team, demand_of
from threadsift.digest.entries import Entry
from threadsift.digest.results import Likely, Request, Theme, Topic
from threadsift.model.inputs import Floats
from threadsift.model.meaning import meanings_of


def levels(
    requests: Sequence[Request], entries: Sequence[Entry], team: Team, jobs: int | None
) -> tuple[list[Request], tuple[Topic, ...], tuple[Theme, ...], tuple[Likely, ...]]:
    if len(requests) < 2:
        return list(requests), (), (), ()
    vectors = meanings_of([request.title for request in requests], jobs)
    small = [own for own in _ward(vectors, max(1, len(requests) // 4)) if len(own) > 1]
    large = _ward(vectors, min(25, max(1, round(len(requests) ** 0.5 / 1.5))))
    used: set[str] = set()

    def unique(name: str) -> str:
        while name in used:
            name += " (more)"
        used.add(name)
        return name

    def commonest(own: list[int]) -> str:
        found = [word.lower() for place in own for word in words.tokens(requests[place].title)]
        return max((w for w in found if words.topic(w)), key=found.count, default="other").capitalize()

    theme_names = [unique(commonest(own)) for own in large]
    topic_names = [unique(requests[own[0]].title) for own in small]
    theme_of = {place: name for own, name in zip(large, theme_names, strict=True) for place in own}
    topic_of = {place: name for own, name in zip(small, topic_names, strict=True) for place in own}
    placed = [replace(r, topic=topic_of.get(place), theme=theme_of[place]) for place, r in enumerate(requests)]

    def demand(own: list[int]) -> Demand:
        return demand_of([member for place in own for member in placed[place].members], team)

    bugs = [entry for entry in entries if entry.kind == Kind.BUG]
    centres = np.stack([vectors[own].mean(axis=0) for own in large])
    nearest = (meanings_of([bug.title for bug in bugs], jobs) @ centres.T).argmax(axis=1)
    demands = list(map(demand, large))
    total = sum(own.rank[0] for own in demands) or 1
    themes = [
        Theme(
            theme_names[n],
            tuple(placed[place] for place in own),
            len(own),
            demands[n],
            demands[n].rank[0] / total,
            tuple(bug for bug, theme in zip(bugs, nearest, strict=True) if theme == n),
        )
        for n, own in enumerate(large)
    ]
    topics = [
        Topic(name, tuple(placed[place] for place in own), len(own), demand(own), theme_of[own[0]])
        for own, name in zip(small, topic_names, strict=True)
    ]
    likely = [Likely(placed[own[0]], placed[own[1]], float(vectors[own[0]] @ vectors[own[1]])) for own in small]
    return (
        placed,
        tuple(sorted(topics, key=lambda topic: topic.demand.rank, reverse=True)),
        tuple(sorted(themes, key=lambda theme: -theme.share)),
        tuple(sorted(likely, key=lambda pair: -pair.score)),
    )


def _ward(vectors: Floats, count: int) -> list[list[int]]:
    clusters, sizes = {place: [place] for place in range(len(vectors))}, np.ones(len(vectors))
    costs = 1 - (vectors @ vectors.T).astype(float)
    np.fill_diagonal(costs, np.inf)
    while len(clusters) > count:
        a, b = sorted(divmod(int(costs.argmin()), len(costs)))
        merged = (sizes[a] + sizes) * costs[a] + (sizes[b] + sizes) * costs[b] - sizes * costs[a, b]
        costs[a] = costs[:, a] = merged / (sizes[a] + sizes[b] + sizes)
        costs[b] = costs[:, b] = np.inf
        sizes[a] += sizes[b]
        clusters[a] += clusters.pop(b)
    return list(map(sorted, clusters.values()))

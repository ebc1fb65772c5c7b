"""Small sets of near requests, by Ward's method over each one's nearest others."""

import heapq

import numpy as np

from threadsift.digest.similarity.vectors import Places, nearest
from threadsift.model.inputs import Floats

_NEIGHBOURS = 10
_LEAST_COSINE = 0.18
_GREATEST_COST, _COST_OF_ANOTHER_THEME = 1.2, 0.14
_USUAL_SIZE = 5.5  # of the topic that the average request is in
_MOST_COUNTED = 6  # of a request's asks


def topics_of(vectors: Floats, asks: Places, themes: Places) -> list[list[int]]:
    """Every place once. One that is near nothing is alone. Requests of different themes must be nearer to meet."""
    places, cosines = nearest(vectors, _NEIGHBOURS)
    near: dict[int, set[int]] = {place: set() for place in range(len(vectors))}
    queue = []
    for place, rank in np.argwhere(cosines >= _LEAST_COSINE).tolist():
        if (other := int(places[place, rank])) not in near[place]:
            near[place].add(other)
            near[other].add(place)
            cost = 1 - cosines[place, rank] + _COST_OF_ANOTHER_THEME * (themes[place] != themes[other])
            queue.append((float(cost), place, other))
    heapq.heapify(queue)

    # A merged topic takes a new number, which voids what the queue holds of its parts.
    topics, new = {place: [place] for place in near}, len(vectors)
    marks = np.eye(themes.max() + 1, dtype=np.float32)[themes] * _COST_OF_ANOTHER_THEME**0.5
    centres, counts = np.hstack([vectors, marks]), np.ones(2 * len(vectors), np.float32)
    rows = np.arange(2 * len(vectors))  # in `centres`, where a merged topic takes over from its first part
    sizes = asks.clip(max=_MOST_COUNTED).tolist()
    room = _USUAL_SIZE * sum(sizes) - sum(size**2 for size in sizes)
    while queue and room > 0:
        cost, one, other = heapq.heappop(queue)
        if cost > _GREATEST_COST:
            break
        if one not in topics or other not in topics or 2 * sizes[one] * sizes[other] > room:
            continue
        room -= 2 * sizes[one] * sizes[other]
        sizes.append(sizes[one] + sizes[other])
        topics[new], counts[new] = topics.pop(one) + topics.pop(other), counts[one] + counts[other]
        centre = (counts[one] * centres[rows[one]] + counts[other] * centres[rows[other]]) / counts[new]
        rows[new], centres[rows[one]] = rows[one], centre
        near[new] = (near.pop(one) | near.pop(other)) & topics.keys()
        rivals = sorted(near[new])
        costs = ((centres[rows[rivals]] - centre) ** 2).sum(axis=1) / (1 / counts[rivals] + 1 / counts[new])
        for rival, rival_cost in zip(rivals, costs.tolist(), strict=True):
            near[rival].add(new)
            heapq.heappush(queue, (rival_cost, rival, new))
        new += 1
    return sorted(map(sorted, topics.values()))

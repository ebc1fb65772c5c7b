"""Decides whether two asks of one project want the same thing."""

from collections.abc import Iterator, Sequence
from functools import cache

from threadsift.digest import paraphrases
from threadsift.digest.asks.members import Member
from threadsift.digest.closeness import Closeness, Neighbour
from threadsift.digest.documents import Document
from threadsift.digest.gists import Gist
from threadsift.digest.sameness import contradict, say_the_same

_NEIGHBOURS, _POSSIBLE_RIVALS = 10, 5
_LEAST_SCORE = 0.27
_NAMESAKES_TRIED = 3


class Agreement:
    """Each of the `members` stands for the document at its place."""

    def __init__(self, closeness: Closeness, members: Sequence[Member]) -> None:
        documents = closeness.documents
        self._closeness = closeness
        self.neighbours = cache(lambda place: closeness.nearest(place, _NEIGHBOURS))
        self._gist = cache(lambda place: _gist_of(members[place], documents[place]))
        self._rarity = cache(closeness.index.rarity)

    def candidates(self) -> Iterator[tuple[int, int]]:
        """The pairs worth trying: those with one subject, which may share no word as written, and then the closest."""
        places = range(len(self._closeness.documents))
        namesakes: dict[frozenset[str], list[int]] = {}
        for place in places:
            if subject := self._gist(place).subject:
                earlier = namesakes.setdefault(subject, [])
                yield from ((other, place) for other in earlier[:_NAMESAKES_TRIED])
                earlier.append(place)
        close = {
            (-near.score, min(place, near.place), max(place, near.place))
            for place in places
            for near in self.neighbours(place)
            if near.score >= _LEAST_SCORE
        }
        yield from ((place, other) for _, place, other in sorted(close))

    def with_all(self, place: int, others: Sequence[int]) -> bool:
        return all(self._holds(place, pair) for pair in self._closeness.compared(place, others))

    def _holds(self, place: int, pair: Neighbour) -> bool:
        ours, theirs = self._gist(place), self._gist(pair.place)
        if contradict(ours, theirs):
            return False
        if say_the_same(ours, theirs, pair, self._rarity):
            return True
        if not paraphrases.may_be_one(ours, theirs, pair, self._rarity):
            return False
        both, asks = (place, pair.place), len(self._closeness.documents)
        rivals = (
            near
            for one in both
            for near in self.neighbours(one)[:_POSSIBLE_RIVALS]
            if near.place not in both and paraphrases.are_rivals(self._gist(one), self._gist(near.place))
        )
        return paraphrases.is_enough(paraphrases.signals_of(ours, theirs, pair, rivals, self._rarity, asks))


def _gist_of(member: Member, document: Document) -> Gist:
    ask = None if member.ask else max(member.lines(), key=lambda line: line.ask_score, default=None)
    return Gist.of(document, ask.text if ask and ask.ask_score >= 0.5 else "", member.post.author)

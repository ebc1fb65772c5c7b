"""Decides whether two asks of one project want the same thing."""

from collections.abc import Iterator, Sequence
from functools import cache

from threadsift.digest import words
from threadsift.digest.closeness import Closeness, Neighbour
from threadsift.digest.documents import Document
from threadsift.digest.members import Member
from threadsift.digest.paraphrases import Fit, fit_of, stand_apart
from threadsift.digest.sameness import Gist, is_same
from threadsift.model.meaning import meanings_of

_NEIGHBOURS = 10
_FEWEST_TO_SHOW_A_FAMILY = 50  # among fewer asks, two siblings would stand apart too


class Agreement:
    """Each of the `members` stands for the document at its place."""

    def __init__(self, closeness: Closeness, members: Sequence[Member]) -> None:
        documents = closeness.documents
        self._closeness = closeness
        self.neighbours = cache(lambda place: closeness.nearest(place, _NEIGHBOURS))
        self.gist = cache(lambda place: _gist_of(members[place], documents[place]))
        self._rarity = cache(closeness.index.rarity)
        self._title_meaning = cache(lambda place: meanings_of([words.without_links(documents[place].title)])[0])

    def with_all(self, place: int, others: Sequence[int]) -> bool:
        return all(self._holds(place, pair) for pair in self._closeness.compared(place, others))

    def _holds(self, place: int, pair: Neighbour) -> bool:
        ours, theirs = self.gist(place), self.gist(pair.place)
        if is_same(ours, theirs, pair.by_words, self._rarity):
            return True
        fit = fit_of(ours, theirs, pair)
        if fit is Fit.NONE or (fit is Fit.LOOSE and len(self._closeness.documents) < _FEWEST_TO_SHOW_A_FAMILY):
            return False
        both = place, pair.place
        rivals = [rival for one in both for rival in self._rivals(one) if rival.place not in both]
        by_titles = float(self._title_meaning(place) @ self._title_meaning(pair.place))
        return stand_apart(ours, theirs, pair, by_titles, rivals)

    def _rivals(self, place: int) -> Iterator[Neighbour]:
        """Further wordings of the same ask are no rivals, or the most wanted requests would be the ones left apart."""
        for pair in self.neighbours(place):
            ours, theirs = self.gist(place), self.gist(pair.place)
            if not is_same(ours, theirs, pair.by_words, self._rarity) and fit_of(ours, theirs, pair) is not Fit.CLOSE:
                yield pair


def _gist_of(member: Member, document: Document) -> Gist:
    ask = None if member.ask else max(member.lines(), key=lambda line: line.ask_score, default=None)
    return Gist.of(document, ask.text if ask and ask.ask_score >= 0.5 else "", member.post.author)

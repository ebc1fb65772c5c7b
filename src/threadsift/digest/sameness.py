"""Tells the same request from its sibling.

"Support Notion" and "Support Slack" share as many words as two duplicates do. What differs is that each has a word of
its own, in the same place, which the other never says. So the score only admits a pair, and the titles decide.
"""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from threadsift.digest import words
from threadsift.digest.documents import Document

# A word of one title alone that makes it another request, whatever the rest says.
_DECISIVE = words.stems(
    """not no non never without remove delete drop disable hide stop revert rollback deprecate undo off out before after
    ios android windows linux macos mac osx iphone ipad web mobile desktop frontend backend server client cli import
    export read write input output upload download doc test"""
)
_NAME = re.compile(r".*\d.*|.+[A-Z].*|.*[_+#].*")
_MEMBER_NAME = re.compile(r"(?<=\w)(?:\.|::)([A-Za-z]\w+)")
_BETTER = re.compile(r"\b(?:improv|enhanc|optimi[sz]|refactor|rework|better\b)", re.IGNORECASE)
_DIRECTION = re.compile(r"(\w+) (?:to|into) (?:an? |the )?(\w+)")

LEAST_SCORE = 0.25
# The least score that each way of agreeing needs.
_SAME_WORDS, _MENTIONED_WORDS, _ONE_FURTHER_WORD, _OPEN_ENDED = 0.33, 0.38, 0.55, 0.7
_LEAST_OVERLAP, _LEAST_OVERLAP_UNMENTIONED = 0.5, 0.62
_LEAST_OVERLAP_OF_ASKS = 0.7


@dataclass(frozen=True, slots=True)
class Gist:
    """What a request is about, as stems."""

    wording: str  # the title as written
    author: str | None
    title: frozenset[str]
    ask: frozenset[str]
    mentioned: frozenset[str]
    names: frozenset[str]  # of products, versions and identifiers in the title
    is_open_ended: bool  # "Improve search" can mean anything, and is not "Add search"
    numbers: tuple[str, ...]
    directions: frozenset[tuple[str, str]]

    @classmethod
    def of(cls, document: Document, ask: str = "", author: str | None = None) -> "Gist":
        title, tokens = words.topic(document.title), words.tokens(words.without_links(document.title))
        # In A Title Like This, a capital means nothing.
        capitals_tell = any(token.islower() for token in document.title.split()[1:] if len(token) > 3)
        capitals_tell |= sum(token[0].isupper() for token in tokens[1:]) == 1
        names = [
            token
            for token in tokens
            if _NAME.fullmatch(token) or (capitals_tell and token[0].isupper() and not document.title.startswith(token))
        ]
        names += _MEMBER_NAME.findall(words.without_links(document.title))
        return cls(
            wording=document.title,
            author=author,
            title=frozenset(title),
            ask=frozenset(words.topic(ask)),
            mentioned=frozenset(title | words.stems(document.prose)),
            names=frozenset(piece for name in names for piece in words.pieces(name)),
            is_open_ended=_BETTER.search(document.title) is not None,
            numbers=tuple(re.findall(r"\d+", document.title)),
            directions=frozenset((words.stem(a), words.stem(b)) for a, b in _DIRECTION.findall(document.title)),
        )

    def has_the_author_of(self, other: "Gist") -> bool:
        """One person's two threads are the same thread sent twice, or two parts of a job."""
        return bool(self.author) and self.author == other.author


def is_same(first: Gist, second: Gist, score: float, rarity: Callable[[str], float]) -> bool:
    def overlap(some: frozenset[str], others: frozenset[str]) -> float:
        return _total(some & others, rarity) / (_total(some | others, rarity) or 1)

    if score < LEAST_SCORE or contradict(first, second) or _differ_in_a_name(first, second):
        return False
    if (first.is_open_ended or second.is_open_ended) and score < _OPEN_ENDED:
        return False
    own = first.title - second.title, second.title - first.title
    is_mentioned = own[0] <= second.mentioned and own[1] <= first.mentioned
    shared = overlap(first.title, second.title)
    if shared and not any(own):
        # A low score speaks against equal titles only where each has other text.
        return score >= _SAME_WORDS or first.mentioned <= second.mentioned or second.mentioned <= first.mentioned
    if _restates(first, second, overlap) or _restates(second, first, overlap):
        return True
    if all(own):
        return False
    if first.has_the_author_of(second) and not is_mentioned:
        return False
    if sum(not stem.isdigit() for stem in first.title & second.title) < 2 and not is_mentioned:
        return False  # "RFC 6455" is the whole, of which "RFC 6455 pings" is a part
    is_close = len(own[0] | own[1]) == 1 and shared >= _LEAST_OVERLAP_UNMENTIONED and score >= _ONE_FURTHER_WORD
    return is_close or (is_mentioned and shared >= _LEAST_OVERLAP and score >= _MENTIONED_WORDS)


def _restates(first: Gist, second: Gist, overlap: Callable[[frozenset[str], frozenset[str]], float]) -> bool:
    """Titles can say little of each other, as "Editing on the train" and "Offline notes" do, while the asks agree."""
    if not second.ask <= first.mentioned:
        return False  # "I can attach images, so add video" holds the title "Attach images" too
    own = first.ask or first.title
    return (
        first.title <= second.ask and len(own & second.ask) > 1 and overlap(own, second.ask) >= _LEAST_OVERLAP_OF_ASKS
    )


def contradict(first: Gist, second: Gist) -> bool:
    """The titles differ in a platform, a negation, a direction or a number."""
    if (first.title ^ second.title) & _DECISIVE or any(
        (b, a) in second.directions for a, b in first.directions if a != b
    ):
        return True
    return bool(first.numbers and second.numbers) and first.numbers != second.numbers


def _differ_in_a_name(first: Gist, second: Gist) -> bool:
    differing = first.title ^ second.title
    own_names = first.names & differing, second.names & differing
    return all(own_names) or not (own_names[0] <= second.mentioned and own_names[1] <= first.mentioned)


def _total(stems: Iterable[str], rarity: Callable[[str], float]) -> float:
    return sum(map(rarity, sorted(stems)))  # in one order, so that every run rounds alike

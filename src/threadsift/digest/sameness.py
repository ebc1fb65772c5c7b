"""What the words alone settle: that two asks are the same, or that they cannot be.

"Support Notion" and "Support Slack" share as many words as two duplicates do, and mean more nearly the same. What
differs is that each has a word of its own, in the same place. So no score decides, but the titles.
"""

import re
from collections.abc import Callable, Iterable
from itertools import takewhile

from threadsift.digest import words
from threadsift.digest.closeness import Neighbour
from threadsift.digest.gists import Gist
from threadsift.digest.synonyms import DEEDS, PLACES, THINGS, VAGUE

Rarity = Callable[[str], float]

# A word of one title alone that makes it another request, whatever the rest says.
_DECISIVE = words.stems(
    """not no non never delete drop disable hide stop revert rollback deprecate undo off before after ios android
    windows linux macos iphone ipad web mobile desktop frontend backend server cli import export upload download"""
)
_DECISIVE_IF_UNSAID = words.stems("read write input output client doc test out without")

_WEIGHT_OF_A_VAGUE_WORD = 0.3
_EVERYDAY = 0.45  # the rarity of "song" in a music player's tracker: a word that one thread in twenty has
_LEAST_BY_MEANING = 0.45
_LEAST_BY_WORDS_OF_ASKS, _LEAST_BY_WORDS_IF_OPEN_ENDED = 0.25, 0.7
_LEAST_OVERLAP_OF_ASKS = 0.7
_LEAST_SHARED_PATTERN = 0.5


def contradict(first: Gist, second: Gist) -> bool:
    """The titles differ in a platform, a negation, a direction, a number or a name."""
    ours, theirs = first.beyond(second), second.beyond(first)
    if (ours | theirs) & _DECISIVE or any((b, a) in second.directions for a, b in first.directions if a != b):
        return True
    if first.numbers and second.numbers and first.numbers != second.numbers:
        return True
    if ours & first.names and theirs & second.names:
        return True
    ours, theirs = ours & _DECISIVE_IF_UNSAID, theirs & _DECISIVE_IF_UNSAID
    return bool((ours and theirs) or second.unsaid(ours) or first.unsaid(theirs))


def say_the_same(first: Gist, second: Gist, pair: Neighbour, rarity: Rarity) -> bool:
    """In their titles, or in their asks."""
    if first.is_open_ended or second.is_open_ended:
        is_a_copy = first.is_open_ended == second.is_open_ended and pair.by_words >= _LEAST_BY_WORDS_IF_OPEN_ENDED
        return is_a_copy and _titles_agree(first, second)
    if _titles_agree(first, second):
        # A low score speaks against equal titles only where each has other text.
        return pair.by_meaning >= _LEAST_BY_MEANING or not (first.document.prose and second.document.prose)
    may_restate = pair.by_words >= _LEAST_BY_WORDS_OF_ASKS
    return may_restate and (_restates(first, second, rarity) or _restates(second, first, rarity))


def are_kin(first: Gist, second: Gist, rarity: Rarity) -> bool:
    """Siblings fill one pattern with different words. "Docker image" is the whole, and "ARM Docker image" a part."""
    ours, theirs = first.beyond(second), second.beyond(first)
    if _vague_words_tell(ours, theirs, first):
        return True
    ours, theirs = ours - VAGUE, theirs - VAGUE
    if ours and theirs:
        return _fill_one_pattern(first.wording, second.wording)
    return any(rarity(stem) > _EVERYDAY for stem in second.unsaid(ours) | first.unsaid(theirs))


def weight(stems: Iterable[str], rarity: Rarity) -> float:
    """Summed in one order, so that every run rounds alike."""
    return sum(rarity(stem) * (_WEIGHT_OF_A_VAGUE_WORD if stem in VAGUE else 1) for stem in sorted(stems))


def _titles_agree(first: Gist, second: Gist) -> bool:
    ours, theirs = first.beyond(second), second.beyond(first)
    if not (ours or theirs):
        return bool(first.title)
    return ours | theirs <= VAGUE and bool(first.subject) and not _vague_words_tell(ours, theirs, first)


def _vague_words_tell(ours: set[str], theirs: set[str], first: Gist) -> bool:
    if (ours | theirs) & DEEDS and len(first.subject - ours) < 2:
        return True  # "Custom emoji" is more than "Emoji", while "Custom font size" is no more than "Font size"
    return any(ours & kind and theirs & kind for kind in (THINGS, PLACES, DEEDS))


def _restates(first: Gist, second: Gist, rarity: Rarity) -> bool:
    """Titles can say little of each other, as "Editing on the train" and "Offline notes" do, while the asks agree."""
    own = first.ask or first.title
    if not first.title <= second.ask or len(own & second.ask) < 2:
        return False
    if first.unsaid(second.ask):
        return False  # "I can attach images, so add video" holds the title "Attach images" too
    return weight(own & second.ask, rarity) >= _LEAST_OVERLAP_OF_ASKS * weight(own | second.ask, rarity)


def _fill_one_pattern(first: str, second: str) -> bool:
    """They begin and end alike, as "Sort notes by date" and "Allow sorting of notes by title" do."""

    def as_written(title: str) -> list[str]:
        return re.findall(r"\w+", title.casefold())

    def telling(title: str) -> list[str]:
        return [stem for stem in map(words.stem, words.tokens(title)) if stem not in words.ASKING]

    def alike_at_first(ours: list[str], theirs: list[str]) -> int:
        return sum(takewhile(bool, map(str.__eq__, ours, theirs)))

    def are_alike(ours: list[str], theirs: list[str]) -> bool:
        alike = alike_at_first(ours, theirs) + alike_at_first(ours[::-1], theirs[::-1])
        return alike >= _LEAST_SHARED_PATTERN * min(len(ours), len(theirs))

    return any(are_alike(cut(first), cut(second)) for cut in (as_written, telling))

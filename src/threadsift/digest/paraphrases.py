"""Tells one request in other words from its sibling.

The encoder cannot: "Support Notion" and "Support Slack" mean more nearly the same than most duplicates do. But siblings
fill one pattern with different words, and come in families. Two paraphrases stand apart from all other requests, and
one post says what the other's title does. The limits were set on model-labelled pairs.
"""

import re
from collections.abc import Sequence
from enum import Enum, auto
from itertools import takewhile

from threadsift.digest import words
from threadsift.digest.closeness import Neighbour
from threadsift.digest.sameness import LEAST_SCORE, Gist, contradict

_LEAST_BY_MEANING, _LEAST_BY_TITLES = 0.6, 0.5
_UNSEEN_RIVAL = Neighbour(place=-1, score=0.25, by_words=0.15, by_meaning=0.5)
_USUAL_BY_TITLES = 0.75
_COST_OF_AN_UNSAID_WORD = 0.04
_LEAST_EVIDENCE = 0.13
_LEAST_SHARED_PATTERN = 0.5
_LETTERS_OF_A_ROOT = 5


class Fit(Enum):
    """How well the words allow two asks to be one."""

    NONE = auto()
    LOOSE = auto()  # a word that only one says may be a synonym, or may be the whole difference
    CLOSE = auto()  # each post has every word of the other's title


def fit_of(first: Gist, second: Gist, pair: Neighbour) -> Fit:
    if pair.by_words < LEAST_SCORE or pair.by_meaning < _LEAST_BY_MEANING or contradict(first, second):
        return Fit.NONE
    if first.is_open_ended or second.is_open_ended or first.has_the_author_of(second):
        return Fit.NONE
    own = first.title - second.title, second.title - first.title
    if not (first.title and second.title) or (own[0] & first.names and own[1] & second.names):
        return Fit.NONE
    if all(own) and _fill_one_pattern(first.wording, second.wording):
        return Fit.NONE
    unsaid = _unsaid(first, second), _unsaid(second, first)
    if not any(unsaid):
        return Fit.CLOSE
    if 2 * len(unsaid[0]) >= len(first.title) or 2 * len(unsaid[1]) >= len(second.title):
        return Fit.NONE  # "Video attachments" may well say that images can be attached
    if all(own) and not all(unsaid):
        return Fit.LOOSE
    is_a_name = unsaid[0] & first.names or unsaid[1] & second.names
    return Fit.NONE if is_a_name or max(map(len, unsaid)) > 1 else Fit.LOOSE


def stand_apart(first: Gist, second: Gist, pair: Neighbour, by_titles: float, rivals: Sequence[Neighbour]) -> bool:
    """The `rivals` are the other requests near to either of the two."""
    rivals = [*rivals, _UNSEEN_RIVAL]
    unsaid = len(_unsaid(first, second)) + len(_unsaid(second, first))
    if not unsaid:  # titles as far apart as "2FA" and "Two-factor authentication" then do no harm
        by_titles = max(by_titles, _USUAL_BY_TITLES)
    evidence = (
        (pair.by_meaning - max(rival.by_meaning for rival in rivals))
        + (pair.score - max(rival.score for rival in rivals)) / 2
        + (by_titles - _USUAL_BY_TITLES) / 2
        - _COST_OF_AN_UNSAID_WORD * unsaid
    )
    return by_titles >= _LEAST_BY_TITLES and evidence >= _LEAST_EVIDENCE


def _unsaid(gist: Gist, other: Gist) -> set[str]:
    """The words of a title that the other post has in no form."""
    roots = {stem[:_LETTERS_OF_A_ROOT] for stem in other.mentioned}
    return {stem for stem in gist.title if stem[:_LETTERS_OF_A_ROOT] not in roots}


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

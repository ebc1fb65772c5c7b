"""Weighs whether two asks whose words settle nothing are one request in other words.

The weights are a logistic regression's, fitted on model-labelled pairs.
"""

import math
from collections.abc import Iterable
from typing import NamedTuple

from threadsift.digest.closeness import Neighbour
from threadsift.digest.gists import Gist
from threadsift.digest.sameness import Rarity, are_kin, weight

_LEAST_BY_MEANING = 0.5
_UNSEEN_RIVAL = 0.45
_FEWEST_ASKS, _MOST_ASKS = 40, 300  # the sizes of most projects that the weights were fitted on


class Signals(NamedTuple):
    lead: float  # by meaning, over the nearest other request. Siblings come in families, and have none
    coverage: float  # the words that both titles have, as a share of those and the ones that the other post never says
    is_fuller: float  # one title holds the other, and the other's post has its further words
    crowd: float  # the logarithm of the number of asks. Among many, two come close by chance


_WEIGHTS = Signals(lead=5.3, coverage=2.5, is_fuller=1.4, crowd=-0.74)
_LEAST_EVIDENCE = 0.25  # odds of about three to one. At evens, every other such merge in new projects was wrong


def may_be_one(first: Gist, second: Gist, pair: Neighbour, rarity: Rarity) -> bool:
    if pair.by_meaning < _LEAST_BY_MEANING or first.is_open_ended or second.is_open_ended:
        return False
    for one, other in [(first, second), (second, first)]:
        if 2 * len(other.unsaid(one.beyond(other) & one.subject)) >= len(one.subject):
            return False  # "Alphabetical sorting" may well say that there is sorting by date
    shares_a_word = first.subject - first.beyond(second)
    return bool(shares_a_word) and not first.has_the_author_of(second) and not are_kin(first, second, rarity)


def are_rivals(first: Gist, second: Gist) -> bool:
    """Further wordings of one ask are no rivals, or the most wanted requests would be the ones left apart."""
    return bool(first.unsaid(second.subject) and second.unsaid(first.subject))


def signals_of(
    first: Gist, second: Gist, pair: Neighbour, rivals: Iterable[Neighbour], rarity: Rarity, asks: int
) -> Signals:
    ours, theirs = first.beyond(second), second.beyond(first)
    shared = (weight(first.title - ours, rarity) + weight(second.title - theirs, rarity)) / 2
    unsaid = weight(second.unsaid(ours) | first.unsaid(theirs), rarity)
    return Signals(
        lead=pair.by_meaning - max([_UNSEEN_RIVAL, *(rival.by_meaning for rival in rivals)]),
        coverage=shared / (shared + unsaid),
        is_fuller=bool(ours & first.subject) != bool(theirs & second.subject),
        crowd=math.log(min(max(asks, _FEWEST_ASKS), _MOST_ASKS)),
    )


def is_enough(signals: Signals) -> bool:
    return sum(signal * share for signal, share in zip(signals, _WEIGHTS, strict=True)) >= _LEAST_EVIDENCE

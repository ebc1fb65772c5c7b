"""Picks the few sentences of an opening post that say what is wanted, and why."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence

from threadsift.labels import InfoType, Role
from threadsift.text.masks import URL
from threadsift.text.templates import without_prefix
from threadsift.threads import Analysis, Sentence

MOST_ASKS = 2
MOST_REASONS = 3

_FEWEST_WORDS = 4
_LEAST_SECOND_ASK = 0.6
_LEAST_MOTIVATION = 0.5
_SAME_WORDS_SHARE = 0.8


def asks(analysis: Analysis) -> list[Sentence]:
    """The surest intents in the body. One that only repeats the title is left out."""
    intents = [sentence for sentence in _body(analysis) if sentence.role == Role.INTENT]
    intents.sort(key=_role_score, reverse=True)
    sure = intents[:1] + [s for s in intents[1:] if _role_score(s) >= _LEAST_SECOND_ASK]
    return _distinct(analysis, sure, MOST_ASKS)


def reasons(analysis: Analysis) -> list[Sentence]:
    """Benefits and drawbacks, then other sentences that give a motive."""
    body = _body(analysis)
    stated = [sentence for sentence in body if sentence.role in (Role.BENEFIT, Role.DRAWBACK)]
    stated.sort(key=_role_score, reverse=True)
    motives = [
        sentence
        for sentence in body
        if sentence.role in (Role.CURRENT_BEHAVIOR, Role.EXPLANATION)
        and sentence.info_type == InfoType.MOTIVATION
        and _type_score(sentence) >= _LEAST_MOTIVATION
    ]
    motives.sort(key=_type_score, reverse=True)
    return _distinct(analysis, stated + motives, MOST_REASONS, lambda sentence: sentence not in stated)


def confidence(scores: Mapping[str, float], label: str | None) -> float:
    """The label's score. A label that the scores do not favour was set by a person, and is certain."""
    score = scores.get(label or "", 0.0)
    return score if scores and score == max(scores.values()) else 1.0


def _role_score(sentence: Sentence) -> float:
    return confidence(sentence.scores.get("role", {}), sentence.role)


def _type_score(sentence: Sentence) -> float:
    return confidence(sentence.scores.get("info_type", {}), sentence.info_type)


def _body(analysis: Analysis) -> list[Sentence]:
    """The body's sentences that say enough to be read alone."""
    return [s for s in analysis.sentences if s.part == 0 and len(_words(analysis.text_of_sentence(s))) >= _FEWEST_WORDS]


def _distinct(
    analysis: Analysis,
    best_first: Iterable[Sentence],
    count: int,
    goes_last: Callable[[Sentence], bool] = lambda _: False,
) -> list[Sentence]:
    """Up to `count` that repeat neither the title nor each other, in the order they were written."""
    seen = [_words(without_prefix(analysis.title or ""))]
    chosen: list[Sentence] = []
    for sentence in best_first:
        words = _words(analysis.text_of_sentence(sentence))
        if not any(_repeats(words, earlier) for earlier in seen):
            seen.append(words)
            chosen.append(sentence)
        if len(chosen) == count:
            break
    return sorted(chosen, key=lambda sentence: (goes_last(sentence), sentence.start))


def _repeats(words: Sequence[str], earlier: Sequence[str]) -> bool:
    return sum(word in earlier for word in words) >= len(words) * _SAME_WORDS_SHARE


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", re.sub(URL, "", text).lower())

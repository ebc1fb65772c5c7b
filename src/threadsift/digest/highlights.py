"""Picks the few sentences of an opening post that say what is wanted, and why.

The two sentence heads check each other: an ask should also read as expected behavior, and a reason as motivation.
"""

import re
from collections.abc import Iterable, Mapping, Sequence

from threadsift.labels import InfoType, Role
from threadsift.text.masks import URL
from threadsift.text.templates import without_prefix
from threadsift.threads import Analysis, Sentence

MOST_ASKS = 2
MOST_REASONS = 3

_STATED_REASONS = (Role.BENEFIT, Role.DRAWBACK)
# Bars for the sum of the two heads' scores, from 0 to 2.
_LEAST_FURTHER_ASK = 1.05
_LEAST_STATED_REASON = 1.0
_LEAST_IMPLIED_REASON = 1.1
_LEAST_MOTIVATION_OF_TODAY = 0.85
_MOST_WITH_IMPLIED_REASONS = 2

_FEWEST_WORDS = 4
_FEWEST_WORDS_BEFORE_A_COLON = 9  # "Two issues with this:" says nothing alone
_SAME_WORDS_SHARE = 0.8


def asks(analysis: Analysis) -> list[Sentence]:
    """The surest intents in the body; failing those, the detail that comes closest to one."""
    best_first = sorted(_body(analysis), key=_ask_score, reverse=True)
    intents = [sentence for sentence in best_first if sentence.role == Role.INTENT]
    if intents:
        candidates = intents[:1] + [s for s in intents[1:] if _ask_score(s) >= _LEAST_FURTHER_ASK]
    else:
        candidates = [s for s in best_first if s.role == Role.EXPLANATION and _ask_score(s) >= _LEAST_FURTHER_ASK][:1]
    return sorted(_distinct(analysis, candidates, MOST_ASKS), key=lambda sentence: sentence.start)


def reasons(analysis: Analysis, asked: Sequence[Sentence]) -> list[Sentence]:
    """Benefits and drawbacks; where they are few, other sentences that clearly give a motive."""
    best_first = sorted((s for s in _body(analysis) if s not in asked), key=_reason_score, reverse=True)
    stated = [s for s in best_first if s.role in _STATED_REASONS and _reason_score(s) >= _LEAST_STATED_REASON]
    implied = [sentence for sentence in best_first if _implies_a_reason(sentence)]
    chosen = [
        sentence
        for place, sentence in enumerate(_distinct(analysis, stated + implied, MOST_REASONS))
        if sentence in stated or place < _MOST_WITH_IMPLIED_REASONS
    ]
    return sorted(chosen, key=lambda sentence: (sentence not in stated, sentence.start))


def confidence(scores: Mapping[str, float], label: str | None) -> float:
    return _as_corrected(scores, label).get(label or "", 0.0)


def _as_corrected(scores: Mapping[str, float], label: str | None) -> Mapping[str, float]:
    """A label that the scores do not favour was set by a person, and is certain."""
    if label and label in scores and scores[label] == max(scores.values()):
        return scores
    return {label: 1.0} if label else {}


def _score(sentence: Sentence, roles: Sequence[Role], info_type: InfoType) -> float:
    role_scores = _as_corrected(sentence.scores.get("role", {}), sentence.role)
    type_scores = _as_corrected(sentence.scores.get("info_type", {}), sentence.info_type)
    return sum(role_scores.get(role, 0.0) for role in roles) + type_scores.get(info_type, 0.0)


def _ask_score(sentence: Sentence) -> float:
    return _score(sentence, [Role.INTENT], InfoType.EXPECTED_BEHAVIOR)


def _reason_score(sentence: Sentence) -> float:
    return _score(sentence, _STATED_REASONS, InfoType.MOTIVATION)


def _implies_a_reason(sentence: Sentence) -> bool:
    if sentence.role == Role.CURRENT_BEHAVIOR:
        return _reason_score(sentence) >= _LEAST_MOTIVATION_OF_TODAY
    return sentence.role == Role.EXPLANATION and _reason_score(sentence) >= _LEAST_IMPLIED_REASON


def _body(analysis: Analysis) -> list[Sentence]:
    return [s for s in analysis.sentences if s.part == 0 and _stands_alone(analysis.text_of_sentence(s))]


def _stands_alone(text: str) -> bool:
    fewest = _FEWEST_WORDS_BEFORE_A_COLON if text.endswith(":") or text.startswith("(") else _FEWEST_WORDS
    return len(_words(text)) >= fewest


def _distinct(analysis: Analysis, best_first: Iterable[Sentence], count: int) -> list[Sentence]:
    """The first `count` that repeat neither the title nor each other."""
    seen = [set(_words(without_prefix(analysis.title or "")))]
    chosen: list[Sentence] = []
    for sentence in best_first:
        words = set(_words(analysis.text_of_sentence(sentence)))
        if not any(len(words & earlier) >= len(words) * _SAME_WORDS_SHARE for earlier in seen):
            seen.append(words)
            chosen.append(sentence)
        if len(chosen) == count:
            break
    return chosen


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", re.sub(URL, "", text).lower())

"""A rule-based annotator in the manner of FRA (Shi et al. 2017): each rule has a confidence, and the surest wins.

These are not FRA's 81 rules. They were written from the roles' definitions, and never adjusted to any result.
"""

import re

from threadsift import Role

_CHANGE = "add|allow|support|provide|implement|enable|make|expose|introduce|create|extend|improve|remove|include"
_PRAISE = "nice|great|good|useful|helpful|handy|cool|awesome|better|convenient|beneficial|desirable|ideal"
_GREETING = "thanks|thank you|many thanks|cheers|regards|best regards|hi|hello|hey|dear"
_WOULD = r"(?:would|will|could|might|may|'d)"

_ANYWHERE = [
    (
        Role.TRIVIA,
        0.95,
        rf"^\W*(?:{_GREETING})\b.{{0,40}}$",
    ),
    (Role.TRIVIA, 0.8, r"\b(?:what do you think|any thoughts|let me know|sorry|apolog\w+|keep up the)\b"),
    (Role.TRIVIA, 0.75, r"\b(?:attached|attaching|submit|send|contribute|provide)\b.{0,20}\b(?:patch|pr|pull request)"),
    (Role.TRIVIA, 0.7, r"\b(?:patch|pr)\b.{0,20}\b(?:attached|follows?|coming|welcome)|\b(?:happy|willing) to\b"),
    (Role.EXAMPLE, 0.9, r"^\W*(?:for (?:example|instance)|e\.?g\b|examples?\b|as an example|something like|see\b)"),
    (Role.EXAMPLE, 0.6, r"\b(?:for (?:example|instance)|an example|like this|as follows)\b"),
    (Role.INTENT, 0.9, rf"\b(?:it|that|this)\W?{_WOULD} (?:\w+ )?be (?:\w+ )?(?:{_PRAISE}) (?:if|to)\b"),
    (
        Role.INTENT,
        0.88,
        r"\b(?:i|we)(?:\W?(?:would|d) (?:\w+ )?(?:like|love|prefer)| (?:propose|suggest|wish))\b",
    ),
    (
        Role.INTENT,
        0.85,
        rf"\b(?:please|(?:can|could) (?:we|you)|let's) (?:\w+ )?(?:{_CHANGE}|have|get|consider)\b",
    ),
    (Role.INTENT, 0.8, rf"^\W*(?:{_CHANGE})\b|\b(?:is|would) it (?:be )?possible\b"),
    (Role.INTENT, 0.8, r"\b(?:this (?:issue|jira|ticket|request|proposal) (?:is|tracks|proposes)|feature request)\b"),
    (Role.INTENT, 0.65, rf"\b(?:we|there) (?:should|need to|must) (?:\w+ )?(?:{_CHANGE}|have|be)\b"),
    (Role.BENEFIT, 0.82, rf"\b(?:this|that|which|doing so)\W?{_WOULD} (?:\w+ )?(?:allow|help|make|save|let|enable)\b"),
    (Role.BENEFIT, 0.78, rf"{_WOULD} (?:\w+ )?(?:reduce|improve|simplify|speed|avoid|ease|benefit|eliminate)\b"),
    (Role.BENEFIT, 0.7, rf"\b(?:advantages?|benefits?|this way|that way)\b|{_WOULD} be (?:\w+ )?(?:{_PRAISE}|easier)"),
    (Role.DRAWBACK, 0.75, r"\b(?:annoying|cumbersome|tedious|painful|confusing|error.prone|inconvenient|awkward)\b"),
    (Role.DRAWBACK, 0.7, r"\b(?:unfortunately|the problem is|downside|drawback|wastes?|inefficient|ugly)\b"),
    (
        Role.DRAWBACK,
        0.65,
        r"\b(?:no (?:\w+ )?way to|(?:not |im)possible|difficult|hard to|too (?:slow|long|many))\b",
    ),
    (Role.CURRENT_BEHAVIOR, 0.6, r"\b(?:currently|right now|at the moment|at present|today|as of now|for now)\b"),
    (Role.CURRENT_BEHAVIOR, 0.5, r"\b(?:fails?|crash\w*|throws|doesn't|does not|isn't|is not|i get|i got|error)\b"),
]
# People state their wish early, so weaker signs count there.
_AT_THE_START = [(Role.INTENT, 0.62, r"\b(?:should|need|needs|want|ought to|would be|ability to|support for)\b")]
_START = 2


def annotate(sentence: str, place: int) -> Role:
    """`place` counts from 0, the title."""
    rules = _ANYWHERE + (_AT_THE_START if place <= _START else [])
    fired = [(confidence, role) for role, confidence, pattern in rules if re.search(pattern, sentence, re.IGNORECASE)]
    return max(fired)[1] if fired else Role.EXPLANATION

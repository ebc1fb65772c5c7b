"""What is compared of a thread, and its weighted terms. The weights were tuned on rust's known duplicates."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, pairwise
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from threadsift.digest import words
from threadsift.digest.entries import Entry
from threadsift.text import templates

# A term is a hash. Its two lowest bits give its family: a word, a pair of words, or four letters of a word.
FAMILY_SHARES = (0.42, 0.29, 0.29)
FAMILY_MASK = 3
_WORD, _PAIR, _LETTERS = range(3)

_TITLE, _LEAD, _PROSE, _CODE, _ERRORS = 2.5, 0.5, 0.8, 0.5, 1.2
_LEAD_LENGTH = 300
_LONGEST_PROSE, _LONGEST_CODE, _LONGEST_ERRORS = 4000, 2000, 1500
_LONGEST_TITLE, _LONGEST_OPENING = 500, 1500
_LONGEST_SEARCHED = 100_000

_ERROR = re.compile(r"error|panick|exception|fail|assert|warning|fatal", re.IGNORECASE)
_NEVER_CONTENT = re.compile(r"<!--.*?(?:-->|\Z)|!\[[^\]\n]{0,200}\]\([^)\n]{0,500}\)|<img [^<>]*+>", re.DOTALL)
_FORM_LINE = re.compile(r"#{1,6} |h[1-6]\. |[-*+] \[[ xX]?\]|(\*\*|__).*\1:?$")


class Document(NamedTuple):
    title: str
    prose: str = ""
    code: str = ""
    errors: str = ""

    @classmethod
    def of(cls, entry: Entry) -> "Document":
        """The opening post, less its template text."""
        prose = " ".join(line.text for line in entry.own_lines())
        pasted = list(_pasted_lines(entry))
        return cls(
            entry.title[:_LONGEST_TITLE],
            prose[:_LONGEST_PROSE],
            "\n".join(pasted)[:_LONGEST_CODE],
            "\n".join(filter(_ERROR.search, pasted))[:_LONGEST_ERRORS],
        )

    @property
    def opening(self) -> str:
        """What its meaning is taken from."""
        return words.without_links(". ".join(filter(None, [self.title, self.prose[:_LONGEST_OPENING]])))

    @property
    def share_of_prose(self) -> float:
        return (len(self.title) + len(self.prose)) / (sum(map(len, self)) or 1)


class Terms(NamedTuple):
    hashes: NDArray[np.uint32]
    weights: NDArray[np.float32]


def terms_of(document: Document) -> Terms:
    weights: dict[int, float] = {}
    title = words.tokens(document.title)
    for tokens, weight, is_prose in [
        ([token for token in title if words.stem(token) not in words.ASKING] or title, _TITLE, True),
        (words.tokens(document.prose[:_LEAD_LENGTH]), _LEAD, True),
        (words.tokens(document.prose), _PROSE, True),
        (words.tokens(document.code), _CODE, False),
        (words.tokens(document.errors), _ERRORS, False),
    ]:
        for term, count in _counted(tokens, is_prose).items():
            weights[term] = weights.get(term, 0.0) + (weight if count == 1 else weight * (1 + math.log(count)))
    return Terms(np.fromiter(weights, np.uint32, len(weights)), np.fromiter(weights.values(), np.float32, len(weights)))


def word_term(stem: str) -> int:
    return _hash(stem, _WORD)


def _counted(tokens: list[str], is_prose: bool) -> Counter[int]:
    known = list(map(_token_terms, tokens))
    counts = Counter(chain.from_iterable(token.words for token in known))
    counts.update(
        ((first.whole * 40_503 + second.whole) << 2 | _PAIR) & 0xFFFFFFFF for first, second in pairwise(known)
    )
    if is_prose:
        counts.update(chain.from_iterable(token.letters for token in known))
    return counts


class _TokenTerms(NamedTuple):
    whole: int
    words: tuple[int, ...]
    letters: tuple[int, ...]


@lru_cache(1 << 16)
def _token_terms(token: str) -> _TokenTerms:
    whole, padded = words.stem(token), f" {token.lower().replace('_', '')} "
    return _TokenTerms(
        word_term(whole) >> 2,
        tuple(map(word_term, dict.fromkeys([whole, *words.pieces(token)]))),
        tuple(_hash(padded[start : start + 4], _LETTERS) for start in range(max(1, len(padded) - 3))),
    )


def _hash(text: str, family: int) -> int:
    return crc32(text.encode()) & ~FAMILY_MASK | family


def _pasted_lines(entry: Entry) -> Iterator[str]:
    """What stands between the body's sentences, less a form's headings, checkboxes and instructions."""
    body, gaps, end = (entry.thread.body or "")[:_LONGEST_SEARCHED], [], 0
    for line in entry.lines:
        if line.part == 0:
            gaps.append(body[end : line.start])
            end = line.end
    for text in map(str.strip, _NEVER_CONTENT.sub("", "\n".join([*gaps, body[end:]])).splitlines()):
        bare = text.strip("*_`-> ")
        if bare and not (_FORM_LINE.match(text) or templates.is_section_name(bare) or templates.is_boilerplate(bare)):
            yield text

"""What is searched of a thread or an ask, and its weighted terms."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from threadsift.digest.asks.members import Member
from threadsift.digest.entries import Entry
from threadsift.digest.similarity.vectors import ranges
from threadsift.digest.similarity.words import stem, words_of
from threadsift.model.inputs import Floats
from threadsift.text import templates

# A term is a hash. Its lowest bit says whether it is a word or a pair of words.
TERM_BITS = 22
_TERM_MASK = (1 << TERM_BITS) - 1

_WEIGHTS = np.array([6, 2.5, 1, 0.5, 1.5], np.float32)  # of a passage's fields
_LEAD, _LONGEST_PROSE, _LONGEST_CODE, _LONGEST_ERRORS, _LONGEST_TITLE = 300, 2500, 1500, 1000, 500
_LONGEST_SEARCHED = 100_000

_ERROR = re.compile(r"error|panick|exception|fail|assert|warning|fatal", re.IGNORECASE)
_NEVER_CONTENT = re.compile(r"<!--.*?(?:-->|\Z)|!\[[^\]\n]{0,200}\]\([^)\n]{0,500}\)|<img [^<>]*+>", re.DOTALL)
_FORM_LINE = re.compile(r"#{1,6} |h[1-6]\. |[-*+] \[[ xX]?\]|(\*\*|__).*\1:?$")
_PIECE = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")


class Passage(NamedTuple):
    title: str
    lead: str = ""
    prose: str = ""  # after the lead
    code: str = ""
    errors: str = ""

    @classmethod
    def of(cls, member: Member) -> "Passage":
        """An ask, or an opening post less its template text."""
        if member.ask and not member.is_the_thread:
            return cls(member.ask.text[:_LONGEST_TITLE])
        prose = " ".join(line.text for line in member.lines())
        pasted, cut = list(_pasted_lines(member.entry)), prose.find(" ", _LEAD) % (len(prose) + 1)
        return cls(
            member.entry.title[:_LONGEST_TITLE],
            prose[: min(cut, _LONGEST_PROSE)],
            prose[cut:_LONGEST_PROSE],
            "\n".join(pasted)[:_LONGEST_CODE],
            "\n".join(filter(_ERROR.search, pasted))[:_LONGEST_ERRORS],
        )


class Terms(NamedTuple):
    """Of some passages, by row and then by term."""

    rows: NDArray[np.int32]
    terms: NDArray[np.int32]
    weights: Floats


def terms_of(passages: Sequence[Passage]) -> Terms:
    fields = [words_of(text) for passage in passages for text in passage]
    numbers: dict[str, int] = {}
    words = np.array([numbers.setdefault(word, len(numbers)) for word in chain(*fields)], np.intp)
    field = np.repeat(np.arange(len(fields)), list(map(len, fields)))

    known = list(map(word_terms, numbers))
    lengths, table = np.array(list(map(len, known)), np.intp), np.fromiter(chain(*known), np.int64)
    starts = (np.cumsum(lengths) - lengths)[words]
    terms, whole, is_pair = table[ranges(starts, lengths[words])], table[starts] >> 1, field[1:] == field[:-1]
    pairs = ((whole[:-1] * 40_503 + whole[1:]) << 1 | 1)[is_pair] & _TERM_MASK
    rows, kinds = np.divmod(np.append(np.repeat(field, lengths[words]), field[1:][is_pair]), len(_WEIGHTS))
    keys, places = np.unique(rows << TERM_BITS | np.append(terms, pairs), return_inverse=True)
    weights = np.log1p(np.bincount(places, _WEIGHTS[kinds]))
    return Terms((keys >> TERM_BITS).astype(np.int32), (keys & _TERM_MASK).astype(np.int32), weights.astype(np.float32))


def without_markup_noise(body: str) -> str:
    """Less its pictures and hidden comments."""
    return _NEVER_CONTENT.sub("", body[:_LONGEST_SEARCHED])


def _pasted_lines(entry: Entry) -> Iterator[str]:
    """What stands between the body's sentences, less a form's headings, checkboxes and instructions."""
    body, gaps, end = (entry.thread.body or "")[:_LONGEST_SEARCHED], [], 0
    for line in entry.opening_lines:
        if line.part == 0:
            gaps.append(body[end : line.start])
            end = line.end
    for text in map(str.strip, without_markup_noise("\n".join([*gaps, body[end:]])).splitlines()):
        bare = text.strip("*_`-> ")
        if bare and not (_FORM_LINE.match(text) or templates.is_section_name(bare) or templates.is_boilerplate(bare)):
            yield text


@lru_cache(1 << 15)
def word_terms(word: str) -> tuple[int, ...]:
    """The whole word first. "readLines" and "read_lines" also give "read" and "line"."""
    pieces = _PIECE.findall(word) if word.isascii() else []
    whole = stem(word) if len(pieces) < 2 else word.lower()
    return tuple(crc32(text.encode()) << 1 & _TERM_MASK for text in dict.fromkeys([whole, *map(stem, pieces)]))

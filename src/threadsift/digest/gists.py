"""What a request is about, as far as its words tell."""

import re
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from threadsift.digest import cues, words
from threadsift.digest.documents import Document
from threadsift.digest.synonyms import VAGUE, plainly

_NAME = re.compile(r".*\d.*|.+[A-Z].*|.*[_+#].*")
_MEMBER_NAME = re.compile(r"(?<=\w)(?:\.|::)([A-Za-z]\w+)")
_BETTER = re.compile(r"\b(?:improv|enhanc|optimi[sz]|refactor|rework|better\b|more\b|too \w)", re.IGNORECASE)
_DIRECTION = re.compile(r"(\w+) (?:to|into) (?:an? |the )?(\w+)")
_NEXT_CLAUSE = re.compile(
    r"(?:[,;!.]| -) (?=(?:the|it|its|i|we|my|our|this|that|please|\w+ing)\b)|,? but (?=(?:i|it|please)\b)",
    re.IGNORECASE,
)
_REASON = re.compile(
    r",? (?:because|instead of|rather than|so (?:that|i|we|it|you)|(?:since|as) (?:i|we|it))\b", re.IGNORECASE
)
_COMMAND = re.compile(r"\W*(?:support|needs?|implement|provide)\b", re.IGNORECASE)
_LETTERS_OF_A_ROOT, _LONGEST_ENDING = 5, 3


@dataclass(frozen=True)
class Gist:
    """Its sets hold stems."""

    document: Document
    wording: str  # the title, less any praise or reason, and with one word for each thing
    author: str | None
    title: frozenset[str]
    ask: frozenset[str]
    names: frozenset[str]  # of products, versions and identifiers in the title
    is_open_ended: bool  # "Improve search" and "Search is too slow" could mean anything but "Add search"
    numbers: tuple[str, ...]
    directions: frozenset[tuple[str, str]]

    @classmethod
    def of(cls, document: Document, ask: str = "", author: str | None = None) -> "Gist":
        wording = plainly(_asking_clause(words.without_links(document.title)))
        return cls(
            document=document,
            wording=wording,
            author=author,
            title=frozenset(words.topic(wording)),
            ask=frozenset(words.topic(plainly(_asking_clause(ask)))),
            names=frozenset(piece for name in _names(wording) for piece in words.pieces(name)),
            is_open_ended=_BETTER.search(wording) is not None,
            numbers=tuple(re.findall(r"\d+", wording)),
            directions=frozenset((words.stem(a), words.stem(b)) for a, b in _DIRECTION.findall(wording)),
        )

    @property
    def subject(self) -> frozenset[str]:
        return self.title - VAGUE

    def unsaid(self, stems: Iterable[str]) -> set[str]:
        """Those that its post has in no form."""
        return {stem for stem in stems if _root(stem) not in self._roots}

    def has_the_author_of(self, other: "Gist") -> bool:
        """One person's two threads are the same thread sent twice, or two parts of a job."""
        return bool(self.author) and self.author == other.author

    def beyond(self, other: "Gist") -> set[str]:
        """The words of its title that the other title has in no form. "Spellcheck" is a form of "spell check"."""
        ours, theirs = self.title - other.title, other.title - self.title
        alike = {stem for stem in ours for their in theirs if _is_a_form_of(stem, their)}
        alike.update(stem for whole in theirs for stem in _halves(whole, self.title))
        return {stem for stem in ours - alike if not _halves(stem, other.title)}

    @cached_property
    def _roots(self) -> frozenset[str]:
        text = plainly(f"{self.document.title}. {self.document.prose}")
        return frozenset(sys.intern(_root(stem)) for stem in words.stems(text))


def _root(stem: str) -> str:
    return stem[:_LETTERS_OF_A_ROOT] if stem.isalpha() else stem


def _halves(whole: str, stems: frozenset[str]) -> tuple[str, ...]:
    """The two of `stems` that it joins. The first may have lost a letter as a stem."""
    firsts = (stem for stem in stems if whole.startswith(stem))
    joined = ((a, b) for a in firsts for b in stems if whole.endswith(b) and 0 <= len(whole) - len(a + b) <= 1)
    return next(joined, ()) if whole.isalpha() else ()


def _is_a_form_of(first: str, second: str) -> bool:
    shorter, longer = sorted([first, second], key=len)
    is_an_ending = longer.isalpha() and len(longer) - len(shorter) <= _LONGEST_ENDING
    return len(shorter) >= _LETTERS_OF_A_ROOT and is_an_ending and longer.startswith(shorter)


def _asking_clause(text: str) -> str:
    """Of "Please add a night mode, the white hurts my eyes", the first half."""
    if len(clauses := _NEXT_CLAUSE.split(text)) > 1:
        wishes = (c for c in clauses if cues.WISH.search(c) or cues.BARE_WISH.search(c) or _COMMAND.match(c))
        text = next(filter(words.topic, wishes), text)
    ask = _REASON.split(text)[0]
    return ask if words.topic(ask) else text


def _names(title: str) -> list[str]:
    tokens = words.tokens(title)
    # In A Title Like This, a capital means nothing.
    capitals_tell = any(token.islower() for token in title.split()[1:] if len(token) > 3)
    capitals_tell |= sum(token[0].isupper() for token in tokens[1:]) == 1
    return _MEMBER_NAME.findall(title) + [
        token
        for token in tokens
        if _NAME.fullmatch(token) or (capitals_tell and token[0].isupper() and not title.startswith(token))
    ]

"""Names for themes and topics, in the words of those who asked."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from threadsift.digest.similarity.pairs import Wordings
from threadsift.digest.similarity.words import HAN, HIRAGANA, SPACED_WORD, UNSPACED, singular

_LEAST_TELLING, _LEAST_TELLING_BESIDE = 0.1, 0.3
_ASKS_FOR_EACH_USE, _MOST_USES_NEEDED = 60, 3
_MOST_ADDED = 2
_USUAL_LENGTH, _LONGEST_NAME = 40, 80
_COST_OF_LENGTH, _COST_OF_ANOTHER_LANGUAGE = 0.1, 0.3
_NO_NAME = re.compile(rf"^[\d._]*$|^[a-z]$|[{HIRAGANA}'’]")
_SCOPE = re.compile(r"^(?:\w+ ?(?:::?|/) ?|[Aa]-|(?i:area|component|topic|module)[-_ ])(?=\S)")


class Word(NamedTuple):
    text: str
    number: int  # in the vocabulary
    rows: list[int]  # the wordings whose subject has it


def naming_words(wordings: Wordings, product_name: str) -> list[Word]:
    """The telling words of the subjects in the main language, the commonest first. A plural counts as its singular."""
    texts = [text for text, _ in wordings.vocabulary]
    rows = [row for row, document in enumerate(wordings.documents) if document.language == wordings.language]
    is_telling = wordings.is_in[rows, 0] & (wordings.word_weights[wordings.words[rows]] >= _LEAST_TELLING)
    uses: defaultdict[str, dict[int, int]] = defaultdict(dict)
    for place, number in zip(
        np.nonzero(is_telling)[0].tolist(), wordings.words[rows][is_telling].tolist(), strict=True
    ):
        uses[singular(texts[number])][rows[place]] = number
    fewest = min(_MOST_USES_NEEDED, 1 + len(rows) // _ASKS_FOR_EACH_USE)
    words, own_name = [], singular(re.sub(r".*[/ ]", "", product_name.lower()))
    for text, own in sorted(uses.items(), key=lambda use: (-len(use[1]), use[0])):
        if len(own) >= fewest and text != own_name and not _NO_NAME.search(text):
            words.append(Word(text, min(own.values(), key=texts.__getitem__), list(own)))
    return words


def name_around(word: str, wordings: Wordings) -> str:
    """As people write it, with the words that mostly stand beside it: "booking" gives "Room booking"."""
    is_spaced = not re.match(f"[{UNSPACED}]", word)
    edge, gap, beside = (rf"[^\W{UNSPACED}]", "[ -]", SPACED_WORD) if is_spaced else ("(?!)", "", f"[{HAN}]")
    subjects = [document.subject for document in wordings.documents if word in document.subject.lower()]

    def uses(pattern: str) -> list[str]:
        compiled = re.compile(f"(?<!{edge}){pattern}(?!{edge})", re.IGNORECASE)
        return [found[0] for subject in subjects if (found := compiled.search(subject))]

    def is_telling(text: str) -> bool:
        number = wordings.vocabulary.get((text, wordings.language), 0)
        return not is_spaced or wordings.word_weights[number] >= _LEAST_TELLING_BESIDE

    pattern = re.escape(word) + "s?" * is_spaced
    for _ in range(_MOST_ADDED):
        sides = [(f"(?P<word>{beside}){gap}{pattern}"), (f"{pattern}{gap}(?P<word>{beside})")]
        longer = Counter(
            side.replace(f"(?P<word>{beside})", re.escape(added))
            for side in sides
            for text in uses(side)
            if is_telling(added := re.fullmatch(side, text, re.IGNORECASE)["word"].lower())  # type: ignore[index]
        )
        best, count = max(sorted(longer.items()), key=lambda use: use[1], default=("", 0))
        if count <= max(1, len(uses(pattern)) / 2):
            break
        pattern = best
    return _capitalized(_usual_form(uses(pattern) or [word]))


def label_name(label: str) -> str:
    """Less a scope such as "area:"."""
    return _capitalized(" ".join(_SCOPE.sub("", label.strip()).replace("_", " ").split()))


def topic_name(titles: Sequence[str], rows: Sequence[int], wordings: Wordings) -> str:
    """The title that is nearest to all, if it is short and in the main language."""
    vectors = wordings.vectors[rows]
    merits = (
        nearness
        - _COST_OF_LENGTH * max(0, len(title) / _USUAL_LENGTH - 1)
        - _COST_OF_ANOTHER_LANGUAGE * (wordings.documents[row].language != wordings.language)
        for title, row, nearness in zip(titles, rows, (vectors @ vectors.mean(axis=0)).round(4).tolist(), strict=True)
    )
    title = " ".join(titles[int(np.argmax(list(merits)))].split()).rstrip(".。") or "…"
    return _capitalized(title if len(title) <= _LONGEST_NAME else title[:_LONGEST_NAME].rsplit(" ", 1)[0] + "…")


class UniqueNames:
    def __init__(self) -> None:
        self._taken: set[str] = set()

    def take(self, name: str, project: str | None = None) -> str:
        """A name that is taken gains its project, or else a number."""
        found, number = name, 1
        if found.casefold() in self._taken and project:
            found = f"{name} ({project})"
        while found.casefold() in self._taken:
            found = f"{name} ({(number := number + 1)})"
        self._taken.add(found.casefold())
        return found


def _usual_form(forms: Sequence[str]) -> str:
    """The commonest spelling, and of that the commonest case."""
    spelling = Counter(sorted(map(str.lower, forms))).most_common(1)[0][0]
    return Counter(sorted(form for form in forms if form.lower() == spelling)).most_common(1)[0][0]


def _capitalized(name: str) -> str:
    """ "iOS" and "vim.lsp" stay as they are."""
    first = name.partition(" ")[0]
    return name[0].upper() + name[1:] if first.replace("-", "").isalpha() and first.islower() else name

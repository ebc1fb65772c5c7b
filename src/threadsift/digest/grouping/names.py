"""Names for themes and topics, in the words of those who asked."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from threadsift.digest.similarity.pairs import Wordings
from threadsift.digest.similarity.vectors import Places, unit
from threadsift.digest.similarity.words import HAN, HIRAGANA, SPACED_WORD, UNSPACED, singular, words_of
from threadsift.model.inputs import Floats
from threadsift.model.language import ENGLISH

_LEAST_TELLING, _LEAST_TELLING_BESIDE = 0.1, 0.3
_ASKS_FOR_EACH_USE, _MOST_USES_NEEDED = 60, 3
_LEAST_NEARNESS = 0.05
_MOST_FOR_TWO_WORDS = 150  # asks; a larger product has tighter themes, and their second words would keep changing
_SHARED_START = 5  # letters, as in "Optimise" and "Optimize"
_LEAST_SHARE_ALONE = 0.3  # of a theme's asks, which have the word that names it
_MOST_ADDED, _LEAST_SHARE_BESIDE = 2, 0.5
_LEAST_SHARE_IN_CAPITALS = 0.2
_LEANING_TO_PLURALS = 4.5  # an area is "Rooms", though most of its asks say "room"
_USUAL_LENGTH, _LONGEST_NAME = 40, 80
_COST_OF_LENGTH, _COST_OF_ANOTHER_LANGUAGE = 0.1, 0.3
_NO_NAME = re.compile(rf"^[\d._]*$|^[a-z]$|[{HIRAGANA}'’]")
_SPACED_WORD, _UNSPACED = re.compile(SPACED_WORD), re.compile(f"[{UNSPACED}]")
_BESIDE = {
    True: (re.compile(rf"({SPACED_WORD})[ -]\Z"), re.compile(f"[ -]({SPACED_WORD})")),
    False: (re.compile(rf"([{HAN}])\Z"), re.compile(f"([{HAN}])")),
}
_SCOPE = re.compile(r"^(?:\w+ ?(?:::?|/) ?|[Aa]-|(?i:area|component|topic|module)[-_ ])(?=\S)")


class Word(NamedTuple):
    text: str
    number: int  # in the vocabulary
    rows: list[int]  # the wordings whose subject has it


def naming_words(wordings: Wordings, product_name: str) -> list[Word]:
    """The telling words of the subjects in the main language, the commonest first. A plural counts as its singular."""
    texts = [text for text, _ in wordings.vocabulary]
    rows = [row for row, document in enumerate(wordings.documents) if document.language == wordings.language]
    can_name = wordings.word_weights >= _LEAST_TELLING
    if wordings.language not in (ENGLISH, None):
        can_name &= wordings.weights.uncommon(wordings.word_vectors) >= 0.5
    is_telling = wordings.is_in[rows, 0] & can_name[wordings.words[rows]]
    uses: defaultdict[str, dict[int, int]] = defaultdict(dict)
    for place, number in zip(
        np.nonzero(is_telling)[0].tolist(), wordings.words[rows][is_telling].tolist(), strict=True
    ):
        uses[singular(texts[number])][rows[place]] = number
    fewest = min(_MOST_USES_NEEDED, 1 + len(rows) // _ASKS_FOR_EACH_USE)
    words, own_name = [], set(map(singular, words_of(product_name.rpartition("/")[2].lower())))
    for text, own in sorted(uses.items(), key=lambda use: (-len(use[1]), use[0])):
        if len(own) >= fewest and text not in own_name and not _NO_NAME.search(text):
            words.append(Word(text, min(own.values(), key=texts.__getitem__), list(own)))
    return words


def theme_names(
    homes: Places, count: int, labelled: Mapping[int, str], words: Sequence[Word], wordings: Wordings
) -> list[str]:
    """Its label, or else a word near it that most of its asks and few others have. `homes` has each ask's theme.

    Where few of its asks have that word, a second one stands for the rest.
    """
    names, is_unnamed = dict(labelled), ~np.isin(homes, list(labelled))
    taken = set(names.values())
    for fewest_uses in (1, 2) if len(homes) <= _MOST_FOR_TWO_WORDS else (1,):
        merits = _merits(np.where(is_unnamed, homes, count), count, words, wordings, fewest_uses)
        while merits.any():
            theme, n = divmod(int(merits.round(6).argmax()), len(words))
            merits[:, n] = 0
            name = _name_around(words[n], wordings)
            if name not in taken and name[:_SHARED_START] != names.get(theme, "")[:_SHARED_START]:
                taken.add(name)
                names[theme], merits[theme] = f"{names[theme]}, {name}" if theme in names else name, 0
                is_own, has_word = homes == theme, np.isin(np.arange(len(homes)), words[n].rows)
                is_unnamed[is_own & (has_word | (has_word[is_own].mean() >= _LEAST_SHARE_ALONE))] = False
    for theme in set(range(count)) - names.keys():
        rows = np.flatnonzero(homes == theme).tolist()
        names[theme] = topic_name([wordings.documents[row].subject for row in rows], rows, wordings)
    return [names[theme] for theme in range(count)]


def _merits(homes: Places, count: int, words: Sequence[Word], wordings: Wordings, fewest_uses: int) -> Floats:
    """Of each word as each theme's name. An ask whose home is `count` needs none."""
    members = np.eye(count + 1, dtype=np.float32)[homes, :count]
    centres, sizes = unit(members.T @ wordings.vectors), members.sum(axis=0)
    merits: Floats = (centres @ wordings.word_vectors[[word.number for word in words]].T).clip(min=_LEAST_NEARNESS)
    for n, word in enumerate(words):
        uses = members[word.rows].sum(axis=0)
        uses[uses < fewest_uses] = 0
        merits[:, n] *= uses / (len(word.rows) + sizes) * wordings.word_weights[word.number] ** 0.5
    return merits


def _name_around(word: Word, wordings: Wordings) -> str:
    """As people write it, with the words that mostly stand beside it: "booking" gives "Room booking"."""
    is_spaced = not _UNSPACED.match(word.text)
    subjects = (wordings.documents[row].subject for row in word.rows)
    uses = [use for subject in subjects if (use := _use_of(word.text, subject, is_spaced))]
    before, after = _BESIDE[is_spaced]

    def is_telling(text: str) -> bool:
        number = wordings.vocabulary.get((text.lower(), wordings.language), 0)
        return not is_spaced or wordings.word_weights[number] >= _LEAST_TELLING_BESIDE

    for _ in range(_MOST_ADDED):
        longer = defaultdict(list)
        for left, text, right in uses:
            if (found := before.search(left)) and is_telling(found[1]):
                longer[0, found[1].lower()].append((left[: found.start()], found[0] + text, right))
            if (found := after.match(right)) and is_telling(found[1]):
                longer[1, singular(found[1].lower())].append((left, text + found[0], right[found.end() :]))
        best = max((longer[key] for key in sorted(longer)), key=len, default=[])
        if len(best) <= max(1, _LEAST_SHARE_BESIDE * len(uses)):
            break
        uses = best
    return _capitalized(_usual_form([text for _, text, _ in uses] or [word.text]))


def _use_of(word: str, subject: str, is_spaced: bool) -> tuple[str, str, str] | None:
    """What stands before the word, the word as it is written, and what follows."""
    if not is_spaced:
        return subject.partition(word) if word in subject else None
    found = next((one for one in _SPACED_WORD.finditer(subject) if singular(one[0].lower()) == word), None)
    return found and (subject[: found.start()], found[0], subject[found.end() :])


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
    """The commonest spelling, and of each of its words the commonest case. Many write "CPU" as "cpu"."""
    spellings = Counter(sorted(map(str.lower, forms)))
    spelling = max(spellings, key=lambda text: spellings[text] * (_LEANING_TO_PLURALS if text.endswith("s") else 1))
    words = []
    for cases in zip(*(form.split(" ") for form in sorted(forms) if form.lower() == spelling), strict=True):
        is_acronym = sum(map(str.isupper, cases)) > _LEAST_SHARE_IN_CAPITALS * len(cases)
        words.append(cases[0].upper() if is_acronym else Counter(cases).most_common(1)[0][0])
    return " ".join(words)


def _capitalized(name: str) -> str:
    """ "iOS" and "vim.lsp" stay as they are."""
    first = name.partition(" ")[0]
    return name[0].upper() + name[1:] if first.replace("-", "").isalpha() and first.islower() else name

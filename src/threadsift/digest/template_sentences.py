"""Finds a project's own template text, which no rule knows, by its standing in unrelated threads."""

import re
from dataclasses import replace

from threadsift.threads import Analysis, Sentence

_FEWEST_TITLES = 3


class TemplateSentences:
    """Copies of a thread share a title, and people who ask in the same words share a body. Neither is a template."""

    def __init__(self) -> None:
        # By the hash of a sentence, hashes of the first few titles and bodies that it stands with.
        self._titles: dict[int, tuple[int, ...]] = {}
        self._first_body: dict[int, int] = {}
        self._in_several_bodies: set[int] = set()

    def learn(self, analysis: Analysis) -> None:
        keys = tuple(_key(analysis, s) for s in analysis.sentences if s.part == 0)
        title, body = hash(analysis.title), hash(keys)
        for key in keys:
            titles = self._titles.get(key, ())
            if title not in titles and len(titles) < _FEWEST_TITLES:
                self._titles[key] = (*titles, title)
            if self._first_body.setdefault(key, body) != body:
                self._in_several_bodies.add(key)

    def removed_from(self, analysis: Analysis) -> Analysis:
        def is_own(sentence: Sentence) -> bool:
            key = _key(analysis, sentence)
            return key not in self._in_several_bodies or len(self._titles[key]) < _FEWEST_TITLES

        return replace(analysis, sentences=tuple(filter(is_own, analysis.sentences)))


def _key(analysis: Analysis, sentence: Sentence) -> int:
    """By its words alone, since a template's punctuation and emoji change over the years."""
    return hash(tuple(re.findall(r"\w+", analysis.text_of_sentence(sentence))))

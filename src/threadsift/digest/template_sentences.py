"""Finds a project's own template text, which no rule knows, by its standing in unrelated threads."""

from dataclasses import replace

from threadsift.threads import Analysis

_FEWEST_TITLES = 3


class TemplateSentences:
    def __init__(self) -> None:
        # Hashes of titles by hash of sentence. Copies of one thread share a title, and so count once.
        self._titles: dict[int, tuple[int, ...]] = {}

    def learn(self, analysis: Analysis) -> None:
        title = hash(analysis.title)
        for sentence in analysis.sentences:
            if sentence.part == 0:
                key = hash(analysis.text_of_sentence(sentence))
                titles = self._titles.get(key, ())
                if title not in titles and len(titles) < _FEWEST_TITLES:
                    self._titles[key] = (*titles, title)

    def removed_from(self, analysis: Analysis) -> Analysis:
        """Unless that leaves the body empty: then several people have asked in the same words."""
        own = tuple(
            sentence
            for sentence in analysis.sentences
            if len(self._titles.get(hash(analysis.text_of_sentence(sentence)), ())) < _FEWEST_TITLES
        )
        return replace(analysis, sentences=own) if any(sentence.part == 0 for sentence in own) else analysis

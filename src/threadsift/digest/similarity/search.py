"""Answers "has this been asked before?"."""

from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple, Self

import numpy as np

from threadsift.core.labels import CardLine, Markup
from threadsift.core.memory import memory_in_use, remembering_in
from threadsift.core.threads import Analysis, Sentence, Thread
from threadsift.digest.asks.members import Member, Origin
from threadsift.digest.cards.outcome import outcome_of
from threadsift.digest.cards.sentences import is_a
from threadsift.digest.entries import Entry
from threadsift.digest.quotes import Quote
from threadsift.digest.similarity.documents import documents_of
from threadsift.digest.similarity.hits import Hit, Verdict
from threadsift.digest.similarity.index import Index, Scores, batches_of
from threadsift.digest.similarity.pairs import Wordings
from threadsift.digest.similarity.terms import Passage
from threadsift.digest.similarity.vectors import Encode, Places, encoder, greatest
from threadsift.digest.similarity.weights import bundled_weights
from threadsift.digest.similarity.words import stem, words_of
from threadsift.model.inputs import Floats, read_units
from threadsift.model.language import language_of
from threadsift.model.manifest import bundled_manifest

_LEAST_SCORE, _LEAST_MEANING = 0.2, 0.4
_SURELY_ABOUT = 0.65
_LEAST_LIKELY = 0.3
_FEWEST_JUDGED = 8
_LONGEST_TITLE = 250
_MOST_SENTENCES_TRIED, _LONGEST_SENTENCE_TRIED = 6, 250
_WHOLE_THREAD = -1


class Catalogue(NamedTuple):
    """An index of some entries: a row for each thread, and for each ask that is buried in one. It holds no text."""

    rows: Index
    places: Places  # of each row's entry
    lines: Places  # of its ask among the entry's lines

    @classmethod
    def of(cls, entries: Sequence[Entry], encode: Encode) -> Self:
        """There must be an entry."""
        rows, members = _rows_of(entries)
        return cls(Index.of(batches_of(members, encode)), *np.array(rows).T)

    def search(self, text: str, entries: Sequence[Entry], top: int, encode: Encode) -> list[Hit]:
        """Best first, and none if nothing is near. Of `entries`, only those that are found are read."""
        query = _query(text)
        scores, _, meanings = _scores(self.rows, query, encode)
        best: dict[int, int] = {}
        for row in greatest(scores, 3 * max(top, _FEWEST_JUDGED)).tolist():
            if len(best) < max(top, _FEWEST_JUDGED) and scores[row]:
                best.setdefault(int(self.places[row]), row)
        members = [_member(entries[place], self.lines[row]) for place, row in best.items()]
        documents = documents_of([query, *members])
        wordings = Wordings(documents, encode, bundled_weights(), among=len(self.places))
        _, judged, chances = wordings.judged(np.zeros(len(members), np.intp), np.arange(len(members)) + 1)
        verdicts = {n - 1: _verdict(chance) for n, chance in zip(judged.tolist(), chances.tolist(), strict=True)}
        found = [
            (place, members[n], round(float(scores[row]), 4), verdicts[n])
            for n, (place, row) in enumerate(best.items())
            if scores[row] >= _LEAST_SCORE or meanings[row] >= _LEAST_MEANING or _has_every_word(members[n], text)
        ]
        return [_hit(*one, _quote(one[1], wordings.views[0, 0], encode)) for one in found[:top]]


class Searcher:
    """Indexes the entries when it is first asked, so it must always be given the same threads."""

    def __init__(self, jobs: int | None = None) -> None:
        self.catalogue: Catalogue | None = None
        self._encode, self._memory = encoder(jobs), memory_in_use()

    def prepare(self, entries: Sequence[Entry]) -> None:
        if entries and not self.catalogue:
            with remembering_in(self._memory):
                self.catalogue = Catalogue.of(entries, self._encode)

    def search(self, text: str, entries: Sequence[Entry], top: int) -> list[Hit]:
        check_search(text, top)
        self.prepare(entries)
        with remembering_in(self._memory):
            return self.catalogue.search(text, entries, top, self._encode) if self.catalogue else []


def index_ahead(entries: Sequence[Entry], encode: Encode) -> None:
    """Leaves each row of a catalogue in the memory in use, for a later run's search."""
    if memory_in_use().keeps_anything:
        deque(batches_of(_rows_of(entries)[1], encode), maxlen=0)


def check_search(text: str, top: int) -> None:
    if not text.strip() or top < 1:
        raise ValueError("Give some text to search for, and a top of 1 or more.")


def members_about(subject: str, members: Sequence[Member], encode: Encode) -> set[Member]:
    """Those that are near it, or have all of its words."""
    if not members:
        return set()
    _, by_words, meanings = _scores(Index.of(batches_of(members, encode)), _query(subject), encode)
    # One shared word lifts the meaning too: "Vim mode" is not about "dark mode".
    is_near = (meanings >= _SURELY_ABOUT) | (meanings - by_words / 2 >= _LEAST_MEANING)
    return {member for member, near in zip(members, is_near, strict=True) if near or _has_every_word(member, subject)}


def unjudged(thread: Thread) -> Member:
    """Its opening post in sentences, which is all that an index needs, with no model run."""
    units = [unit for unit in read_units(replace(thread, comments=())) if not unit.segment.is_heading]
    sentences = (Sentence(part=u.part, start=u.segment.start, end=u.segment.end, text=u.segment.text) for u in units)
    language = language_of([unit.segment for unit in units], bundled_manifest().languages)
    analysis = Analysis(
        id=thread.id, title=thread.title, body=thread.body, sentences=tuple(sentences), model="", language=language
    )
    return Member.of(Entry.of(analysis))


def _rows_of(entries: Sequence[Entry]) -> tuple[list[tuple[int, int]], list[Member]]:
    rows = [(place, _WHOLE_THREAD) for place in range(len(entries))]
    for place, entry in enumerate(entries):
        lines = entry.lines if entry.may_have(CardLine.BURIED) else ()
        rows += [(place, n) for n, line in enumerate(lines) if is_a(CardLine.BURIED, entry, line)]
    return rows, [_member(entries[place], line) for place, line in rows]


def _query(text: str) -> Member:
    """A short first line is a title."""
    title, _, body = text.strip().partition("\n")
    if len(title) > _LONGEST_TITLE:
        title, body = "", text
    return unjudged(Thread(id="", title=title, body=body, markup=Markup.MARKDOWN))


def _scores(index: Index, query: Member, encode: Encode) -> Scores:
    return next(index.scores(next(batches_of([query], encode))))


def _member(entry: Entry, line: int) -> Member:
    if line == _WHOLE_THREAD:
        return Member.of(entry)
    ask = entry.lines[line]
    return Member(entry, Origin.COMMENT, 1.0, Quote(entry, ask.part, ask.start, ask.end, ask.text))


def _has_every_word(member: Member, text: str) -> bool:
    own = " ".join(Passage.of(member))
    wanted = set(map(stem, words_of(text)))
    return wanted <= set(map(stem, words_of(own))) if wanted else text.strip().casefold() in own.casefold()


def _verdict(chance: float) -> Verdict:
    weights = bundled_weights()
    return (
        Verdict.SAME if chance >= weights.least_same else Verdict.LIKELY if chance >= _LEAST_LIKELY else Verdict.RELATED
    )


def _quote(member: Member, meaning: Floats, encode: Encode) -> str:
    """The title is shown anyway, so it is quoted only where there is no other sentence."""
    texts = [line.text for line in member.lines()[:_MOST_SENTENCES_TRIED]]
    if member.ask or len(texts) < 2:
        return texts[0] if texts and not member.ask else member.title
    languages = [member.entry.thread.language] * len(texts)
    return texts[int((encode([text[:_LONGEST_SENTENCE_TRIED] for text in texts], languages) @ meaning).argmax())]


def _hit(place: int, member: Member, score: float, verdict: Verdict, quote: str) -> Hit:
    entry, thread = member.entry, member.entry.thread
    return Hit(
        project=thread.project,
        id=thread.id,
        title=entry.title or quote,
        url=member.url,
        kind=entry.kind,
        state=thread.state or ("closed" if thread.is_closed else None),
        outcome=None if member.ask else outcome_of(entry),
        score=score,
        verdict=verdict,
        quote=quote,
        place=place,
    )

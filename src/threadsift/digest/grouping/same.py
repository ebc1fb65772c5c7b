"""Puts the asks of one project into groups that want the same thing."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from threadsift.digest import words
from threadsift.digest.agreement import Agreement
from threadsift.digest.asks.members import Member, Origin
from threadsift.digest.called_duplicates import called_duplicate, names_of
from threadsift.digest.closeness import Closeness
from threadsift.digest.documents import Document
from threadsift.digest.entries import Entry
from threadsift.digest.quotes import Quote
from threadsift.digest.results import Related

_MOST_CHECKED = 30  # wordings on each side of a merge, so that a huge group does not take quadratic time
_LEAST_RELATED_SCORE, _LEAST_RELATED_BY_WORDS = 0.38, 0.3
_MOST_RELATED = 3


@dataclass(frozen=True, slots=True)
class Group:
    members: tuple[Member, ...]
    related: tuple[Related, ...]


def group(members: Sequence[Member], background: Iterable[Entry] = (), jobs: int | None = None) -> list[Group]:
    """Each group keeps the order of `members`. The `background` threads only show which words are common."""
    places: dict[Document, int] = {}
    wording = [places.setdefault(_document_of(member), len(places)) for member in members]
    documents, examples = list(places), dict(zip(reversed(wording), reversed(members), strict=True))
    closeness = Closeness(documents, map(Document.of, background), jobs)
    agreement = Agreement(closeness, [examples[place] for place in range(len(places))])

    # Every wording must agree with every other, so A and C never meet by way of B.
    clusters = {place: [place] for place in range(len(places))}
    for place, other in agreement.candidates():
        ours, theirs = clusters[place], clusters[other]
        if ours is not theirs and all(agreement.with_all(one, theirs[:_MOST_CHECKED]) for one in ours[:_MOST_CHECKED]):
            smaller, larger = sorted([ours, theirs], key=len)
            larger += smaller
            clusters.update(dict.fromkeys(smaller, larger))

    # Two threads called "Feature request", with no other words, are the same text and not the same request.
    copies = Counter(wording)
    keys = [
        clusters[place][0] if copies[place] == 1 or _says_something(documents[place]) else -1 - position
        for position, place in enumerate(wording)
    ]
    called = dict(_called_duplicates(members, keys))
    positions: dict[int, list[int]] = {}
    for position in sorted(range(len(members)), key=lambda position: position in called):
        positions.setdefault(keys[position], []).append(position)
    lead_of = {wording[position]: own[0] for own in positions.values() for position in own}

    def finished(own: list[int]) -> Group:
        lead = own[0]
        scores = [pair.score for pair in closeness.compared(wording[lead], [wording[position] for position in own])]
        grouped = (
            replace(members[p], similarity=1.0 if wording[p] == wording[lead] else s, called_duplicate=called.get(p))
            for p, s in zip(own, scores, strict=True)
        )
        related: dict[int, Related] = {}
        for place, score, by_words, _ in agreement.neighbours(wording[lead]):
            other, is_close = lead_of[place], score >= _LEAST_RELATED_SCORE or by_words >= _LEAST_RELATED_BY_WORDS
            if is_close and members[other].entry is not members[lead].entry and other != lead:
                related.setdefault(other, Related(members[other], score))
        return Group(tuple(grouped), tuple(related.values())[:_MOST_RELATED])

    return list(map(finished, positions.values()))


def _document_of(member: Member) -> Document:
    if member.ask is None:
        return Document.of(member.entry)
    return Document(member.ask.text, " ".join(item.text for item in member.ask.items))


def _says_something(document: Document) -> bool:
    return bool(words.topic(f"{document.title} {document.prose}"))


def _called_duplicates(members: Sequence[Member], keys: list[int]) -> Iterator[tuple[int, Quote]]:
    """Moves a thread that was closed as a duplicate to its original's group, unless its words gave it one."""
    threads = [position for position, member in enumerate(members) if member.origin is not Origin.COMMENT]
    by_name: dict[str, set[int]] = {}
    for position in threads:
        for name in names_of(members[position].entry):
            by_name.setdefault(name, set()).add(position)
    sizes = Counter(keys)
    for position in threads:
        if sizes[keys[position]] == 1 and (called := called_duplicate(members[position].entry)):
            originals = by_name.get(called[0], set()) - {position}
            if len(originals) == 1:
                keys[position] = keys[originals.pop()]
                sizes[keys[position]] += 1
                yield position, called[1]

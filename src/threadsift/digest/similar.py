"""Each thread's nearest others."""

from collections.abc import Iterable
from dataclasses import dataclass

from threadsift.digest.documents import Document
from threadsift.digest.entries import Entry
from threadsift.digest.grouping import gist_of
from threadsift.digest.index import Index
from threadsift.digest.members import Member
from threadsift.digest.sameness import is_same


@dataclass(frozen=True, slots=True)
class Match:
    entry: Entry
    score: float


class SimilarThreads:
    """Compares threads of any kind within each project. Build it from `with_templates_marked` entries."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        self._projects: dict[str, list[Entry]] = {}
        self._place: dict[Entry, int] = {}
        for entry in entries:
            own = self._projects.setdefault(entry.project, [])
            self._place[entry] = len(own)
            own.append(entry)
        self._indexes = {project: Index(list(map(Document.of, own))) for project, own in self._projects.items()}

    def nearest(self, entry: Entry, count: int) -> list[Match]:
        """Best first. Fewer than `count` if fewer threads share a term with it."""
        found = self._indexes[entry.project].nearest(self._place[entry], count)
        return [Match(self._projects[entry.project][place], score) for place, score in found]

    def is_same(self, entry: Entry, match: Match) -> bool:
        """Whether the digest's rule would put the two in one request."""
        first, second = (gist_of(Member.of(one), Document.of(one)) for one in (entry, match.entry))
        return is_same(first, second, match.score, self._indexes[entry.project].rarity)

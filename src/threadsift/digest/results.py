"""The digest's frozen results: all that a renderer needs. Every text in them is one that somebody wrote."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime

from threadsift.core.labels import Kind, Outcome
from threadsift.core.marks import NO_MARKS, Mark, Marks
from threadsift.digest.asks.members import Member
from threadsift.digest.bugs import Bug
from threadsift.digest.cards.card import Card
from threadsift.digest.cards.demand import Demand
from threadsift.digest.cards.outcome import outcome_of
from threadsift.digest.changes import Changes
from threadsift.digest.entries import Entry
from threadsift.digest.similarity.hits import Hit
from threadsift.digest.similarity.search import Searcher
from threadsift.digest.trends import Trends


@dataclass(frozen=True, slots=True)
class Related:
    """The first member of another request that is close, and is not the same."""

    member: Member
    similarity: float


@dataclass(frozen=True, slots=True, eq=False)
class Request:
    members: tuple[Member, ...]
    related: tuple[Related, ...]
    demand: Demand
    card: Card
    topic: str | None = None  # the name of one of `Digest.topics`; None for a request that is near no other
    theme: str | None = None  # likewise; None in a digest too small to have themes

    @property
    def lead(self) -> Member:
        """The member that gives the title, the link and the status."""
        return self.members[0]

    @property
    def title(self) -> str:
        return self.lead.title

    @property
    def is_closed(self) -> bool | None:
        """None where the source does not say. An open thread leads its request, so one open thread keeps it open."""
        return self.lead.is_closed

    @property
    def score(self) -> float:
        """How surely it is a request."""
        return max(member.score for member in self.members)

    @property
    def is_unsure(self) -> bool:
        return self.score < self.lead.entry.thresholds.unsure

    @property
    def outcome(self) -> Outcome | None:
        """What became of it. A thread's outcome says nothing of a side request in it."""
        return outcome_of(self.lead.entry) if self.lead.is_the_thread else None


@dataclass(frozen=True, slots=True, eq=False)
class Topic:
    """Two or more near requests, which an owner would consider together."""

    name: str
    requests: tuple[Request, ...]  # ranked, the open ones first; those that the filters left
    size: int  # how many it has without the filters
    demand: Demand  # for those that are not closed, or for all if all are; a person counts once
    theme: str | None


@dataclass(frozen=True, slots=True, eq=False)
class Theme:
    """An area of the product."""

    name: str
    requests: tuple[Request, ...]  # ranked, the open ones first; those that the filters left
    size: int  # how many it has without the filters
    demand: Demand  # for those that are not closed, or for all if all the digest's are; a person counts once
    share: float  # of all themes' people and votes
    bugs: tuple[Entry, ...]


@dataclass(frozen=True, slots=True)
class Likely:
    """Two requests that may be one, for a person to decide."""

    first: Request
    second: Request
    score: float  # the chance that they are


@dataclass(frozen=True, slots=True)
class Filters:
    top: int | None = None  # in each list
    min_score: float | None = None
    about: str | None = None
    theme: str | None = None
    labels: tuple[str, ...] = ()  # any one of them
    # These chose the threads to read, and are only reported.
    state: str | None = None
    since: str | None = None
    limit: int | None = None


@dataclass(frozen=True, slots=True)
class Digest:
    """Each list of requests is ranked, with the open ones first."""

    requests: tuple[Request, ...]
    buried: tuple[Request, ...]
    team: tuple[Request, ...]
    entries: tuple[Entry, ...]  # every thread, of any kind or none, in the source's order
    abstained: Mapping[str, tuple[Entry, ...]]  # by reason
    doubted: tuple[Entry, ...]  # judged requests, but weakly and against the tracker's label
    askless: tuple[Entry, ...]  # untitled, and judged requests though no sentence asks for anything: mostly praise
    lacking: Mapping[str, int]  # "state", "dates" or "votes": how many threads come from a project that gives none
    themes: tuple[Theme, ...] = ()  # the greatest share first
    topics: tuple[Topic, ...] = ()  # ranked, those with an open request first
    likely: tuple[Likely, ...] = ()  # the likeliest first
    long_shots: tuple[Likely, ...] = ()  # the next ones, up to a pair for each request: worth an agent's time
    bugs: tuple[Bug, ...] = ()  # not closed; those that hurt most people first
    trends: Trends | None = None  # filters narrow its lists, and not its counts; None without dates
    settled_but_open: tuple[Request, ...] = ()  # though the thread says that it was delivered or is already possible
    changes: Changes | None = None  # since an earlier digest, if one was given
    marks: Marks = NO_MARKS  # the decisions that it obeys, and their file
    unmatched: tuple[Mark, ...] = ()  # those that name nothing here
    repeats: int = 0  # threads that the sources held more than once, and that count once
    filters: Filters = Filters()
    hidden: tuple[int, ...] = (0, 0, 0)  # by the filters, of `requests`, `buried` and `team`
    unfiltered: "Digest | None" = None  # as it was before `filtered`
    gaps: tuple[str, ...] = ()  # a sentence for each live source that was read only in part
    votes_as_of: datetime | None = None  # when the oldest votes of live sources' open threads were read
    searcher: Searcher = field(default_factory=Searcher, repr=False, compare=False)

    def search(self, text: str, top: int = 5) -> list[Hit]:
        """The threads of any kind that are nearest to the text, best first, whatever the filters."""
        return self.searcher.search(text, self.entries, top)

    @property
    def is_partial(self) -> bool:
        return bool(self.gaps)

    @property
    def listed(self) -> tuple[Request, ...]:
        return (*self.requests, *self.buried, *self.team)

    @property
    def filtered_out(self) -> int:
        return sum(self.hidden)

    @property
    def kinds(self) -> Counter[Kind]:
        """Of the threads that were judged."""
        unjudged = {entry for entries in self.abstained.values() for entry in entries}
        return Counter(entry.kind for entry in self.entries if entry.kind and entry not in unjudged)

    @property
    def has_several_projects(self) -> bool:
        return len({entry.project for entry in self.entries}) > 1

"""From analyses to the digest."""

from collections.abc import Callable, Iterable, Sequence
from datetime import timedelta

from threadsift.core.dates import moment
from threadsift.core.labels import Kind, Outcome
from threadsift.core.marks import NO_MARKS, Marks
from threadsift.core.threads import Analysis, Thread
from threadsift.digest.asks import finding
from threadsift.digest.asks.templates import is_only_template, with_templates_marked
from threadsift.digest.bugs import hurting_bugs
from threadsift.digest.cards.demand import Team, list_for
from threadsift.digest.decisions import Decisions
from threadsift.digest.entries import Entry
from threadsift.digest.grouping.levels import levels_of
from threadsift.digest.grouping.stated import stated_duplicates, with_duplicates
from threadsift.digest.obeying import Obeying
from threadsift.digest.results import Digest, Request
from threadsift.digest.similarity.search import Searcher
from threadsift.digest.similarity.vectors import encoder, make_room_for
from threadsift.digest.trends import trends_of

_SETTLED = Outcome.DELIVERED, Outcome.EXISTS
_FACTS: dict[str, Callable[[Thread], object]] = {
    "state": lambda thread: thread.is_closed,
    "dates": lambda thread: moment(thread.created_at),
    "votes": lambda thread: thread.reactions,
}


def make_digest(
    analyses: Iterable[Analysis],
    maintainers: Iterable[str] = (),
    jobs: int | None = None,
    *,
    decisions: Decisions | None = None,
    one_product: bool = False,
    period: timedelta | None = None,
    marks: Marks = NO_MARKS,
    searcher: Searcher | None = None,
) -> Digest:
    """Digests of the same analyses can share a `searcher`, so that they are indexed once."""
    obeying = Obeying(marks)
    entries, repeats = entries_of(analyses)
    entries = obeying.entries(entries)
    make_room_for(len(entries))

    abstained: dict[str, list[Entry]] = {}
    judged = []
    for entry in entries:
        if entry.kind is None:
            abstained.setdefault((entry.thread.abstained or "no kind given").partition(":")[0], []).append(entry)
        elif entry.kind == Kind.FEATURE and is_only_template(entry):
            abstained.setdefault("only template text", []).append(entry)
        else:
            judged.append(entry)

    team = Team(maintainers)
    members, doubted = finding.members_of(judged, team)
    stated = stated_duplicates(entries)
    members = obeying.members(list(with_duplicates(members, stated)))
    decisions = decisions or obeying.decisions()
    levels = levels_of(members, entries, stated, team, decisions, encoder(jobs), one_product)
    requests, topics, themes, likely, long_shots = levels
    lists: dict[str, list[Request]] = {"requests": [], "buried": [], "team": []}
    for request in requests:
        lists[list_for(request.members, request.demand, team)].append(request)
    return Digest(
        requests=tuple(lists["requests"]),
        buried=tuple(lists["buried"]),
        team=tuple(lists["team"]),
        entries=tuple(entries),
        abstained={reason: tuple(own) for reason, own in abstained.items()},
        doubted=tuple(entry for entry in doubted if entry.title),
        askless=tuple(entry for entry in doubted if not entry.title),
        lacking=_lacking(entries),
        themes=themes,
        topics=topics,
        likely=likely,
        long_shots=long_shots,
        bugs=hurting_bugs(judged, team),
        trends=trends_of(requests, entries, period),
        settled_but_open=tuple(r for r in requests if r.is_closed is False and r.outcome in _SETTLED),
        marks=marks,
        unmatched=obeying.unmatched([theme.name for theme in themes]),
        repeats=repeats,
        searcher=searcher or Searcher(jobs),
    )


def entries_of(analyses: Iterable[Analysis]) -> tuple[list[Entry], int]:
    """Each thread once, and how many were repeats."""
    latest: dict[object, Entry] = {}
    count = 0
    for analysis in analyses:
        latest[_identity(analysis)] = Entry.of(analysis)
        count += 1
    return with_templates_marked(list(latest.values())), count - len(latest)


def _identity(thread: Thread) -> object:
    """Overlapping exports hold a thread twice, and its votes must not count twice."""
    content = thread.url or (thread.title, thread.body, thread.author, thread.created_at)
    return thread.project, thread.id, content


def _lacking(entries: Sequence[Entry]) -> dict[str, int]:
    lacking = {}
    for name, fact in _FACTS.items():
        giving = {entry.project for entry in entries if fact(entry.thread) is not None}
        if count := sum(entry.project not in giving for entry in entries):
            lacking[name] = count
    return lacking

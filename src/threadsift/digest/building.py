"""From analyses to the digest."""

from collections.abc import Callable, Iterable, Sequence
from datetime import timedelta

from threadsift.core.dates import moment
from threadsift.core.labels import Kind, Outcome
from threadsift.core.marks import NO_MARKS, Marks
from threadsift.core.threads import Analysis, Thread
from threadsift.digest.asks import finding
from threadsift.digest.asks.members import Member, precedence
from threadsift.digest.asks.templates import is_only_template, with_templates_marked
from threadsift.digest.bugs import hurting_bugs
from threadsift.digest.cards.card import card_of
from threadsift.digest.cards.demand import Team, demand_of, list_for
from threadsift.digest.decisions import Decisions
from threadsift.digest.entries import Entry
from threadsift.digest.grouping.levels import levels
from threadsift.digest.grouping.same import group
from threadsift.digest.obeying import Obeying
from threadsift.digest.results import Digest, Request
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
) -> Digest:
    latest: dict[object, Entry] = {}
    count = 0
    for analysis in analyses:
        latest[_identity(analysis)] = Entry.of(analysis)
        count += 1
    obeying = Obeying(marks)
    entries = obeying.entries(with_templates_marked(list(latest.values())))
    del latest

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
    members = obeying.members(members)
    decisions = decisions or obeying.decisions()
    requests = sorted(_requests(members, judged, team, jobs), key=lambda request: request.demand.rank, reverse=True)
    lists: dict[str, list[Request]] = {"requests": [], "buried": [], "team": []}
    requests.sort(key=lambda request: bool(request.is_closed))
    requests, topics, themes, likely = levels(requests, judged, team, jobs)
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
        bugs=hurting_bugs(judged, team),
        trends=trends_of(requests, entries, period),
        settled_but_open=tuple(r for r in requests if r.is_closed is False and r.outcome in _SETTLED),
        marks=marks,
        unmatched=obeying.unmatched([theme.name for theme in themes]),
        repeats=count - len(entries),
    )


def _identity(thread: Thread) -> object:
    """Overlapping exports hold a thread twice, and its votes must not count twice."""
    content = thread.url or (thread.title, thread.body, thread.author, thread.created_at)
    return thread.project, thread.id, content


def _requests(members: Sequence[Member], entries: Sequence[Entry], team: Team, jobs: int | None) -> Iterable[Request]:
    asking = {member.entry for member in members if member.ask is None}
    own_members: dict[str, list[Member]] = {}
    background: dict[str, list[Entry]] = {}
    for member in sorted(members, key=precedence):
        own_members.setdefault(member.entry.project, []).append(member)
    for entry in entries:
        if entry not in asking:
            background.setdefault(entry.project, []).append(entry)
    place = {entry: place for place, entry in enumerate(entries)}
    groups = [found for project, own in own_members.items() for found in group(own, background.get(project, ()), jobs)]
    for found in sorted(groups, key=lambda found: place[found.members[0].entry]):
        yield Request(found.members, found.related, demand_of(found.members, team), card_of(found.members))


def _lacking(entries: Sequence[Entry]) -> dict[str, int]:
    lacking = {}
    for name, fact in _FACTS.items():
        giving = {entry.project for entry in entries if fact(entry.thread) is not None}
        if count := sum(entry.project not in giving for entry in entries):
            lacking[name] = count
    return lacking

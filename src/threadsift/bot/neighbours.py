"""Finds an issue's request among the open issues that are nearest to it, so an event costs no whole digest."""

from dataclasses import dataclass, field, replace

from threadsift.bot.open_issues import OpenIssues, with_own_comment_marked
from threadsift.bot.policy import Issue
from threadsift.bot.repository import Repository
from threadsift.bot.settings import Settings
from threadsift.core.marks import NO_MARKS, Marks, Verb
from threadsift.core.threads import Analysis, Thread
from threadsift.digest import Digest, Entry, Origin, Request, Team, demand_of, make_digest
from threadsift.digest.similarity.shortlist import Shortlist
from threadsift.model.analyzer import Analyzer
from threadsift.sources.remote.faults import MissingError

_NEAREST = 50


@dataclass(frozen=True, slots=True)
class Found:
    entry: Entry
    request: Request


@dataclass(eq=False)
class _Known:
    """What has been worked out from one wording of an issue. An edit makes a new one."""

    issue: Issue
    analysis: Analysis | None = None
    among: list["_Known"] = field(default_factory=list)  # those that `found` was found among
    marks: Marks = NO_MARKS  # likewise
    found: Found | None = None
    discussed: tuple[Issue, Entry] | None = None  # with the comments that it had then


class Neighbours:
    def __init__(self, repository: Repository, issues: OpenIssues, settings: Settings, analyzer: Analyzer) -> None:
        self._repository, self._issues, self._settings, self._analyzer = repository, issues, settings, analyzer
        self._known: dict[str, _Known] = {}
        self._shortlist: Shortlist[_Known] = Shortlist(analyzer.jobs)

    def find(self, issue: Issue) -> Found | None:
        """By the opening posts alone. None unless the issue reads as a request."""
        self._update(issue)
        own = self._known[issue.thread.id]
        marks = self._settings.marks()
        if (among := self._nearest(own, marks)) != own.among or marks != own.marks:
            own.found = requests_by_thread(self._digest(among, marks)).get(issue.thread.id)
            own.among, own.marks = among, marks
        return own.found

    def find_with_demand(self, issue: Issue) -> Found | None:
        """Also reads the comments on the request's issues."""
        if not (found := self.find(issue)):
            return None
        members = tuple(replace(m, entry=self._discussed(m.entry.thread.id)) for m in found.request.members)
        demand = demand_of(members, Team(self._settings.maintainers))
        return replace(found, request=replace(found.request, members=members, demand=demand))

    def _update(self, wanted: Issue) -> None:
        issues = {**self._issues.current(), wanted.thread.id: wanted}  # listings can be minutes behind a webhook
        for key, known in list(self._known.items()):
            if key in issues and issues[key].wording == known.issue.wording:
                known.issue = issues[key]
            else:
                del self._known[key]
                known.among = []  # or each outdated one would keep older ones alive
        self._known |= {key: _Known(issue) for key, issue in issues.items() if key not in self._known}
        self._shortlist.update({known: known.issue.thread for known in self._known.values()})

    def _nearest(self, own: _Known, marks: Marks) -> list[_Known]:
        """With `own`, oldest first. Those that share only a template help the digest to see that it is one."""
        nearest = {own, *self._shortlist.nearest(own.issue.thread, _NEAREST + 1)}
        ids = {known.issue.thread.id for known in nearest}
        joined = (mark.targets for mark in marks.marks if mark.verb is Verb.SAME)
        partners = {target.id for pair in joined if any(target.id in ids for target in pair) for target in pair}
        nearest |= {self._known[key] for key in partners & self._known.keys()}
        return sorted(nearest, key=lambda known: known.issue.number)

    def _digest(self, among: list[_Known], marks: Marks) -> Digest:
        new = [known for known in among if not known.analysis]
        for known, analysis in zip(new, self._analyzer.analyze(known.issue.thread for known in new), strict=True):
            known.analysis = analysis
        analyses = (replace(k.analysis, labels=k.issue.thread.labels) for k in among if k.analysis)
        return make_digest(analyses, jobs=self._analyzer.jobs, marks=marks)

    def _discussed(self, key: str) -> Entry:
        known = self._known[key]
        if not known.discussed or known.discussed[0] != known.issue:
            (analysis,) = self._analyzer.analyze([self._with_comments(known.issue)])
            known.discussed = known.issue, Entry.of(analysis)
        return known.discussed[1]

    def _with_comments(self, issue: Issue) -> Thread:
        try:
            comments = self._repository.comments(issue.number).values() if issue.comment_count else ()
        except MissingError:  # deleted since the last listing of all
            return issue.thread
        return with_own_comment_marked(replace(issue.thread, comments=tuple(comments)))


def requests_by_thread(digest: Digest) -> dict[str, Found]:
    """For each thread that leads a request or is a member of one."""
    return {
        member.entry.thread.id: Found(member.entry, request)
        for request in (*digest.requests, *digest.buried, *digest.team)
        for member in request.members
        if member.origin is not Origin.COMMENT
    }

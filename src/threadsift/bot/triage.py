"""Applies the policy to one issue: first a plan, which only reads, and then the writes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from threadsift.bot import policy
from threadsift.bot.alerts import Alert, alert_about
from threadsift.bot.backlog import Backlog, demand
from threadsift.bot.comment import WITHDRAWN, comment_on
from threadsift.bot.neighbours import Neighbours
from threadsift.bot.open_issues import OpenIssues
from threadsift.bot.policy import Issue, Reason
from threadsift.bot.repository import Repository, is_same_text
from threadsift.bot.settings import Settings
from threadsift.core.dates import seconds_of
from threadsift.core.labels import Kind
from threadsift.core.threads import Analysis
from threadsift.digest import Entry
from threadsift.model.analyzer import Analyzer

LOOK_BACK_SECONDS = 7 * 86_400


@dataclass(frozen=True, slots=True)
class Plan:
    issue: Issue
    reason: Reason | None = None  # why it gets no label
    label: str | None = None
    analysis: Analysis | None = None  # what the label rests on
    comment: str | None = None
    comment_id: int | None = None  # of the comment to edit

    @property
    def writes(self) -> bool:
        return bool(self.label or self.comment)


class Triage:
    def __init__(self, repository: Repository, settings: Settings, analyzer: Analyzer, *, applies: bool) -> None:
        self.repository, self.settings, self.analyzer, self.applies = repository, settings, analyzer, applies
        self._labels: dict[str, str | None] = {}
        issues = OpenIssues(repository)
        self.backlog = Backlog(repository, issues, settings, analyzer)
        self._neighbours = Neighbours(repository, issues, settings, analyzer)

    def check(self) -> None:
        """That the repository and the labels to be added exist."""
        self.repository.tracker.identify()
        self._labels = self.repository.labels()
        for kind in self.settings.thresholds:
            self.repository.label_called(self.settings.labels[kind][0], self._labels)

    def passed_over(self, issue: Issue) -> Reason | None:
        """Why the issue gets no label, whatever the model may say."""
        if reason := policy.off_limits(issue):
            return reason
        if self.repository.is_digest_issue(issue.thread):
            return Reason("digest issue")
        if self.settings.marks().says_request(issue.thread) is False:
            return Reason("marked as no request")
        return policy.settled(issue, self.settings)

    def is_open_request(self, issue: Issue) -> bool:
        """By its labels."""
        is_open = not policy.off_limits(issue) and not self.repository.is_digest_issue(issue.thread)
        is_refused = self.settings.marks().says_request(issue.thread) is False
        return is_open and not is_refused and policy.labelled_kind(issue, self.settings) == Kind.FEATURE

    def plan(self, issue: Issue, analysis: Analysis | None = None) -> Plan:
        if reason := self.passed_over(issue):
            may_have_comment = self.settings.comment and issue.comment_count and self.is_open_request(issue)
            return self._with_comment(Plan(issue, reason)) if may_have_comment else Plan(issue, reason)
        analysis = self.settings.marks().obeyed(analysis) if analysis else self._analyzed(issue)
        if isinstance(kind := policy.judged(analysis, self.settings), Reason):
            return Plan(issue, kind)
        label = self.settings.labels[kind][0]
        plan = Plan(issue, None, label, analysis)
        if self.settings.comment and kind == Kind.FEATURE:
            plan = self._with_comment(plan)
        if self.applies:
            # All that may have taken minutes, and people have been at work meanwhile.
            self._labels = self.repository.labels()
            plan = replace(plan, label=self.repository.label_called(label, self._labels))
            if not (current := self.repository.issue(issue.number)):
                return Plan(issue, Reason("deleted or moved"))
            if current.grounds != issue.grounds:
                return self.plan(current)
        events = self.repository.label_events(issue.number)
        reason = policy.overruled(kind, events, self._labels, lambda: self.repository.own_login, self.settings)
        return Plan(issue, reason) if reason else plan

    def carry_out(self, plan: Plan) -> Plan:
        """Gives what of it stands. The label comes last and marks the issue as done: work cut short is planned anew."""
        if not self.applies:
            return plan
        if plan.comment and plan.comment_id:
            self.repository.edit_comment(plan.comment_id, plan.comment)
        elif plan.comment:
            added = self.repository.add_comment(plan.issue.number, plan.comment)
            if (first := self._own_comment(plan.issue.number, added)) and first[0] != added:
                plan = replace(plan, comment=None)
        if plan.label:
            self.repository.add_label(plan.issue.number, plan.label)
        return plan

    def has_landed(self, plan: Plan) -> bool:
        """Whether the label is there, after a write that seemed to fail."""
        current = self.repository.issue(plan.issue.number) if plan.label else None
        return current is not None and plan.label in (current.thread.labels or ())

    def alert(self, plan: Plan, watched_since: int | None = None) -> Alert | None:
        """A caller that remembers its alerts gives `watched_since`, and also hears of requests that have a label."""
        issue, analysis = plan.issue, plan.analysis
        is_being_labelled = analysis is not None and analysis.kind == Kind.FEATURE
        if not is_being_labelled and (watched_since is None or not self.is_open_request(issue)):
            return None
        if self.settings.min_demand:
            # The whole digest may be an hour old, but it also sees asks in other issues' comments.
            for find in self.backlog.recall, self._neighbours.find_with_demand:
                if (found := find(issue)) and demand(found.request) >= self.settings.min_demand:
                    return alert_about(self.repository.name, issue, found.entry, found.request)
            return None
        if analysis is None:
            if (seconds_of(issue.thread.created_at) or 0) < (watched_since or 0):
                return None
            if policy.judged(analysis := self._analyzed(issue), self.settings) != Kind.FEATURE:
                return None
        return alert_about(self.repository.name, issue, Entry.of(analysis))

    def agreement(self, issues: Sequence[Issue]) -> tuple[int, int]:
        """Of the issues that have one kind's label: how many it would have labelled, and how many of those alike."""
        known = [(issue.thread, kind) for issue in issues if (kind := policy.labelled_kind(issue, self.settings))]
        own = (policy.judged(analysis, self.settings) for analysis in self.analyzer.analyze(t for t, _ in known))
        agrees = [its == kind for its, (_, kind) in zip(own, known, strict=True) if isinstance(its, Kind)]
        return len(agrees), sum(agrees)

    def _own_comment(self, number: int, added: int | None = None) -> tuple[int, str] | None:
        """Its id and its text. Two runs at once may each add one: the first stands, and either deletes the other."""
        comments = sorted(self.repository.own_comments(number, added).items())
        for comment_id, _ in comments[1:] if self.applies else ():
            self.repository.delete_comment(comment_id)
        return next(iter(comments), None)

    def _analyzed(self, issue: Issue) -> Analysis:
        (analysis,) = self.analyzer.analyze([issue.thread])
        return self.settings.marks().obeyed(analysis)

    def _with_comment(self, plan: Plan) -> Plan:
        """A comment is only ever added along with the label, so one that somebody deleted stays away."""
        number = plan.issue.number
        if not plan.label and not self._own_comment(number):
            return plan
        found = self._neighbours.find(plan.issue)
        text = comment_on(found.entry, found.request) if found else None
        # Only now, so that another run has little time to add one.
        if not (own := self._own_comment(number)):
            return replace(plan, comment=text) if plan.label else plan
        text = text or WITHDRAWN
        return plan if is_same_text(own[1], text) else replace(plan, comment=text, comment_id=own[0])

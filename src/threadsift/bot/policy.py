"""What the bot may do to an issue. Nothing here reads or writes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from threadsift.bot.settings import Settings
from threadsift.core.labels import Kind
from threadsift.core.threads import Analysis, Thread
from threadsift.core.tracker_labels import Facet, facet_of, labels_of
from threadsift.digest import Entry, brief_of

_Login = Callable[[], str | None]  # asked only if it matters, since that takes a request


@dataclass(frozen=True, slots=True)
class Issue:
    """As GitHub has it now. Its thread is the opening post, without the comments."""

    number: int
    thread: Thread
    comment_count: int = 0
    is_locked: bool = False
    is_pull_request: bool = False
    has_eyes: bool = False  # the reaction, which may be a run's claim to the alert

    @property
    def wording(self) -> tuple[str | None, str | None]:
        return self.thread.title, self.thread.body

    @property
    def grounds(self) -> tuple[object, ...]:
        """All that the choice of a label rests on."""
        return self.wording, self.thread.labels, self.thread.state, self.is_locked


@dataclass(frozen=True, slots=True)
class LabelEvent:
    """The name and the colour are those that the label had then."""

    name: str
    colour: str | None
    actor: str | None
    is_removal: bool
    at: int = 0


@dataclass(frozen=True, slots=True)
class Reason:
    """Why an issue is left alone. Issues are counted by `cause`."""

    cause: str
    detail: str = ""

    def __str__(self) -> str:
        return f"{self.cause} ({self.detail})" if self.detail else self.cause


def off_limits(issue: Issue) -> Reason | None:
    if issue.is_pull_request:
        return Reason("pull request")
    if issue.thread.is_closed:
        return Reason("closed")
    return Reason("locked") if issue.is_locked else None


def settled(issue: Issue, settings: Settings) -> Reason | None:
    """Whether its labels or its type say already what it is, or that nothing will be done."""
    labels = labels_of(issue.thread)
    if taken := [label for label in labels if settings.kinds.kind_of(label) or facet_of(label) == Facet.KIND]:
        return Reason("already labelled", ", ".join(taken))
    dismissals = [label for label in labels if facet_of(label) == Facet.DISMISSAL]
    return Reason("dismissed", ", ".join(dismissals)) if dismissals else None


def labelled_kind(issue: Issue, settings: Settings) -> Kind | None:
    kinds = set(settings.kinds.deciding(labels_of(issue.thread)).values())
    return kinds.pop() if len(kinds) == 1 else None


def judged(analysis: Analysis, settings: Settings) -> Kind | Reason:
    """The kind whose label the model is sure enough of."""
    if analysis.kind is None:
        return Reason("not judged", analysis.abstained or "")
    score, threshold = analysis.scores[analysis.kind], settings.thresholds.get(analysis.kind)
    if threshold is None:
        return Reason("not a request", f"{analysis.kind}, {score:.2f}")
    if score < threshold:
        return Reason("below the threshold", f"{analysis.kind}, {score:g} of {threshold:g}")
    return analysis.kind


def overruled(
    kind: Kind, events: Sequence[LabelEvent], colours: Mapping[str, str | None], own_login: _Login, settings: Settings
) -> Reason | None:
    """For an issue with no kind's label. If it ever had this kind's, then somebody took that off.

    Events give no label's id. One that the repository no longer has (`colours`) may be this kind's under an old name.
    """
    kind_of = settings.kinds.kind_of
    current = set(map(str.casefold, colours))

    def is_old_name(event: LabelEvent) -> bool:
        if not event.is_removal or event.name.casefold() in current:
            return False
        alike = {kind_of(name) for name, colour in colours.items() if colour and colour == event.colour}
        adders = {other.actor for other in events if other.name == event.name and not other.is_removal and other.actor}
        return alike == {kind} or bool(adders and own_login() in adders)

    removed = next((event for event in events if kind_of(event.name) == kind or is_old_name(event)), None)
    return Reason("label was removed", removed.name) if removed else None


def evidence(analysis: Analysis) -> str:
    """The sentence that shows the kind best. That may be the title."""
    entry = Entry.of(analysis)
    brief = brief_of(entry)
    if analysis.kind == Kind.QUESTION:
        telling = [line.text for line in entry.own_lines() if line.text.endswith("?")]
    else:
        telling = [quote.text for quote in (brief.asks if analysis.kind == Kind.FEATURE else brief.problem)]
    return next(filter(None, [*telling, entry.title, *(line.text for line in entry.lines)]), "")

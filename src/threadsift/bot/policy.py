"""What the bot may do to an issue. Nothing here reads or writes."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from threadsift.bot.settings import Settings
from threadsift.core.labels import Kind
from threadsift.core.threads import Analysis, Thread
from threadsift.digest import Entry, brief_of

_Login = Callable[[], str | None]  # asked only if it matters, since that takes a request

# These count without being in the settings, so that a mapping of one kind is enough.
_WELL_KNOWN = re.compile(
    r"\W*(?:(?:kind|type|category|issue|[ct])\W+)?"
    r"(?:(?P<feature>enhancement|(?:new\W)?feature(?:\Wrequest)?)|(?P<bug>bug(?:\Wreport)?)|(?P<question>question))\W*",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Issue:
    """As GitHub has it now. Its thread is the opening post, without the comments."""

    number: int
    thread: Thread
    comment_count: int = 0
    is_locked: bool = False
    is_pull_request: bool = False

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


def kind_of(label: str, settings: Settings) -> Kind | None:
    for kind, names in settings.labels.items():
        if label.casefold() in map(str.casefold, names):
            return kind
    known = _WELL_KNOWN.fullmatch(label)
    return Kind(known.lastgroup) if known and known.lastgroup else None


def kind_labels(issue: Issue, settings: Settings) -> dict[str, Kind]:
    return {label: kind for label in issue.thread.labels or () if (kind := kind_of(label, settings))}


def is_labelled_request(issue: Issue, settings: Settings) -> bool:
    return set(kind_labels(issue, settings).values()) == {Kind.FEATURE}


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
    current = set(map(str.casefold, colours))

    def is_old_name(event: LabelEvent) -> bool:
        if not event.is_removal or event.name.casefold() in current:
            return False
        alike = {kind_of(name, settings) for name, colour in colours.items() if colour and colour == event.colour}
        adders = {other.actor for other in events if other.name == event.name and not other.is_removal and other.actor}
        return alike == {kind} or bool(adders and own_login() in adders)

    removed = next((event for event in events if kind_of(event.name, settings) == kind or is_old_name(event)), None)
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

"""What a tracker's label, issue type or category stands for, told by its words."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import lru_cache

from threadsift.core.labels import Kind
from threadsift.core.threads import Thread


class Facet(StrEnum):
    """What a label says about its thread."""

    KIND = "kind"
    DISMISSAL = "dismissal"  # a status after which nothing is done: duplicate, wontfix, invalid, spam
    STATUS = "status"
    PRIORITY = "priority"  # or severity, or size
    AREA = "area"  # a part of the product, and whatever is none of the others


def _any_of(phrases: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{phrases.replace(', ', '|')})s?\b")


# These name their kind beside any other word, as in "upstream bug".
_ANYWHERE = {
    Kind.FEATURE: _any_of("enhancement, feature ?request, new ?feature, feature$, improvement, wish ?list, rfe"),
    Kind.BUG: _any_of("bug(?! (?:bounty|bash|tracker|reporter)), bugreport, defect, regression$"),
    Kind.QUESTION: _any_of("question, q a"),
}
# These do only with nothing but a qualifier beside them: "feature flags" and "crash reporter" are areas.
_ALONE = {
    Kind.FEATURE: _any_of("feature, feat, suggestion, idea, proposal, wish"),
    Kind.BUG: _any_of("crash, crashe, regression"),
    Kind.QUESTION: _any_of("support request, how ?to"),
    Kind.OTHER: _any_of("(?:sub ?)?task, chore, clean ?up, refactor(?:ing)?, maintenance, tech(?:nical)? debt"),
}
# Teams also put these on bugs and requests, so they count only where no other label does.
_WEAK = {
    Kind.FEATURE: _any_of("(?:user )?story"),
    Kind.QUESTION: _any_of("support"),
    Kind.OTHER: _any_of("documentation, doc"),
}
_QUALIFIER = _any_of("(?:un)?confirmed, accepted, approved, possible, minor, major, new, product, request, report, and")
_DISMISSAL = _any_of(
    "duplicate, dupe?, won ?t ?(?:fix|do|implement), will not fix, invalid, spam, off ?topic, out of scope, rejected, "
    "declined, obsolete, not ?(?:a ?)?(?:bug|defect|issue|feature), not planned, (?:by|as) design(?:ed)?, as intended"
)
_STATUS = _any_of(
    "^(?:status(?! ?(?:bar|line))|stage|resolution|lifecycle|closed|needs?|has), triaged?, untriaged, (?:a)?waiting, "
    "pending, stale, blocked, (?:un)?confirmed, accepted, approved, planned, in progress, wip, on hold, backlog, "
    "ready, fixed, solved, resolved, done, completed, released, help wanted, good first, up for grabs, "
    "hacktoberfest, later, locked, "
    "no (?:issue )?activity, (?:info|information|feedback|repro) (?:needed|required|wanted), "
    "(?:under|in) review, (?:can ?t|cannot|not) reproduc(?:e|ible), works ?for ?me, discuss(?:ion)?, rfc"
)
_PRIORITY = _any_of(
    r"prio(?:rity)?, severity, ^(?:size|effort|difficulty|complexity|impact), ^(?:p|pri|s|sev) ?\d, urgent, blocker, "
    "critical, ^(?:p )?(?:high|medium|low|minor|major|trivial|important|easy|nice to have)$"
)
_EMOJI_NAME = re.compile(r"(?<![\w:]):[\w+-]+:(?![\w:])")
_KIND_SCOPE = re.compile(r"^\W*(?:(?:issue[\W_]type|kind|type|category|issue|is)[\W_]|[ct] ?[-:/\]])")  # not "C++"
_AREA_SCOPE = re.compile(
    r"\W*(?:(?:area|component|module|topic|platform|team)[\W_]+|a[-:/] ?|feature ?[:/]+ ?(?!request|new))\w"
)
_WORD = re.compile(r"[^\W_]+")


@dataclass(frozen=True)
class KindMap:
    given: Mapping[str, Kind | None] = field(default_factory=dict)
    """By `spelling`, what a person said of a label. None sets a usual name aside."""

    unlabelled: Kind | None = None  # for trackers that mark only what is not a bug

    def deciding(self, labels: Iterable[str]) -> dict[str, Kind]:
        """Those of a thread's labels that decide its kind. They may disagree."""
        read = [(label, *self._kind(label)) for label in labels]
        strong = {label: kind for label, kind, is_weak in read if kind and not is_weak}
        return strong or {label: kind for label, kind, _ in read if kind}

    def kind_of(self, label: str) -> Kind | None:
        return self._kind(label)[0]

    def _kind(self, label: str) -> tuple[Kind | None, bool]:
        said = [self.given[name] for name in names_of(label) if name in self.given]
        return (said[0], False) if said else _usual_kind(label)


def labels_of(thread: Thread) -> list[str]:
    """With its issue type or category, which is read as a label is."""
    return list(dict.fromkeys(filter(None, [thread.issue_type, *(thread.labels or ())])))


def stated_kind(thread: Thread) -> Kind | None:
    """What its labels, issue type or category say that it is. None if they name no kind, or two."""
    kinds = set(KindMap().deciding(labels_of(thread)).values())
    return kinds.pop() if len(kinds) == 1 else None


@lru_cache(maxsize=4096)
def facet_of(label: str) -> Facet:
    exact, words = names_of(label)
    if _AREA_SCOPE.match(exact):
        return Facet.AREA
    if _DISMISSAL.search(words):
        return Facet.DISMISSAL
    if _usual_kind(label)[0] or (_KIND_SCOPE.match(exact) and not exact.startswith("c")):  # "c/" is also a component
        return Facet.KIND
    return Facet.PRIORITY if _PRIORITY.search(words) else Facet.STATUS if _STATUS.search(words) else Facet.AREA


def spelling(label: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", label).casefold().split())


@lru_cache(maxsize=4096)
def names_of(label: str) -> tuple[str, str]:
    """What a map may call it: its spelling, and its words without emoji or scope."""
    exact = spelling(label)
    return exact, " ".join(_WORD.findall(_KIND_SCOPE.sub("", _EMOJI_NAME.sub(" ", exact).strip() or exact)))


@lru_cache(maxsize=4096)
def _usual_kind(label: str) -> tuple[Kind | None, bool]:
    """And whether the name is a weak one."""
    exact, words = names_of(label)
    if _AREA_SCOPE.match(exact) or _DISMISSAL.search(words):
        return None, False
    kinds = [kind for kind, names in _ANYWHERE.items() if names.search(words)]
    if kinds or (kinds := _named_alone(_ALONE, words)):
        return kinds[0] if len(kinds) == 1 else None, False
    return next(iter(_named_alone(_WEAK, words)), None), True


def _named_alone(table: Mapping[Kind, re.Pattern[str]], words: str) -> list[Kind]:
    return [
        kind
        for kind, names in table.items()
        if names.search(words) and not _QUALIFIER.sub("", names.sub("", words)).strip()
    ]

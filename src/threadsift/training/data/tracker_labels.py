"""Which kind a tracker's label or issue type stands for. It imports no PyTorch."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from threadsift.core.labels import Kind

_USUAL_NAMES = {
    Kind.FEATURE: "feature, new feature, feature request, feat, enhancement, enhancement request, improvement, "
    "suggestion, idea, proposal, wish, wishlist, rfe",
    Kind.BUG: "bug, bug report, confirmed bug, defect, regression, crash",
    Kind.QUESTION: "question, support question, support request, usage question, q a, how to",
    Kind.OTHER: "task, chore, cleanup, clean up, refactor, refactoring, maintenance, tech debt, technical debt",
}
# Teams also put these on bugs and requests, so they count only where no other label does.
_WEAK_NAMES = {Kind.FEATURE: "story, user story", Kind.QUESTION: "support", Kind.OTHER: "documentation, doc"}
_EMOJI_NAME = re.compile(r"(?<![\w:]):[\w+-]+:(?![\w:])")
_SCOPE = re.compile(r"^\W*(?:(?:issue[\W_]type|kind|type|category|issue|is)[\W_]|[ct] ?[-:/\]])")  # not "C++ support"
_WORD = re.compile(r"[^\W_]+")


def _by_name(names: Mapping[Kind, str]) -> dict[str, Kind]:
    return {
        name + plural: kind for kind, listed in names.items() for name in listed.split(", ") for plural in ("", "s")
    }


_USUAL, _WEAK = _by_name(_USUAL_NAMES), _by_name(_WEAK_NAMES)


@dataclass(frozen=True)
class KindMap:
    given: Mapping[str, Kind | None] = field(default_factory=dict)
    """By `spelling`, what a person said of a label. None sets a usual name aside."""

    unlabelled: Kind | None = None  # for trackers that mark only what is not a bug

    def telling(self, labels: Iterable[str]) -> dict[str, Kind]:
        """Those of a thread's labels that decide its kind. They may disagree."""
        named = {label: kind for label in labels if (kind := self._kind(label, _USUAL))}
        return named or {label: kind for label in labels if (kind := self._kind(label, _WEAK))}

    def knows(self, label: str) -> bool:
        return bool(self.telling([label]))

    def _kind(self, label: str, usual: Mapping[str, Kind]) -> Kind | None:
        exact, bare = names_of(label)
        return self.given.get(exact, self.given.get(bare, usual.get(bare)))


def spelling(label: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", label).casefold().split())


def names_of(label: str) -> tuple[str, str]:
    """What a map may call it: its spelling, and its words without emoji or scope."""
    exact = spelling(label)
    return exact, " ".join(_WORD.findall(_SCOPE.sub("", _EMOJI_NAME.sub(" ", exact).strip() or exact)))

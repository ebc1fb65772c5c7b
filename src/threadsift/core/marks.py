"""A person's decisions as they are recorded: by what stays the same across exports, comments and models."""

import hashlib
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple, Self

from threadsift.core.labels import Kind
from threadsift.core.threads import Analysis, Thread

DECISIONS_FILE = "threadsift-decisions.jsonl"


class Verb(StrEnum):
    SAME = "same"
    APART = "apart"
    REQUEST = "request"
    NOT_REQUEST = "not-request"
    THEME = "theme"
    RENAME = "rename"


OPERANDS = {
    Verb.SAME: ("A", "B"),
    Verb.APART: ("A", "B"),
    Verb.REQUEST: ("A",),
    Verb.NOT_REQUEST: ("A",),
    Verb.THEME: ("A", "NAME"),
    Verb.RENAME: ("OLD", "NEW"),
}


class Target(NamedTuple):
    """A thread, or an ask inside one. A thread of no project is known by its file, or in a new one by its text."""

    id: str
    project: str | None = None
    file: str | None = None
    text: str | None = None  # a fingerprint, as is `ask`
    ask: str | None = None

    @classmethod
    def of(cls, thread: Thread, ask: str | None = None) -> Self:
        if thread.project and thread.project != thread.source:
            return cls(thread.id, thread.project, ask=ask)
        return cls(thread.id, file=thread.source, text=fingerprint(thread.title or thread.body), ask=ask)

    def names(self, thread: Thread) -> bool:
        if self.id != thread.id:
            return False
        if self.project:  # or a file's name, in a command that was pasted where no digest has been made
            return self.project.casefold() == (thread.project or thread.source or "").casefold()
        is_in_file = bool(self.file) and self.file == Target.of(thread).file
        return is_in_file or self.text == fingerprint(thread.title or thread.body)

    def address(self, *, with_project: bool = True) -> str:
        """As `mark` takes it."""
        home = self.project or self.file if with_project else None
        return f"{f'{home}#' if home else ''}{self.id}{f':{self.ask}' if self.ask else ''}"


@dataclass(frozen=True, slots=True)
class Mark:
    verb: Verb
    targets: tuple[Target, ...]  # of a renaming, some of the theme's requests: its name may change by itself
    names: tuple[str, ...] = ()
    line: int = field(default=0, compare=False)  # in the file

    def __str__(self) -> str:
        targets = () if self.verb is Verb.RENAME else self.targets
        return " ".join([self.verb, *(target.address() for target in targets), *(f'"{name}"' for name in self.names)])


@dataclass(frozen=True)
class Marks:
    """What one file holds."""

    file: str = DECISIONS_FILE
    marks: tuple[Mark, ...] = ()  # oldest first
    unreadable: tuple[int, ...] = ()  # the numbers of such lines

    @cached_property
    def _on_threads(self) -> dict[str, list[Mark]]:
        """By thread's id, those that say whether a whole thread is a request."""
        found: dict[str, list[Mark]] = {}
        for mark in self.marks:
            if mark.verb in (Verb.REQUEST, Verb.NOT_REQUEST) and not mark.targets[0].ask:
                found.setdefault(mark.targets[0].id, []).append(mark)
        return found

    def says_request(self, thread: Thread) -> bool | None:
        """None if nobody has decided."""
        own = (mark for mark in reversed(self._on_threads.get(thread.id, ())) if mark.targets[0].names(thread))
        return next((mark.verb is Verb.REQUEST for mark in own), None)

    def obeyed(self, analysis: Analysis) -> Analysis:
        is_request = self.says_request(analysis)
        return analysis if is_request is None else as_decided(analysis, is_request)


NO_MARKS = Marks()


def as_decided(analysis: Analysis, is_request: bool) -> Analysis:
    """What is no request has the kind that the model finds next likeliest."""
    if is_request:
        return replace(analysis, kind=Kind.FEATURE, scores={Kind.FEATURE: 1.0}, abstained=None)
    others = [kind for kind in Kind if kind != Kind.FEATURE and kind in analysis.scores]
    likeliest = max(others, key=analysis.scores.__getitem__, default=Kind.OTHER)
    kind = analysis.kind if analysis.kind and analysis.kind != Kind.FEATURE else likeliest
    return replace(analysis, kind=kind, scores={kind: 1.0}, abstained=None)


def fingerprint(*texts: str | None) -> str:
    """Of the letters and digits alone, which no export's markup or spacing changes."""
    return hashlib.sha256("".join(filter(str.isalnum, "".join(filter(None, texts)))).encode()).hexdigest()[:6]


class Pairs:
    """What follows from marks of same and apart. Where they contradict each other, the later ones stand."""

    def __init__(self, oldest_first: Sequence[tuple[Verb, Hashable, Hashable]]) -> None:
        self._groups: dict[Hashable, set[Hashable]] = {}
        self._apart: dict[Hashable, set[Hashable]] = {}
        self.standing: list[int] = []  # places in `oldest_first`
        for place, (verb, first, second) in reversed(list(enumerate(oldest_first))):
            if self.verdict([first], [second]) not in (None, verb):
                continue
            self.standing.insert(0, place)
            if verb is Verb.SAME:
                joined = self._with_same([first, second])
                self._groups |= dict.fromkeys(joined, joined)
            else:
                self._apart.setdefault(first, set()).add(second)
                self._apart.setdefault(second, set()).add(first)

    def verdict(self, ones: Iterable[Hashable], others: Iterable[Hashable]) -> Verb | None:
        left, right = self._with_same(ones), self._with_same(others)
        if left & right:
            return Verb.SAME
        return Verb.APART if any(right & self._apart.get(thing, set()) for thing in left) else None

    def _with_same(self, things: Iterable[Hashable]) -> set[Hashable]:
        return {same for thing in things for same in self._groups.get(thing, [thing])}

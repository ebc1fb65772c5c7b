"""A digest that stays open while somebody works through it. The threads are read and analyzed once."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from threadsift.core.errors import ThreadsiftError
from threadsift.core.marks import Mark, Marks, Pairs, Verb
from threadsift.digest import Digest, Entry, Likely, Request, target_of
from threadsift.marking.file import append_marks, read_marks
from threadsift.marking.names import Names


class Desk:
    def __init__(self, build: Callable[[Marks], Digest], decisions: Path) -> None:
        self.decisions, self._build = decisions, build
        self._built_with = read_marks(decisions)
        self.built = build(self._built_with)
        """As of the last call of `digest`."""
        self.names = Names.of(self.built)

    def digest(self) -> Digest:
        """Grouped again if the decisions have changed, here or in another program."""
        if (marks := read_marks(self.decisions)) != self._built_with:
            self.built, self._built_with = self._build(marks), marks
            self.names = Names.of(self.built)
        return self.built

    def mark(self, marks: Sequence[Sequence[str]]) -> list[Mark]:
        """Each is a verb and its operands. All are recorded, or none."""
        made = [self.names.mark(*words) for words in marks]
        for target in (target for mark in made for target in mark.targets if not self.names.knows(target)):
            raise ThreadsiftError(f"These sources have no thread {target.address()}.")
        append_marks(self.decisions, made)
        return made

    def entry(self, name: str) -> Entry:
        target = self.names.target(name)
        if not (found := next((entry for entry in self.digest().entries if target.names(entry.thread)), None)):
            raise ThreadsiftError(f"These sources have no thread {name}.")
        return found

    def likely(self, *, long_shots: bool = False) -> list[Likely]:
        """The pairs that no mark settles, directly or by way of others. It groups nothing again, so it is quick."""
        marks = self._new_marks()
        pairs = Pairs([(m.verb, m.targets[0], m.targets[1]) for m in marks if m.verb in (Verb.SAME, Verb.APART)])
        refused = {mark.targets[0] for mark in marks if mark.verb is Verb.NOT_REQUEST}

        def is_open(pair: Likely) -> bool:
            first, second = ([target_of(member) for member in request.members] for request in (pair.first, pair.second))
            return refused.isdisjoint([first[0], second[0]]) and pairs.verdict(first, second) is None

        return list(filter(is_open, self.built.likely + self.built.long_shots * long_shots))

    def unsure(self) -> Iterator[Request]:
        """The least sure first."""
        marked = {t for mark in self._new_marks() if mark.verb is not Verb.APART for t in mark.targets}
        doubts = (r for r in self.built.listed if r.is_unsure and target_of(r.lead) not in marked)
        return iter(sorted(doubts, key=lambda request: (bool(request.is_closed), request.score)))

    def _new_marks(self) -> list[Mark]:
        now, built_with = read_marks(self.decisions), set(self._built_with.marks)
        return [mark for mark in now.marks if mark not in built_with]

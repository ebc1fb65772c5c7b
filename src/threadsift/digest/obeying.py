"""Finds what each mark names in a digest's threads, and bends the model's findings to it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from threadsift.core.labels import Kind
from threadsift.core.marks import Mark, Marks, Pairs, Target, Verb, as_decided, fingerprint
from threadsift.digest.asks.members import Member, Origin
from threadsift.digest.decisions import Address, Decisions
from threadsift.digest.entries import Entry, Line
from threadsift.digest.quotes import Quote

_PAIRS = (Verb.SAME, Verb.APART)


def target_of(member: Member) -> Target:
    entry, ask = member.entry, member.ask
    if ask and member.origin in (Origin.COMMENT, Origin.FEEDBACK):
        return Target.of(entry.thread, _fingerprint(entry, entry.lines[entry.place(ask.part, ask.start)]))
    return Target.of(entry.thread)


def address_of(member: Member, *, with_project: bool = False) -> str:
    """What `mark` takes: "12", "owner/repo#12", or "12:a3f9c1" for an ask inside a thread."""
    return target_of(member).address(with_project=with_project)


class Obeying:
    """Its steps come in this order: `entries`, `members`, `decisions`."""

    def __init__(self, marks: Marks) -> None:
        self._marks = marks.marks
        self._entries: dict[str, list[Entry]] = {}
        self._members: dict[Entry, list[Member]] = {}
        self._wanted: dict[Target, bool] = {}  # whether it is a request, the latest decision last

    def entries(self, entries: Sequence[Entry]) -> list[Entry]:
        """Each with the kind that was decided. To join a thread to a request, or give it a theme, makes it one."""
        self._index(entries)
        for mark in self._marks:
            found = [self._entry(target) for target in mark.targets]
            implies = mark.verb in (Verb.SAME, Verb.THEME) and any(
                entry and (target.ask or entry.kind != Kind.BUG)
                for target, entry in zip(mark.targets, found, strict=True)
            )
            if implies or mark.verb in (Verb.REQUEST, Verb.NOT_REQUEST):
                for target in mark.targets:
                    self._wanted.pop(target, None)
                    self._wanted[target] = mark.verb is not Verb.NOT_REQUEST
        kinds = {self._entry(target): wanted for target, wanted in self._wanted.items() if not target.ask}
        entries = [replace(e, thread=as_decided(e.thread, kinds[e])) if e in kinds else e for e in entries]
        self._index(entries)
        return list(entries)

    def members(self, members: Sequence[Member]) -> list[Member]:
        """Without the asks that were refused, and with those that were marked and that this model does not find."""
        for member in members:
            self._members.setdefault(member.entry, []).append(member)
        for target, wanted in self._wanted.items():
            if not (entry := self._entry(target)):
                continue
            own, found = self._members.setdefault(entry, []), self._member(target)
            if not target.ask:
                own[:] = [member for member in own if wanted or member.origin is Origin.COMMENT]
            elif found:
                own[:] = [member for member in own if member is not found] + [replace(found, score=1.0)] * wanted
            elif wanted and (line := _line(entry, target)):
                quote = Quote(entry, line.part, line.start, line.end, line.text)
                own.append(Member(entry, Origin.COMMENT if line.part else Origin.FEEDBACK, 1.0, quote))
        return [member for own in self._members.values() for member in own]

    def decisions(self) -> Decisions:
        placed = [(mark, list(self._addresses(mark))) for mark in self._marks]
        pairs = [(mark.verb, own[0], own[1]) for mark, own in placed if mark.verb in _PAIRS and len(own) == 2]
        standing = [pairs[place] for place in Pairs(pairs).standing]
        themes, renamed, anchors = {}, dict[str, str](), {}
        for mark, own in placed:
            if mark.verb is Verb.THEME and own:
                themes[own[0]] = mark.names[0]
            elif mark.verb is Verb.RENAME and (own or not mark.targets):
                old, new = mark.names
                themes = {address: new if name == old else name for address, name in themes.items()}
                first = next((first for first, latest in renamed.items() if latest == old), old)
                renamed[first], anchors[first] = new, tuple(own)
        return Decisions(
            same=tuple((one, other) for verb, one, other in standing if verb is Verb.SAME),
            apart=tuple((one, other) for verb, one, other in standing if verb is Verb.APART),
            themes=themes,
            renamed=renamed,
            anchors=anchors,
        )

    def unmatched(self, themes: Sequence[str]) -> tuple[Mark, ...]:
        """The marks that name a thread, an ask or a theme that is not here, or only bugs where it takes a request."""
        known = {*themes, *(mark.names[0] for mark in self._marks if mark.verb is Verb.RENAME)}

        def is_here(target: Target) -> bool:
            entry = self._entry(target)
            return bool(entry and (not target.ask or _line(entry, target)))

        def matches(mark: Mark) -> bool:
            if mark.verb is Verb.RENAME:
                return mark.names[1] in known
            names_only_bugs = mark.verb in (Verb.SAME, Verb.THEME) and self._wanted.keys().isdisjoint(mark.targets)
            return all(map(is_here, mark.targets)) and not names_only_bugs

        return tuple(mark for mark in self._marks if not matches(mark))

    def _index(self, entries: Sequence[Entry]) -> None:
        self._entries = {target.id: [] for mark in self._marks for target in mark.targets}
        for entry in entries:
            if entry.thread.id in self._entries:
                self._entries[entry.thread.id].append(entry)

    def _entry(self, target: Target) -> Entry | None:
        return next((entry for entry in self._entries[target.id] if target.names(entry.thread)), None)

    def _member(self, target: Target) -> Member | None:
        if not (entry := self._entry(target)):
            return None
        own = self._members.get(entry, [])
        if not target.ask:  # a review that is no request as a whole stands for its first ask
            whole = (member for member in own if member.origin is not Origin.COMMENT)
            return min(whole, key=lambda member: member.origin is Origin.FEEDBACK, default=None)
        line = _line(entry, target)
        asks = (m for m in own if line and m.ask and m.ask.part == line.part and m.ask.start <= line.start < m.ask.end)
        return next(asks, None)

    def _addresses(self, mark: Mark) -> Iterator[Address]:
        return (Address.of(member) for target in mark.targets if (member := self._member(target)))


def _fingerprint(entry: Entry, line: Line) -> str:
    """Not its place, which moves when a comment is deleted or edited."""
    return fingerprint(entry.post(line.part).author, line.text)


def _line(entry: Entry, target: Target) -> Line | None:
    return next((line for line in entry.lines if _fingerprint(entry, line) == target.ask), None)

"""Scores cards against labelled ones. Each measure counts into a `Counter`, so that a search can run just one."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from threadsift.core.labels import CardLine, Kind
from threadsift.digest import Entry, Member, Quote, Team, card_of, demand_of, outcome_of
from threadsift.digest.asks.finding import members_of, whole_thread
from threadsift.digest.cards.card import workarounds_of
from threadsift.digest.cards.outcome import status_of
from threadsift.digest.cards.sentences import one_a_post

Counts = Counter[str]

_SHARE_INSIDE = 0.8
_WORKAROUNDS_READ = 3


@dataclass(frozen=True)
class Case:
    entry: Entry
    kind: str
    card: Mapping[str, Any]  # by `CardLine`, spans as [part, start, end], or comments' numbers; and the outcome

    @property
    def has_a_card(self) -> bool:
        return self.kind == self.entry.kind == Kind.FEATURE

    def is_among(self, quote: Quote, *names: str) -> bool:
        spans = {(start, end) for name in names for part, start, end in self.card.get(name, ()) if part == quote.part}
        inside = sum(max(0, min(end, quote.end) - max(start, quote.start)) for start, end in spans)
        return inside >= _SHARE_INSIDE * (quote.end - quote.start)


Measure = Callable[[Case], Mapping[str, int]]


def counted(measure: Measure, cases: Iterable[Case]) -> Counts:
    counts: Counts = Counter()
    for case in cases:
        counts.update(measure(case))
    return counts


def precision(counts: Counts) -> float:
    return counts["right"] / max(1, counts["said"])


def recall(counts: Counts) -> float:
    return counts["found"] / max(1, counts["true"])


def f_score(counts: Counts, beta: float = 1) -> float:
    both = beta**2 * precision(counts) + recall(counts)
    return (1 + beta**2) * precision(counts) * recall(counts) / both if both else 0.0


def cards(case: Case) -> Mapping[str, int]:
    """Wholly right: every line is an ask or a reason, and one is a reason if the thread has any."""
    if not case.has_a_card:
        return {}
    member = whole_thread(case.entry)
    card = card_of([member])
    lines = [*filter(None, [member.ask]), *card.asks, *card.opening, *card.reasons]
    right = sum(case.is_among(line, CardLine.ASK, CardLine.REASON) for line in lines)
    has_its_reason = not case.card.get(CardLine.REASON) or any(case.is_among(q, CardLine.REASON) for q in lines)
    return {
        "said": 1,
        "right": has_its_reason and right == len(lines),
        "lines": len(lines),
        "right lines": right,
        "asks shown": any(case.is_among(line, CardLine.ASK) for line in lines),
    }


def outcomes(case: Case) -> Mapping[str, int]:
    is_right = (outcome_of(case.entry) or "none") == case.card.get("outcome", "none")
    return {"said": 1, "right": is_right} if case.has_a_card else {}


def statuses(case: Case) -> Mapping[str, int]:
    return _first_and_any(case, CardLine.STATUS, list(filter(None, [status_of(case.entry)])))


def workarounds(case: Case) -> Mapping[str, int]:
    return _first_and_any(case, CardLine.WORKAROUND, list(workarounds_of([case.entry], _WORKAROUNDS_READ)))


def voices(case: Case) -> Mapping[str, int]:
    def who(part: Any) -> object:
        return case.entry.post(part).author or part

    said = {who(voice.part) for voice in demand_of([Member.of(case.entry)], Team()).voices}
    return _sets(said, set(map(who, case.card.get(CardLine.VOICE, ())))) if case.has_a_card else {}


def offers(case: Case) -> Mapping[str, int]:
    return _sets({line.part for line in one_a_post(CardLine.OFFER, case.entry)}, _posts(case, CardLine.OFFER))


def buried_asks(case: Case) -> Mapping[str, int]:
    """By the post. In a titled thread, only comments count."""
    said = {member.part for member in members_of([case.entry], Team())[0] if not member.is_the_thread}
    unscored = {0} if case.entry.title else set()
    return _sets(said - unscored, _posts(case, CardLine.BURIED) - unscored)


def requests(case: Case) -> Mapping[str, int]:
    return _sets({case.entry.kind} & {Kind.FEATURE}, {case.kind} & {Kind.FEATURE})


def _posts(case: Case, name: CardLine) -> set[object]:
    return {part for part, _, _ in case.card.get(name, ())}


def _sets(said: Collection[object], true: Collection[object]) -> Mapping[str, int]:
    both = sum(item in true for item in said)
    return {"said": len(said), "right": both, "true": len(true), "found": both}


def _first_and_any(case: Case, name: CardLine, quotes: list[Quote]) -> Mapping[str, int]:
    hits = [case.is_among(quote, name) for quote in quotes]
    counts = {"said": bool(quotes), "right": any(hits[:1]), "true": bool(case.card.get(name)), "found": any(hits)}
    return counts if case.has_a_card else {}


MEASURES: dict[str, Measure] = {
    "cards wholly right": cards,
    "outcomes": outcomes,
    "status lines": statuses,
    "voices": voices,
    "workarounds": workarounds,
    "offers": offers,
    "buried asks": buried_asks,
    "requests": requests,
}


def report(cases: Collection[Case], names: Iterable[str] = MEASURES) -> None:
    for name in names:
        counts = counted(MEASURES[name], cases)
        figures = f"{precision(counts):.2f} of {counts['said']}"
        if counts["true"]:
            figures = f"precision {figures}, recall {recall(counts):.2f} of {counts['true']}, F1 {f_score(counts):.2f}"
        if counts["lines"]:
            figures += f", with {counts['lines'] / counts['said']:.1f} lines a card"
            figures += f", of which {counts['right lines'] / counts['lines']:.2f} are right"
        print(f"{name:20} {figures}")

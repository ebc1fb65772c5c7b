"""Chooses the digest's thresholds on the held-back projects' model labels, and writes them to the bundled manifest."""

import argparse
import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from statistics import fmean
from typing import Any

from recipes import card_measures as measures
from recipes.card_measures import Case, Counts, Measure, counted, f_score
from recipes.datasets import labelled
from recipes.datasets.labelled import Record
from recipes.mixture import is_held_back
from threadsift import Analysis, Analyzer, Kind, Sentence
from threadsift.core.labels import CardLine
from threadsift.core.overlap import best_overlaps
from threadsift.core.records import from_record
from threadsift.digest import Entry, Quote
from threadsift.digest.thresholds import Thresholds, bundled_thresholds
from threadsift.model.manifest import BUNDLED_FOLDER, MANIFEST_FILE

_HIDDEN = ("kind", "card", "sentences", "labels")
_WORTH_OF_AN_ASK, _WORTH_OF_A_LINE = 0.2, 0.1  # beside a card that is wholly right. Else the best card would be bare
_SURE = 0.75  # the chance of being right at which a claim is worth making


def _card_worth(counts: Counts) -> float:
    return counts["right"] + _WORTH_OF_AN_ASK * counts["asks shown"] + _WORTH_OF_A_LINE * counts["right lines"]


def _steps(first: float, last: float) -> list[float]:
    return [step / 20 for step in range(round(first * 20), round(last * 20) + 1)]


_SEARCHES: dict[str, tuple[Measure, Callable[[Counts], float], list[float]]] = {
    "reason": (measures.cards, _card_worth, _steps(0.15, 0.7)),
    "ask": (measures.cards, _card_worth, _steps(0.25, 0.9)),
    "further_line": (measures.cards, _card_worth, _steps(0.6, 0.95)),
    "status": (measures.statuses, partial(f_score, beta=0.5), _steps(0.15, 0.85)),  # a wrong one misleads
    "voice": (measures.voices, f_score, _steps(0.15, 0.85)),
    "workaround": (measures.workarounds, f_score, _steps(0.15, 0.85)),
    "offer": (measures.offers, partial(f_score, beta=0.5), _steps(0.15, 0.85)),
    "buried": (measures.buried_asks, f_score, _steps(0.2, 0.85)),  # below, three in four are wrong
}


def labelled_records(data: Path) -> Iterator[Record]:
    files = dict.fromkeys(row["file"] for name in ("cards", "reviews") for row in labelled.read_labels(name))
    real = (record for file in files for record in labelled.with_labels(data, file))
    return filter(_is_usable, chain(real, labelled.read_labels("written")))


def _is_usable(record: Record) -> bool:
    """English, and whole: the copy of a thread with labelled sentences can lack comments that its card cites."""
    parts = (part for part, _, _ in record.get("card", {}).get("seen", ()))
    is_whole = all(part in ("title", 0) or part <= len(record.get("comments") or ()) for part in parts)
    return "card" in record and is_whole and record.get("language", "en") == "en" and not record.get("non_latin")


def analyses_of(records: Sequence[Record]) -> Iterator[Analysis]:
    """With only the sentences that the labeller saw, though the model reads all."""
    threads = (from_record({key: value for key, value in r.items() if key not in _HIDDEN}) for r in records)
    for record, analysis in zip(records, Analyzer().analyze(threads), strict=True):
        seen = [Sentence(part=part, start=start, end=end) for part, start, end in record["card"].get("seen", ())]
        overlaps = best_overlaps(seen, [(s.part, s.start, s.end) for s in analysis.sentences])
        pairs = zip(analysis.sentences, overlaps, strict=True)
        yield replace(analysis, sentences=tuple(s for s, was in pairs if was or not seen or s.part == "title"))


def choose(records: Sequence[Record], analyses: Sequence[Analysis]) -> tuple[Thresholds, list[Case]]:
    chosen = replace(bundled_thresholds(), ask=0.7, further_line=0.9)  # so that no earlier choice shapes this one
    scored = [
        (a.scores.get(Kind.FEATURE, 0.0), r["kind"] == Kind.FEATURE) for r, a in zip(records, analyses, strict=True)
    ]
    disputed = (
        p for p, record in zip(scored, records, strict=True) if record.get("given_kind") in (Kind.BUG, Kind.QUESTION)
    )
    unsure = _break_even(scored)
    chosen = replace(
        chosen,
        request=_break_even(scored, chance=0.5),
        unsure=unsure,
        against_a_label=max(unsure, _break_even(disputed)),  # few threads are disputed
    )
    cases = [Case(Entry.of(a, chosen), r["kind"], r["card"]) for r, a in zip(records, analyses, strict=True)]

    def under(thresholds: Thresholds, own: Iterable[Case]) -> list[Case]:
        return [replace(case, entry=replace(case.entry, thresholds=thresholds)) for case in own]

    def changed(name: str, value: Any) -> Thresholds:
        return replace(chosen, **{name: value})

    def worth(name: str, value: float) -> float:
        measure, objective, _ = _SEARCHES[name]
        own = cases if measure is measures.buried_asks else (case for case in cases if case.entry.title)
        return objective(counted(measure, under(changed(name, value), own)))

    for name, (_, _, values) in _SEARCHES.items():
        chosen = changed(name, _best(values, partial(worth, name)))
    reasons = (
        (line.reason_score, case.is_among(Quote.of(case.entry, line), CardLine.REASON))
        for case in cases
        for line in case.entry.lines
        if case.has_a_card and line.part != "title"
    )
    chosen = replace(chosen, brief_reason=_break_even(reasons))
    return chosen, under(chosen, cases)


def _best(values: Sequence[float], worth: Callable[[float], float]) -> float:
    """A value counts with its neighbours, since a lone peak among a few hundred threads is chance."""
    found = list(map(worth, values))
    padded = [found[0], *found, found[-1]]
    return values[max(range(len(values)), key=lambda place: fmean([*padded[place : place + 3], found[place]]))]


def _break_even(scored: Iterable[tuple[float, bool]], chance: float = _SURE) -> float:
    """The score at which a claim has that chance of being right."""
    pairs = list(scored)
    return _best(_steps(0.25, 0.95), lambda least: sum(right - chance for score, right in pairs if score >= least))


def closed_shares(records: Iterable[Record]) -> dict[str, float]:
    """Counted on labels alone, so every training project can take part."""
    stated = [record for record in records if record["kind"] == Kind.FEATURE and record.get("state")]
    total = Counter(record["card"].get("outcome", "none") for record in stated)
    closed = Counter(record["card"].get("outcome", "none") for record in stated if record["state"] == "closed")
    return {outcome: round((closed[outcome] + 1) / (count + 2), 2) for outcome, count in total.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the data folder, laid out as recipes/README.md says")
    everything = list(labelled_records(parser.parse_args().data))
    records = [record for record in everything if is_held_back(record["project"])]
    chosen, cases = choose(records, list(analyses_of(records)))
    path = BUNDLED_FOLDER / MANIFEST_FILE
    manifest = json.loads(path.read_bytes())
    manifest["thresholds"] |= chosen.scores()
    path.write_text(json.dumps(manifest, indent=2) + "\n")
    print(chosen.scores(), f"\nClosed, by outcome: {closed_shares(everything)}\nIssues")
    real = [case for case in cases if not case.entry.project.startswith("written/")]
    measures.report([case for case in real if case.entry.title])
    print("Reviews")
    measures.report([case for case in real if not case.entry.title], ["cards wholly right", "buried asks", "requests"])


if __name__ == "__main__":
    main()

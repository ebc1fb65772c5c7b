"""Chooses the bot's default threshold on the validation projects, and reports it on the test projects."""

import csv
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from benchmarks.analyzed import RESULTS, analyzed, parser_for
from recipes.datasets import corpus
from recipes.datasets.labelled import ONE_PROJECT_IN, one_in
from threadsift import Analyzer, Kind, Thread
from threadsift.core.records import from_record
from threadsift.model.manifest import BUNDLED_FOLDER, Manifest
from threadsift.text.templates import without_prefix

LEAST_PRECISION = 0.9
READINGS = RESULTS / "bot-readings.csv"  # model-labelled kinds, by thread id

_CANDIDATES = [hundredths / 100 for hundredths in range(60, 100)]
_Z = 1.645  # one-sided, 95%
_ONE_TEST_THREAD_IN = 5  # is read


@dataclass(frozen=True)
class Scored:
    id: str
    is_request: bool  # by the set's own label
    score: float  # as a request; 0 if the model takes it for another kind, or abstains


def scored(name: str, threads: Iterable[Thread], analyzer: Analyzer, cache: Path | None) -> list[Scored]:
    """By the opening post, without a title's prefix such as "[Feature]"."""
    known = [thread for thread in threads if thread.kind]
    openings = (Thread(id=t.id, title=without_prefix(t.title or ""), body=t.body, markup=t.markup) for t in known)
    return [
        Scored(thread.id, thread.kind == Kind.FEATURE, judged.scores[Kind.FEATURE] if judged.is_requirement else 0)
        for thread, judged in zip(known, analyzed(f"{name}-openings", openings, analyzer, cache), strict=True)
    ]


def lower_bound(right: int, count: int) -> float:
    """Wilson's, of a share."""
    spread = _Z * math.sqrt(right * (count - right) / count + _Z**2 / 4) if count else 0
    return (right + _Z**2 / 2 - spread) / (count + _Z**2)


def readings() -> dict[str, str]:
    with READINGS.open(encoding="utf-8") as file:
        return {row["id"]: row["kind"] for row in csv.DictReader(file)}


def as_read(threads: Iterable[Scored]) -> list[Scored]:
    """One that has not been read keeps its tracker's label."""
    kinds = readings()
    return [replace(t, is_request=kinds[t.id] == Kind.FEATURE) if t.id in kinds else t for t in threads]


def chosen(validation: Sequence[Scored]) -> float:
    """The lowest threshold at which the precision is surely high enough, and not just by chance."""
    for threshold in _CANDIDATES:
        labelled = [thread.is_request for thread in validation if thread.score >= threshold]
        if lower_bound(sum(labelled), len(labelled)) >= LEAST_PRECISION:
            return threshold
    raise SystemExit(f"No threshold gives a precision of {LEAST_PRECISION} on the validation projects.")


def row(name: str, threads: Sequence[Scored], threshold: float, *, has_recall: bool = True) -> str:
    labelled = [thread.is_request for thread in threads if thread.score >= threshold]
    recall = f"{sum(labelled) / sum(thread.is_request for thread in threads):.3f}" if has_recall else ""
    return f"| {name} | {len(threads):,} | {len(labelled):,} | {sum(labelled) / len(labelled):.3f} | {recall} |"


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--write", action="store_true", help="keep the threshold in the bundled model's manifest")
    options, analyzer = parser.parse_args(), Analyzer()

    def threads(name: str) -> Iterable[Thread]:
        return map(from_record, corpus.read_records(options.data, name))

    held_out = (thread for thread in threads("issues-train") if one_in(ONE_PROJECT_IN, thread.project or ""))
    validation = scored("validation", held_out, analyzer, options.cache)
    threshold = chosen(as_read(validation))
    print(f"Threshold: {threshold}. The manifest has {analyzer.thresholds['confident_request']}.\n")
    if options.write:
        manifest = Manifest.load(BUNDLED_FOLDER)
        manifest.thresholds["confident_request"] = threshold
        manifest.save(BUNDLED_FOLDER)
    test, annotated = (
        scored(name, threads(name), analyzer, options.cache) for name in ("issues-test", "annotated-test")
    )
    sample = [thread for thread in test if one_in(_ONE_TEST_THREAD_IN, thread.id)]
    print("| Set, and whose labels | Threads | Labelled | Precision | Recall |\n" + "|---" * 5 + "|")
    print(row("Validation, trackers'", validation, threshold))
    print(row("Validation, as read", as_read(validation), threshold, has_recall=False))
    print(row("`issues-test`, trackers'", test, threshold))
    print(row("A fifth of it, trackers'", sample, threshold))
    print(row("That fifth, as read", as_read(sample), threshold, has_recall=False))
    print(row("`annotated-test`, model-labelled", annotated, threshold))
    if unread := {thread.id for thread in (*validation, *sample) if thread.score >= threshold} - readings().keys():
        print(f"\nNot in {READINGS.name}, and so judged by their trackers' labels: {' '.join(sorted(unread))}")


if __name__ == "__main__":
    main()

"""Adapts the bundled model to each of three unseen trackers, and scores it on their later issues."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

from benchmarks.analyzed import parser_for
from benchmarks.own_model import confusions, judge, report, train, write_threads
from benchmarks.scoring import calibration_error, kind_confidences, without_title_prefix
from recipes.datasets import corpus
from threadsift import Analyzer, Kind, Thread
from threadsift.core.records import from_record

PROJECTS = ["bugzilla/fieldtrip", "apache/DERBY", "apache/HTTPCLIENT"]
TAUGHT = 500


def labelled_issues(data: Path, project: str) -> list[Thread]:
    """By issue number."""
    records = [r for r in corpus.read_records(data, "issues-test") if r["project"] == project and r.get("kind")]
    records.sort(key=lambda record: int(re.findall(r"\d+", record["id"])[-1]))
    return [without_title_prefix(from_record(record)) for record in records]


def on_the_tracker(model: Path | None, later: Sequence[Thread]) -> dict[str, float]:
    answers = judge(model, [replace(thread, comments=()) for thread in later])
    threshold = Analyzer(model).thresholds["confident_request"]
    sure = [
        t.kind == Kind.FEATURE for t, a in zip(later, answers, strict=True) if a.scores.get("feature", 0) >= threshold
    ]
    its_kinds = sorted({thread.kind for thread in later if thread.kind})
    forced = [replace(a, kind=max(its_kinds, key=a.scores.__getitem__)) if a.kind else a for a in answers]
    return {
        "Macro F1": confusions(later, answers)["kind"].macro_f1,
        "Macro F1, choosing among its kinds": confusions(later, forced)["kind"].macro_f1,
        "Calibration error": calibration_error(kind_confidences(later, answers)),
        "Confident requests: precision": fmean(sure or [0]),
        "Confident requests: recall": sum(sure) / sum(thread.kind == Kind.FEATURE for thread in later),
    }


def elsewhere(model: Path | None, annotated: Sequence[Thread]) -> dict[str, float]:
    """What the tracker taught nothing of, or only its own way with."""
    found = confusions(annotated, judge(model, annotated))
    return {
        "Elsewhere: role accuracy": found["role"].accuracy,
        "Elsewhere: information type weighted F1": found["info_type"].weighted_f1,
        **{f"Elsewhere: {kind} F1": found["kind"].by_class[kind].f1 for kind in Kind},
    }


def main() -> None:
    data = parser_for(__doc__, cached=False).parse_args().data
    annotated = [without_title_prefix(from_record(record)) for record in corpus.read_records(data, "annotated-test")]
    bundled = elsewhere(None, annotated)
    befores, afters, columns = [], [], []
    for project in PROJECTS:
        issues = labelled_issues(data, project)
        later = issues[TAUGHT:]
        with TemporaryDirectory() as folder:
            as_a_tracker = (replace(thread, kind=None, labels=(_label(thread),)) for thread in issues[:TAUGHT])
            model = Path(folder, "model")
            seconds = train(write_threads(Path(folder, "issues.jsonl"), as_a_tracker), "-o", model)
            befores.append(on_the_tracker(None, later) | bundled)
            afters.append(on_the_tracker(model, later) | elsewhere(model, annotated))
        facts = {
            "Measure": project.partition("/")[2],
            "Later issues": len(later),
            "Training, CPU seconds": round(seconds),
        }
        columns.append(facts | _changes(befores[-1], afters[-1]))
    before, after = ({key: fmean(each[key] for each in side) for key in side[0]} for side in (befores, afters))
    report("adaptation", [*columns, {"Measure": "Mean", **_changes(before, after)}])


def _label(thread: Thread) -> str:
    return {Kind.FEATURE: "enhancement", Kind.OTHER: "task"}.get(thread.kind or Kind.OTHER, str(thread.kind))


def _changes(before: dict[str, float], after: dict[str, float]) -> dict[str, object]:
    return {key: f"{before[key]:.3f} → {after[key]:.3f}" for key in before}


if __name__ == "__main__":
    main()

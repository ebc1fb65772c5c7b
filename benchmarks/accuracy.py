"""Scores the installed command on unseen projects, beside a TF-IDF baseline. Prints Markdown tables."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from benchmarks import prose_lines, scoring
from benchmarks.command import analyze, data_folder
from benchmarks.tfidf import Baseline
from recipes.datasets import arya, corpus, shi
from recipes.datasets.labelled import CORPUS, with_labels
from recipes.mixture import is_held_back
from threadsift import InfoType, Kind, Role, Thread
from threadsift.core.records import from_record
from threadsift.training.data.examples import to_examples

MEASURES = [
    ("Requirement F1", "annotated-test", scoring.kinds, scoring.requirement_f1),
    ("Requirement F1", "HTTPCLIENT", scoring.kinds, scoring.requirement_f1),
    ("Role accuracy", "annotated-test", scoring.roles, scoring.accuracy),
    ("Role accuracy", "log4j and swt", scoring.coarse_roles, scoring.accuracy),
    ("Information type weighted F1", "annotated-test", scoring.info_types, scoring.weighted_f1),
    ("Information type weighted F1", "five Arya threads", scoring.info_types, scoring.weighted_f1),
    ("Workaround F1", "annotated-test", scoring.info_types, scoring.workaround_f1),
    ("Calibration error of the kind", "annotated-test", scoring.kind_confidences, scoring.calibration_error),
]


def read_test_sets(data: Path) -> dict[str, list[Thread]]:
    sets: dict[str, Iterable[Thread]] = {
        "annotated-test": map(from_record, corpus.read_records(data, "annotated-test")),
        "HTTPCLIENT": (
            from_record(record)
            for record in corpus.read_records(data, "issues-test")
            if record["source"] == "herzig"
            and record["project"] == "apache/HTTPCLIENT"
            and record.get("kind") in (Kind.FEATURE, Kind.BUG)
        ),
        "log4j and swt": (thread for thread in shi.read_shi(data) if thread.project in shi.TEST_PROJECTS),
        "five Arya threads": (thread for thread in arya.read_arya(data) if thread.id in arya.TEST_THREADS),
    }
    return {name: list(map(scoring.without_title_prefix, threads)) for name, threads in sets.items()}


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    for row in [header, ["---"] * len(header), *rows]:
        print("|", " | ".join(f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row), "|")
    print(flush=True)


def print_by_class(task: str, labels: Sequence[str], pairs: scoring.Pairs) -> None:
    found = scoring.confusion(pairs).by_class
    rows = (
        [label, *(f"{x:.2f}" for x in (s.precision, s.recall, s.f1)), s.count]
        for label in labels
        if (s := found.get(label))
    )
    print_table([task, "Precision", "Recall", "F1", "Labels"], rows)


def main() -> None:
    data = data_folder(__doc__)
    right = read_test_sets(data)
    ours = {name: analyze(threads) for name, threads in right.items()}
    taught = (
        record for record in with_labels(data, CORPUS) if "kind" in record and not is_held_back(record["project"])
    )
    baseline = Baseline(to_examples(map(from_record, taught)))
    theirs = {name: baseline.analyze(threads) for name, threads in right.items()}
    rows = []
    for measure, name, pair_up, score in MEASURES:
        pairs = pair_up(right[name], ours[name])
        by_thread = [pair_up([thread], [answer]) for thread, answer in zip(right[name], ours[name], strict=True)]
        low, high = scoring.interval(by_thread, score)
        # The baseline gives no probabilities.
        base = "" if score is scoring.calibration_error else score(pair_up(right[name], theirs[name]))
        rows.append([measure, name, len(pairs), base, score(pairs), f"{low:.3f} to {high:.3f}"])
    print_table(["Measure", "Test set", "Labels", "TF-IDF", "threadsift", "95% interval"], rows)

    annotated = right["annotated-test"], ours["annotated-test"]
    print_by_class("Kind", list(Kind), scoring.kinds(*annotated))
    print_by_class("Role", list(Role), scoring.roles(*annotated))
    print_by_class("Information type", list(InfoType), scoring.info_types(*annotated))
    results = sorted(prose_lines.measure(data).items())
    print_table(["Measure", "Lines", "Share"], ([name, len(r), f"{sum(r) / len(r):.1%}"] for name, r in results))


if __name__ == "__main__":
    main()

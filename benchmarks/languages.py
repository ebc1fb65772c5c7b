"""Trains a multilingual model, scores it on threads that are not in Latin script, and measures its size and speed."""

import random
import re
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from benchmarks.analyzed import parser_for
from benchmarks.own_model import confusions, judge, report, train, write_threads
from benchmarks.scoring import without_title_prefix
from recipes.datasets import corpus
from threadsift import Kind, Thread
from threadsift.core.records import from_record
from threadsift.model.encoders import equal_length_batches
from threadsift.model.inputs import read_units, tokenize
from threadsift.model.manifest import BUNDLED_FOLDER, FILES
from threadsift.model.runtime import Runtime
from threadsift.training.recipes import MULTILINGUAL_ENCODER

LANGUAGES = "zh,ja,ko,ru"
ENGLISH_THREADS = 250
EPOCHS = 2
ONE_VALIDATION_THREAD_IN = 20
TIMED_THREADS = 60
# Whatever it says, since "[功能请求]" tells as much as "[Feature]".
_TAG = re.compile(r"^(?:\W{0,3}[\[【][^\]】]{1,20}[\]】][:： ]*)+")


def non_latin(data: Path, name: str) -> list[Thread]:
    """Opening posts, with the trackers' kinds."""
    threads = (from_record(r) for r in corpus.read_records(data, name) if r.get("non_latin") and r.get("kind"))
    return [without_title_prefix(replace(t, title=_TAG.sub("", t.title or ""), comments=())) for t in threads]


def build(data: Path, taught: Sequence[Thread], model: Path) -> None:
    english = [from_record(record) for record in corpus.read_records(data, "annotated-train")]
    threads = [*taught, *random.Random(0).sample(english, ENGLISH_THREADS)]
    model.parent.mkdir(parents=True, exist_ok=True)
    source = write_threads(
        model.parent / "train.jsonl", (t for i, t in enumerate(threads) if i % ONE_VALIDATION_THREAD_IN)
    )
    validation = write_threads(model.parent / "validation.jsonl", threads[::ONE_VALIDATION_THREAD_IN])
    settings = ["--encoder", MULTILINGUAL_ENCODER, "--languages", LANGUAGES, "--epochs", EPOCHS]
    print(f"Training took {train(source, '-o', model, '--validation', validation, *settings):.0f} CPU seconds.\n")


def baseline(taught: Sequence[Thread], tested: Sequence[Thread]) -> list[Thread]:
    """Logistic regression on runs of characters, which needs no word boundaries."""
    vectorizer = TfidfVectorizer(analyzer="char", ngram_range=(1, 3), min_df=2, sublinear_tf=True)
    model = make_pipeline(vectorizer, LogisticRegression(C=10, max_iter=300))
    model.fit(list(map(_text, taught)), [str(thread.kind) for thread in taught])
    return [
        replace(t, kind=Kind(kind)) for t, kind in zip(tested, model.predict(list(map(_text, tested))), strict=True)
    ]


def kind_figures(name: str, right: Sequence[Thread], answers: Sequence[Thread]) -> dict[str, object]:
    kinds = confusions(right, answers)["kind"]
    return {
        f"{name}: abstained": fmean(answer.kind is None for answer in answers),
        f"{name}: accuracy": kinds.accuracy,
        **{f"{name}: {k} F1 ({s.count})": s.f1 for k, s in kinds.by_class.items() if s.count and k != Kind.OTHER},
    }


def encoder_seconds(folder: Path, threads: Sequence[Thread]) -> float:
    """The best of two runs, each model with its own tokens for the same sentences."""
    encoder = Runtime(folder).encoder
    batches = list(equal_length_batches(tokenize(encoder.tokenizer, [u for t in threads for u in read_units(t)])))
    runs = []
    for _ in range(2):
        started = time.process_time()
        for batch in batches:
            encoder.encode(batch)
        runs.append(time.process_time() - started)
    return min(runs)


def _text(thread: Thread) -> str:
    return " ".join(unit.segment.text for unit in read_units(thread))


def main() -> None:
    parser = parser_for(__doc__, cached=False)
    parser.add_argument("--runs", type=Path, default=Path("runs/languages"), help="a model found here is used again")
    options = parser.parse_args()
    taught, tested = non_latin(options.data, "issues-train"), non_latin(options.data, "issues-test")
    model = options.runs / "model"
    if not model.exists():
        build(options.data, taught, model)

    english = [without_title_prefix(from_record(r)) for r in corpus.read_records(options.data, "annotated-test")]
    titles = [replace(thread, body=None) for thread in tested]
    seconds = {folder: encoder_seconds(folder, english[:TIMED_THREADS]) for folder in (BUNDLED_FOLDER, model)}
    columns: list[dict[str, object]] = []
    for name, folder in [("Bundled", BUNDLED_FOLDER), ("Multilingual", model)]:
        in_english = confusions(english, judge(folder, english))
        columns.append(
            {
                "Measure": name,
                **kind_figures("Posts", tested, judge(folder, tested)),
                **kind_figures("Titles alone", titles, judge(folder, titles)),
                "English: requirement F1": in_english["kind"].by_class[Kind.FEATURE].f1,
                "English: role accuracy": in_english["role"].accuracy,
                "English: information type weighted F1": in_english["info_type"].weighted_f1,
                "Folder, MB": round(sum((folder / file).stat().st_size for file in FILES) / 1e6),
                "Encoder's CPU time, as a ratio": seconds[folder] / seconds[BUNDLED_FOLDER],
            }
        )
    by_title = baseline([replace(thread, body=None) for thread in taught if thread.title], titles)
    simple = kind_figures("Posts", tested, baseline(taught, tested)) | kind_figures("Titles alone", titles, by_title)
    report("languages", [*columns, {"Measure": "TF-IDF", **simple}])


if __name__ == "__main__":
    main()

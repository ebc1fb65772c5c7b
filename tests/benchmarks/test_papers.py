"""Each of the papers' experiments in miniature, on made-up data."""

import functools
import gzip
import hashlib
import json
import shutil
import threading
from argparse import Namespace
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from openpyxl import Workbook

from benchmarks.papers import (
    channels,
    demar,
    demar_tuning,
    discussion_models,
    discussion_statistics,
    discussions,
    downloads,
    measures,
    page,
    rules,
)
from benchmarks.papers.folds import Job, read_table, run_jobs
from benchmarks.papers.options import RESULTS
from recipes.datasets.arya import read_sheet
from tests.made_up_labels import FORMS, THINGS, labelled_record

CODES = {
    "Social Conversation": "Thanks a lot for the {}!",
    "Solution Usage": "Call the {} with a flag to use it.",
    "Motivation": "We need the {} because our team is slow.",
    "Testing": "I tested the {}.",
}


def write_sheet(path):
    book = Workbook()
    columns = ["Repository", "Issue #", "Original Text Content", "Preprocessed Text Content", "Code", "BEGAUTH", "TLOC"]
    book.active.append(columns)
    for issue in ("1", "2", "3"):
        for thing in THINGS[:5]:
            for place, (code, text) in enumerate(CODES.items(), start=1):
                book.active.append(["notes", issue, *[text.format(thing)] * 2, code, place == 1, place / len(CODES)])
    book.save(path)


def write_threads(path, records):
    path.write_bytes(gzip.compress("\n".join(map(json.dumps, records)).encode()))


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    data = tmp_path_factory.mktemp("data")
    for folder in ("arya", "fra", "corpus", "intention/notes", "other-channels"):
        (data / folder).mkdir(parents=True)
    write_sheet(data / "arya" / "Corpus.xlsx")
    for project in ("log4j", "swt"):
        requests = (f"title=Add {t}\nwant=It would be nice to add {t}.\nuseless=Thanks, all.\n" for t in THINGS)
        (data / "fra" / f"{project}.txt").write_text("\n".join(requests))
    for name, project in [("train", "apache/JCR"), ("test", "apache/HTTPCLIENT")]:
        write_threads(data / "corpus" / f"annotated-{name}.jsonl.gz", [labelled_record(n, name) for n in range(20)])
        herzig = [labelled_record(n, project) | {"source": "herzig", "sentences": []} for n in range(20)]
        write_threads(data / "corpus" / f"issues-{name}.jsonl.gz", herzig)
    for intention, kind in [("feature request", "feature"), ("problem discovery", "bug")]:
        lines = [text.format(thing) for thing in THINGS for text, _, _ in FORMS[kind]]
        (data / "intention" / "notes" / intention).write_text("\n".join(lines))
    write_threads(data / "other-channels" / "chat.jsonl.gz", map(labelled_record, range(6)))
    return data


@pytest.fixture(scope="module")
def results(data, tiny_encoder, tmp_path_factory):
    work = tmp_path_factory.mktemp("work")
    flags = f"--data {data} --results {work}/results --runs {work}/runs --encoder {tiny_encoder} --epochs 2".split()
    discussions.main(["split", *flags])
    discussions.main(["leave-one-out", *flags, "--models", "logreg", "threadsift"])
    discussions.main(["leave-one-out", *flags, "--models", "roberta", "--folds", "notes#2"])
    discussion_statistics.main(flags)
    for reports in demar.MODELS:
        demar.main([reports, *flags, "--folds", "0", *([demar.UNSEEN_FOLD] if reports == "jcr" else [])])
    demar_tuning.main(flags, {"hidden": (4, 8), "batch_size": (1, 64), "kind_share": (0.1, 0.9)})
    channels.main([*flags, "--models", "whole_text"])
    return work / "results"


def test_the_split_has_a_label_from_each_model_on_a_fifth_of_the_rows(results):
    rows = read_table(results / "discussions-split.csv")
    assert len(rows) == 45 // 5
    assert all(row[model] for row in rows for model in discussions.MODELS)
    assert measures.information_types(rows, "logreg").accuracy == 1


def test_leaving_out_runs_the_folds_that_are_asked_for(results):
    rows = read_table(results / "discussions-leave-one-out.csv")
    assert len(rows) == 45
    assert all(row["threadsift"] for row in rows)
    assert {row["thread"] for row in rows if row["roberta"]} == {"notes#2"}


def test_test_rows_lose_their_labels_in_the_training_threads(data):
    sheet = list(read_sheet(data))
    train, test = discussions.benchmark_split([row for row in sheet if row.sentence.info_type])
    labels = [label for e in discussion_models.threads_with(sheet, train, labelled=train) for label in e.info_types]
    assert {number for number, label in enumerate(labels) if label} == {row.number for row in train}
    assert not {row.number for row in train} & {row.number for row in test}


def test_class_weights_fall_with_size_and_average_one(data):
    rows = [row for row in read_sheet(data) if row.sentence.info_type]
    rows = [row for row in rows if row.sentence.info_type == "social"][:12] + rows[1:2] * 3
    assert discussion_models.class_weights(rows, power=1) == pytest.approx({"social": 15 / 24, "usage": 15 / 6})
    halfway = discussion_models.class_weights(rows, power=0.5)
    assert halfway["usage"] == pytest.approx(2 * halfway["social"])
    assert 12 * halfway["social"] + 3 * halfway["usage"] == pytest.approx(15)


@pytest.mark.parametrize("reports", demar.MODELS)
def test_every_model_of_demars_tables_labels_its_fold(results, reports):
    rows = read_table(results / f"demar-{reports}.csv")
    for model in demar.MODELS[reports]:
        (column, *_) = measures.columns_of(rows, model)
        assert {row["fold"] for row in rows if row[column]} - {demar.UNSEEN_FOLD} == {"0"}
    assert all(row["svm"] == row["label"] for row in measures.where(rows, "fold", "0"))


def test_predictions_hold_no_text(results):
    assert not any(word in path.read_text() for path in results.iterdir() for word in THINGS[:5])


def test_the_page_is_drawn_from_the_predictions(results, tmp_path):
    page.main(["--results", str(results), "--page", str(tmp_path / "papers.md")])
    text = (tmp_path / "papers.md").read_text()
    assert "| Logistic regression | 0.51 | 1.000 | 1.000 |" in text
    assert "| chat | 6 | 3 |" in text
    assert {path.name for path in (tmp_path / "plots").iterdir()} == {p.name for p in page.PAGE.parent.glob("plots/*")}


def test_the_committed_page_agrees_with_the_committed_predictions():
    text = page.PAGE.read_text(encoding="utf-8")
    assert page.with_tables(text, page.read_results(RESULTS)) == text


def test_a_stopped_experiment_goes_on_with_the_next_fold(tmp_path):
    options = Namespace(runs=tmp_path / "runs", results=tmp_path, models=None, folds=None)
    rows, ran = [{"row": "a", "label": "x"}, {"row": "b", "label": "y"}], []

    def predict(fold):
        ran.append(fold)
        if ran == ["a", "b"]:
            raise KeyboardInterrupt
        return {fold: "x"}

    def run(settings):
        run_jobs("trial", rows, [Job("m", f, settings, functools.partial(predict, f)) for f in "ab"], options)

    with pytest.raises(KeyboardInterrupt):
        run("first")
    run("first")
    assert ran == ["a", "b", "b"]
    assert [row["m"] for row in read_table(tmp_path / "trial.csv")] == ["x", "x"]
    run("other settings")
    assert len(ran) == 5


def test_downloads_are_checked(data, tmp_path, monkeypatch):
    checksum = hashlib.sha256((data / "arya" / "Corpus.xlsx").read_bytes()).hexdigest()
    server = ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(SimpleHTTPRequestHandler, directory=data))
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setattr(downloads, "HOST", f"http://127.0.0.1:{server.server_port}")
    options = Namespace(data=None, runs=tmp_path)
    try:
        monkeypatch.setitem(downloads.PUBLISHED, "arya", ("arya", {"Corpus.xlsx": checksum}))
        assert len(list(read_sheet(downloads.data_with(options, "arya")))) == 60
        shutil.rmtree(tmp_path / "data")
        monkeypatch.setitem(downloads.PUBLISHED, "arya", ("arya", {"Corpus.xlsx": checksum[::-1]}))
        with pytest.raises(SystemExit, match="does not match"):
            downloads.data_with(options, "arya")
        with pytest.raises(SystemExit, match="needs --data DIR with corpus/"):
            downloads.data_with(options, "corpus")
    finally:
        server.shutdown()
        server.server_close()


@pytest.mark.parametrize(
    ("sentence", "place", "role"),
    [
        ("It would be really nice to have tabs.", 5, "intent"),
        ("That would save me an hour.", 3, "benefit"),
        ("The list needs a filter.", 1, "intent"),
        ("The list needs a filter.", 6, "explanation"),
        ("For example, it would be nice to have tabs.", 2, "intent"),
        ("Thanks a lot!", 4, "trivia"),
    ],
)
def test_the_surest_rule_wins(sentence, place, role):
    assert rules.annotate(sentence, place) == role

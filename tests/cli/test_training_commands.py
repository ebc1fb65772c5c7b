import csv
import json
import re
import subprocess
import sys
from functools import partial

import pytest

from tests.in_process import call_in_process
from tests.made_up_labels import labelled_record
from threadsift import Analyzer, Kind, Role, Thread, read
from threadsift.model import manifest
from threadsift.training.data.holdout import hold_back
from threadsift.training.export import saving
from threadsift.training.fit import trainers

RECORDS = [labelled_record(number) for number in range(40)]


@pytest.fixture
def call(monkeypatch, capsys):
    return partial(call_in_process, monkeypatch, capsys)


@pytest.fixture
def train(call, jsonl, tiny_encoder, tmp_path):
    def train(records, *flags):
        quick = ["--rate", "0.003", "--epochs", "4", "--batch-size", "6"] if "demar" not in flags else []
        return call("train", jsonl(*records), "-o", tmp_path / "model", "--encoder", tiny_encoder, *quick, *flags)

    return train


def test_a_trained_model_loads_and_is_scored_by_class(train, call, jsonl, tmp_path):
    done = train([*RECORDS, {"id": "unlabelled", "title": "Hello"}])
    assert done.returncode == 0
    assert (
        "Training on 34 threads, and validating on 6. Left out, with no prose or no label to learn: 1." in done.stderr
    )
    assert {path.name for path in tmp_path.iterdir()} == {"model", "threads.jsonl"}
    assert {path.name for path in (tmp_path / "model").iterdir()} == set(manifest.FILES)
    assert str(tmp_path.parent) not in (tmp_path / "model" / manifest.MANIFEST_FILE).read_text()

    mislabelled = RECORDS[0] | {"kind": "bug"}
    source = jsonl(mislabelled, *RECORDS[1:4], {"id": "empty", "kind": "bug"})
    done = call("evaluate", source, "--model", tmp_path / "model", "--confusion", tmp_path / "confusion.csv")
    lines = [line.split() for line in done.stdout.splitlines()]
    assert ["feature", "0.500", "1.000", "0.667", "1"] in lines
    assert ["bug", "1.000", "0.500", "0.667", "4"] in lines
    assert ["benefit", "1.000", "1.000", "1.000", "2"] in lines
    matrices = list(csv.reader((tmp_path / "confusion.csv").read_text().splitlines()))
    assert matrices[0] == ["kind", "feature", "bug", "question", "other", "missed"]
    assert matrices[2] == ["bug", "1", "2", "0", "0", "1"]


def test_demar_exports_and_labels_posts_of_any_length(train, call, jsonl, tmp_path):
    done = train(RECORDS, "--preset", "demar", "--hidden", "16", "--epochs", "40")
    assert done.returncode == 0
    assert "null for what it did not learn: info_type" in done.stderr
    analyzer = Analyzer(tmp_path / "model")
    request, bug = analyzer.analyze(read(jsonl(*RECORDS[:2])))
    assert (request.kind, bug.kind) == (Kind.FEATURE, Kind.OTHER)
    assert [(s.role, s.info_type) for s in request.sentences[1:]] == [(Role.INTENT, None), (Role.BENEFIT, None)]
    assert (
        "Accuracy 1.000" in call("evaluate", jsonl(*RECORDS[:4]), "--model", tmp_path / "model").stdout.split("\n\n")[0]
    )

    def post(count):
        body = " ".join(f"Step {number} is quite slow here." for number in range(count))
        return Thread(id=str(count), title="Add tabs", body=body, comments=())

    ten, more = analyzer.analyze([post(9), post(24)])
    assert more.scores == ten.scores
    assert len(more.sentences) == 25
    assert all(sentence.role for sentence in more.sentences)


def test_a_task_without_labels_gets_null_and_not_a_guess(train, call, jsonl, tmp_path):
    assert train([record | {"sentences": []} for record in RECORDS]).returncode == 0
    record = json.loads(call("analyze", jsonl(RECORDS[0]), "--model", tmp_path / "model").stdout)
    assert record["kind"] == "feature"
    assert record["scores"]["question"] == 0
    assert {(s["role"], s["info_type"]) for s in record["sentences"]} == {(None, None)}
    for command in ("digest", "show"):
        assert "Add a better export" in call(command, jsonl(RECORDS[0]), "--model", tmp_path / "model").stdout


def test_a_model_without_kinds_still_labels_sentences(train, call, jsonl, tmp_path):
    assert train([record | {"kind": None} for record in RECORDS]).returncode == 0
    record = json.loads(call("analyze", jsonl(RECORDS[0]), "--model", tmp_path / "model").stdout)
    assert (record["kind"], record["is_requirement"], record["abstained"]) == (None, None, None)
    assert record["sentences"][2]["info_type"] == "motivation"
    for command in ("digest", "show"):
        assert call(command, jsonl(RECORDS[0]), "--model", tmp_path / "model").returncode == 0


def test_the_encoder_stays_in_floating_point_where_int8_disagrees(train, jsonl, tmp_path, monkeypatch):
    monkeypatch.setattr(saving, "_LEAST_AGREEMENT", 1.01)
    assert "is in floating point" in train(RECORDS).stderr
    assert b"MatMulInteger" not in (tmp_path / "model" / manifest.ENCODER_FILE).read_bytes()
    assert [a.kind for a in Analyzer(tmp_path / "model").analyze(read(jsonl(*RECORDS[:2])))] == ["feature", "bug"]


def test_a_label_that_covers_no_sentence_is_reported(train, tmp_path):
    stray = RECORDS[0] | {"sentences": [{"part": 0, "start": 500, "end": 509, "role": "intent"}]}
    assert "cover no sentence: 1, the first in thread made-up/notes#0" in train([stray, *RECORDS[1:12]]).stderr
    assert Analyzer(tmp_path / "model").thresholds["confident_request"] == 1.0


def test_tune_keeps_the_best_of_each_grid_in_turn(call, jsonl, tiny_encoder, tmp_path, monkeypatch):
    runs, fit = [], trainers.fit
    monkeypatch.setattr(trainers, "fit", lambda *given, **named: runs.append(fit(*given, **named)))
    grids = ["--hidden", "8", "--batch-size", "8", "--lambda", "1,0.5"]
    done = call("tune", jsonl(*RECORDS), "--encoder", tiny_encoder, "--epochs", "8", *grids, "-o", tmp_path / "best")
    assert done.returncode == 0
    assert sum(line.startswith("--hidden 8") for line in done.stdout.splitlines()) == len(runs) == 2
    trials = re.findall(r"--lambda (\S+) +requirement F1 (\S+), role accuracy (\S+)", done.stdout)
    best, *_ = max(trials, key=lambda trial: float(trial[1]) + float(trial[2]))
    assert f"Best on the validation threads: --preset demar --hidden 8 --batch-size 8 --lambda {best}" in done.stdout
    assert Analyzer(tmp_path / "best").labels["kind"] == ["feature", "other"]


@pytest.mark.parametrize(
    ("records", "flags", "message"),
    [
        ([{"id": "1", "title": "Add tabs"}], [], "threads.jsonl has a label"),
        (RECORDS[:1], [], "Fewer than two threads"),
        ([record | {"kind": "bug", "sentences": []} for record in RECORDS], [], "nothing to learn"),
        (RECORDS, ["--encoder", "./no/such/folder"], "Cannot load the encoder ./no/such/folder"),
        (RECORDS, ["--lambda", "2"], "'2' is not a number from 0 to 1"),
    ],
)
def test_what_cannot_be_trained_is_explained(train, tmp_path, records, flags, message):
    done = train(records, *flags)
    assert done.returncode
    assert message in done.stderr
    assert not (tmp_path / "model").exists()


def test_the_validation_threads_are_neither_learned_nor_filtered(train, tmp_path, monkeypatch):
    def prepare(trainer, recipe, threads, held_back, by_tracker):
        sys.exit(f"{len(threads)} and {len(held_back)}")

    monkeypatch.setattr("threadsift.training.preparing.prepare", prepare)
    old = {"state": "closed", "updated_at": "2001-01-01"}
    (held := tmp_path / "held.jsonl").write_text("\n".join(json.dumps(record | old) for record in RECORDS[30:]))
    done = train(RECORDS[:33], "--validation", held)
    assert done.returncode == "30 and 10"
    assert "in --validation too: 3." in done.stderr
    assert "Every labelled thread is in --validation too" in train(RECORDS[30:], "--validation", held).stderr
    done = train(RECORDS[:30], "--validation", held, "--limit", 5, "--state", "open", "--since", "2020")
    assert done.returncode == "5 and 10"


def test_a_folder_with_other_files_is_not_written_to(train, tmp_path):
    (tmp_path / "model").mkdir()
    (tmp_path / "model" / "manifest.json").write_text("a web app's")
    assert "is not a model folder" in train(RECORDS).stderr
    assert (tmp_path / "model" / "manifest.json").read_text() == "a web app's"


def test_without_the_extra_training_says_how_to_install_it_and_evaluating_works(jsonl):
    program = "import sys; sys.modules.update(torch=None, sklearn=None); from threadsift.cli import main; main()"

    def run(*arguments):
        return subprocess.run(
            [sys.executable, "-c", program, *arguments, jsonl(*RECORDS)], capture_output=True, text=True
        )

    for done in (run("train", "-o", "unused"), run("tune")):
        assert done.returncode == 1
        assert 'pip install ".[train]"' in done.stderr
    assert "Precision" in run("evaluate").stdout


def test_whole_projects_are_held_back_where_there_are_enough():
    threads = [Thread(id=str(number), project=f"p{number % 10}") for number in range(100)]
    taught, held = hold_back(threads, seed=0)
    assert len(taught) + len(held) == 100
    assert len(held) == 20
    assert not {thread.project for thread in taught} & {thread.project for thread in held}

import json
from dataclasses import replace
from functools import partial

import pytest

from tests.in_process import call_in_process
from tests.made_up_labels import THINGS
from threadsift import Analyzer, InfoType, Kind, Post, Thread, read
from threadsift.core.records import to_record
from threadsift.evaluation.comparison import Verdict, compare, unchanged
from threadsift.model.manifest import BUNDLED_FOLDER, ENCODER_FILE
from threadsift.training.data.holdout import hold_back_newest
from threadsift.training.export.saving import matching_threshold, safe_threshold

# This team counts slowness as something to improve, and a missing translation as a fault.
POSTS = {
    "kind/feature": ("The {} is too slow", "Opening the {} hangs for a minute, and then it times out."),
    "Defekt": ("Translate the {} into Welsh", "It would be nice to have the {} in Welsh."),
}
PING = "Is there any update on this?"


def issue(number):
    label = list(POSTS)[number % 2]
    title, body = (text.format(THINGS[number // 2 % 10]) for text in POSTS[label])
    return {"id": str(number), "title": title, "body": body, "labels": [label, "area/ui"]}


@pytest.fixture
def call(monkeypatch, capsys):
    return partial(call_in_process, monkeypatch, capsys)


@pytest.fixture
def adapt(call, jsonl, tmp_path):
    return lambda records, *flags: call("train", jsonl(*records), "-o", tmp_path / "model", *flags)


def test_it_learns_a_trackers_kinds_and_keeps_what_the_tracker_lacks(adapt, call, jsonl, tmp_path, analyzer, demo):
    polish = {"id": "100", "title": "Aplikacja zawiesza się przy otwieraniu dużej notatki", "labels": ["bug"]}
    done = adapt([*map(issue, range(60)), polish], "--map", "defekt=bug", "--map", "absent=other")
    assert done.returncode == 0
    for line in [
        'Read as feature: "kind/feature" (30).',
        'Read as bug: "Defekt" (30), "bug" (1).',
        'Not read as a kind: "area/ui" (60).',
        "no thread is labelled with: absent.",
        "Training on 51 threads, and validating on the newest 9.",
        "will not judge: 1 (pl 1)",
    ]:
        assert line in done.stderr
    assert "The new model is better." in done.stdout
    assert (tmp_path / "model" / ENCODER_FILE).read_bytes() == (BUNDLED_FOLDER / ENCODER_FILE).read_bytes()

    adapted = Analyzer(tmp_path / "model")
    assert adapted.model_id != analyzer.model_id
    assert adapted.labels == analyzer.labels
    assert {name for name, _ in adapted.thresholds.items() ^ analyzer.thresholds.items()} <= {"confident_request"}
    question = Thread(id="q", title="How do I print a note?", body="I am new here. Where can I find that?")
    assert next(adapted.analyze([question])).kind == Kind.QUESTION
    kept = unchanged(list(analyzer.analyze(read(demo))), list(adapted.analyze(read(demo))))
    assert min(kept["role"], kept["info_type"]) > 0.8

    scored = call("evaluate", jsonl(*map(issue, range(4))), "--model", tmp_path / "model", "--map", "Defekt=bug")
    assert "macro F1 1.000, on 4 labels" in scored.stdout


@pytest.mark.parametrize(("key", "kind"), [("issue_type", Kind.OTHER), ("kind", Kind.FEATURE)])
def test_only_a_person_can_overrule_a_kind_that_the_tracker_lacks(adapt, tmp_path, analyzer, key, kind):
    title, body = "Refactor the {} tests", "They still use the old test runner. No change for users."
    chores = [{"id": f"c{thing}", "title": title.format(thing), "body": body} for thing in THINGS]
    assert {chore.kind for chore in analyzer.analyze(chores)} == {Kind.OTHER}
    adapt([*(chore | {key: "feature"} for chore in chores[1:]), *map(issue, range(40))], "--map", "defekt=bug")
    chore, slow = Analyzer(tmp_path / "model").analyze([chores[0], issue(0)])
    assert (chore.kind, slow.kind) == (kind, Kind.FEATURE)


def test_it_learns_from_threads_in_the_bundled_languages(adapt, tmp_path, analyzer):
    titles = {"feature": "打开笔记的时候程序崩溃了", "bug": "请增加导出笔记的功能"}  # the model's kinds, swapped
    records = [
        {"id": f"{n}-{kind}", "title": title, "labels": [kind]} for n in range(14) for kind, title in titles.items()
    ]
    assert "Left out" not in adapt(records).stderr
    assert [thread.kind for thread in Analyzer(tmp_path / "model").analyze(records[:2])] == list(titles)


def test_it_learns_corrected_sentences_and_keeps_the_kinds(adapt, tmp_path, analyzer, demo):
    comments = (Post(body=PING),)
    threads = [Thread(id=str(n), title=f"Add a better {THINGS[n % 10]}", comments=comments) for n in range(20)]
    records = list(map(to_record, analyzer.analyze(threads)))
    assert records[0]["sentences"][-1]["info_type"] != InfoType.MOTIVATION
    for record in records[::2]:
        record["sentences"][-1]["info_type"] = InfoType.MOTIVATION
    done = adapt(records)
    assert "a person corrected: information types 10." in done.stderr
    adapted = Analyzer(tmp_path / "model")
    (fresh,) = adapted.analyze([Thread(id="new", title="Support tables", comments=comments)])
    assert fresh.sentences[-1].info_type == InfoType.MOTIVATION
    assert unchanged(list(analyzer.analyze(read(demo))), list(adapted.analyze(read(demo))))["kind"] > 0.8


def test_it_says_so_when_the_new_model_is_no_better(adapt, tmp_path, analyzer, demo):
    (folder := tmp_path / "my model").mkdir()
    (folder / ".DS_Store").touch()
    (checkpoint := tmp_path / "my model.checkpoint").write_text("of a stopped run from an encoder")
    records = [*map(to_record, analyzer.analyze(read(demo))), {"id": "new", "title": "Add tabs"}]
    done = adapt(records, "--reviewed", "--epochs", "1", "-o", folder)
    assert done.returncode == 0
    assert "used to keep the old answers: 1." in done.stderr
    assert "The new model is no better than the bundled one." in done.stdout
    assert f"--model '{folder}'" in done.stdout
    assert checkpoint.exists()


@pytest.mark.parametrize("stray", [{"labels": ["regression"]}, {"kind": "bug", "model": "m", "scores": {"other": 1}}])
def test_a_stray_label_makes_no_second_kind(adapt, tmp_path, stray):
    done = adapt([*map(issue, range(0, 60, 2)), issue(1) | stray], "-o", tmp_path / "models" / "new")
    assert "The kind is feature for 30 of the 31 threads" in done.stderr
    assert not (tmp_path / "models").exists()


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ([], "The kind is feature for 4 of the 4 threads"),
        (["--map", "kind/feature=none"], "threads.jsonl has a label"),
        (["--map", "Defekt=bug, Wunsch=feature"], "--map takes one LABEL=KIND"),
        (["--map", "Defekt"], "is not LABEL=KIND"),
        (["--map", "Defekt=fault"], "'fault' is not a kind"),
        (["--hidden", "64"], "Adapting keeps"),
        (["--preset", "adapt", "--encoder", "x"], "Adapting keeps"),
    ],
)
def test_what_cannot_be_adapted_is_explained(adapt, tmp_path, flags, message):
    done = adapt(map(issue, range(8)), *flags)
    assert done.returncode
    assert message in done.stderr
    assert not (tmp_path / "model").exists()


def test_predictions_alone_teach_nothing(adapt, analyzer):
    threads = [Thread(id=str(number), title=f"Add a better {thing}") for number, thing in enumerate(THINGS)]
    done = adapt(json.loads(json.dumps(to_record(analysis))) for analysis in analyzer.analyze(threads))
    assert done.returncode == 1
    assert "give --reviewed" in done.stderr


@pytest.mark.parametrize(
    ("fields", "newest"),
    [
        (lambda n: {"id": f"APP-{(n * 7) % 20}"}, {"APP-17", "APP-18", "APP-19"}),
        (lambda n: {"id": str(n), "created_at": f"2024-01-{25 - n:02}T10:00:00Z"}, {"0", "1", "2"}),
        (lambda n: {"id": f"{n}x", "created_at": "soon"}, {"17x", "18x", "19x"}),
    ],
)
def test_the_newest_threads_are_held_back(fields, newest):
    taught, held = hold_back_newest([Thread(kind=Kind.BUG, **fields(number)) for number in range(20)])
    assert ({thread.id for thread in held}, len(taught)) == (newest, 17)


@pytest.mark.parametrize(
    ("wrong_before", "wrong_after", "verdict"),
    [(20, 2, Verdict.BETTER), (3, 2, Verdict.UNCLEAR), (2, 2, Verdict.NO_BETTER), (2, 20, Verdict.WORSE)],
)
def test_a_gain_has_to_be_more_than_chance(wrong_before, wrong_after, verdict):
    right = [Thread(id=str(n), kind=[Kind.BUG, Kind.FEATURE][n % 2]) for n in range(60)]

    def answers(wrong):
        return [replace(thread, kind=Kind.QUESTION) for thread in right[:wrong]] + right[wrong:]

    change = compare(right, answers(wrong_before), answers(wrong_after))["kind"]
    assert change.verdict == verdict
    found = 30 - wrong_after / 2
    assert change.after.macro_f1 == pytest.approx(2 * found / (30 + found))


def test_threads_of_one_kind_cannot_show_a_gain():
    right = [Thread(id=str(n), kind=Kind.FEATURE) for n in range(60)]
    before = [replace(thread, kind=Kind.BUG) for thread in right[:30]] + right[30:]
    assert compare(right, before, right)["kind"].verdict == Verdict.ONE_SIDED


def test_the_threshold_rises_only_where_the_held_back_threads_show_it_too_low():
    scores = [0.5, 0.91, 0.92, 0.93, 0.95, 0.99]
    assert safe_threshold(0.9, scores, [False, False, True, True, True, True]) == 0.9
    assert safe_threshold(0.9, scores, [False, False, False, False, True, True]) == 0.921
    assert safe_threshold(0.9, [1.0] * 4, [False] * 4) == 1.0


def test_softer_scores_let_as_many_threads_through_as_before():
    assert matching_threshold(0.9, [0.95, 0.92, 0.5], [0.8, 0.75, 0.6]) == 0.75
    assert matching_threshold(0.9, [0.95, 0.92, 0.5], [0.99, 0.98, 0.6]) == 0.9
    assert matching_threshold(0.9, [0.5, 0.5], [0.8, 0.75]) == 0.9
    assert matching_threshold(0.9, [0.95, 0.95], [0.8, 0.2]) == 0.7

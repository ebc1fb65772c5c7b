"""What threadsift 0.1.0 wrote must open whole. The fixtures are its own output: never write them again."""

import json
from functools import partial
from pathlib import Path

import pytest

from tests.in_process import call_in_process
from threadsift import Analyzer, read, sift

RELEASED = Path(__file__).parent / "fixtures" / "released"
MODEL = RELEASED / "model"  # trained from a tiny encoder
ANALYZED, ANALYZED_BY_MODEL = RELEASED / "analyzed.jsonl", RELEASED / "analyzed-by-model.jsonl"


@pytest.fixture
def call(monkeypatch, capsys):
    return partial(call_in_process, monkeypatch, capsys)


def records(text):
    return [json.loads(line) for line in text.splitlines()]


def asked(digest):
    return {member["id"] for request in digest["requests"] for member in request["members"]}


def within(old, new, tolerance=0.0):
    """`new` cut down to the keys that `old` has."""
    if isinstance(old, dict):
        return {key: within(old[key], new[key], tolerance) for key in old}
    if isinstance(old, list):
        return [within(*pair, tolerance) for pair in zip(old, new, strict=True)]
    return pytest.approx(new, abs=tolerance) if isinstance(old, float) else new


def test_a_model_folder_gives_the_answers_that_it_gave(call):
    old = records(ANALYZED_BY_MODEL.read_text())
    assert old == within(old, records(call("analyze", ANALYZED, "--model", MODEL).stdout), tolerance=0.02)
    assert Analyzer(MODEL).thresholds["confident_request"] == 1.0


def test_a_model_folder_makes_a_digest(call, jsonl):
    posts = [{key: record[key] for key in ("id", "title", "body")} for record in records(ANALYZED.read_text())]
    digest = json.loads(call("digest", jsonl(*posts), "--model", MODEL, "--format", "json").stdout)
    assert asked(digest) == {"1", "3"}
    assert digest["requests"][0]["score"] == pytest.approx(0.989, abs=0.02)
    assert digest["requests"][0]["asks"][0]["text"] == "It would be nice to have a better export."


@pytest.mark.parametrize("path", [ANALYZED, ANALYZED_BY_MODEL], ids=["bundled", "own"])
def test_an_analyzed_file_keeps_every_label_and_score(analyzer, path):
    old = records(path.read_text())
    assert old == within(old, [analysis.to_dict() for analysis in analyzer.analyze(read(path), keep_analyzed=True)])
    digest = sift(path).to_dict()
    assert asked(digest) == {"1", "3"}
    assert digest["requests"][0]["score"] == old[0]["scores"]["feature"]
    assert [thread["id"] for thread in digest["not_judged"]] == ["4"]


def test_an_analyzed_file_is_analyzed_afresh(call, analyzer):
    found = [(record["model"], record["kind"]) for record in records(call("analyze", ANALYZED).stdout)]
    assert found == [(analyzer.model_id, kind) for kind in ("feature", "bug", "feature", None)]


def test_a_persons_edits_stand(call, jsonl):
    export, crash, toolbar, _ = edited = records(ANALYZED.read_text())
    crash["kind"], toolbar["is_requirement"] = "feature", False
    export["sentences"][2]["role"], export["sentences"][3]["info_type"] = "trivia", "social"

    def reasons_and_workarounds(digest):
        return [len(digest["requests"][0][key]) for key in ("reasons", "workarounds")]

    before, after = (json.loads(call("digest", path, "--format", "json").stdout) for path in (ANALYZED, jsonl(*edited)))
    assert asked(after) == {"1", "2"}
    assert (reasons_and_workarounds(before), reasons_and_workarounds(after)) == ([1, 1], [0, 0])

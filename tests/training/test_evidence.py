import json
from dataclasses import replace

import pytest

from tests.in_process import call_in_process
from threadsift import Analysis, Kind, Role, Sentence, Thread
from threadsift.core.tracker_labels import KindMap, spelling
from threadsift.training.data.evidence import Predictions, gather

SCORES = {"feature": 0.7, "bug": 0.2, "question": 0.1, "other": 0.0}


def counted(thread, kinds=None, predictions=Predictions.DROPPED):
    return gather([thread], kinds or KindMap(), predictions).threads[0]


@pytest.mark.parametrize(
    ("labels", "kind"),
    [
        *[([name], "feature") for name in ["kind/feature", "Type: Enhancement", "New Feature", "C-feature-request"]],
        *[([name], "bug") for name in ["🐛 Bug", ":bug: bug", "type::bug", "T-Defect", "Issue-Bug", ":bug:"]],
        *[([name], "bug") for name in ["[Type] Bug", "🐛 type: bug", "issue_type_bug", "c/bug"]],
        *[([name], None) for name in ["C++ support", "C# support", "C support"]],
        (["Doc"], "other"),
        (["Q&A"], "question"),
        (["Ideas"], "feature"),
        (["Task"], "other"),
        (["documentation"], "other"),
        (["documentation", "bug"], "bug"),
        (["bug", "regression"], "bug"),
        (["bug", "enhancement"], None),
        *[([name], None) for name in ["not a bug", "debug", "feature/search", "area/docs", "feature-flags", ""]],
    ],
)
def test_usual_names_need_no_map(labels, kind):
    assert counted(Thread(id="1", labels=tuple(labels))).kind == kind


def test_the_map_adds_overrides_and_sets_aside():
    kinds = KindMap({"wunsch": Kind.FEATURE, "task": Kind.FEATURE, "crash": None}, unlabelled=Kind.BUG)
    labels = [("Wunsch",), ("Task",), ("crash", "question"), None, ("bug", "wunsch")]
    evidence = gather([Thread(id="1", labels=each) for each in labels], kinds, Predictions.DROPPED)
    assert [thread.kind for thread in evidence.threads] == ["feature", "feature", "question", "bug", None]
    assert (evidence.by_default, evidence.conflicting, dict(evidence.unmapped)) == (1, 1, {"crash": 1})


@pytest.mark.parametrize(
    ("name", "label", "kind"),
    [
        ("Wunsch", "🎁 Type: Wunsch", "other"),
        ("crash", "type/crash", "other"),
        ("Ame\u0301lioration", "AM\u00c9LIORATION", "other"),
        ("🎁", "🎁", "other"),
        ("🎁", "🐛", None),
        ("kind/bug", "bug", "bug"),
    ],
)
def test_the_map_finds_a_label_however_it_is_dressed(name, label, kind):
    evidence = gather([Thread(id="1", labels=(label,))], KindMap({spelling(name): Kind.OTHER}), Predictions.DROPPED)
    assert evidence.threads[0].kind == kind
    assert (spelling(name) in evidence.names) == (kind == "other")


@pytest.mark.parametrize(
    ("written", "labels", "predictions", "kind"),
    [
        (Kind.FEATURE, (), Predictions.DROPPED, None),
        (Kind.FEATURE, (), Predictions.KEPT, "feature"),
        (Kind.FEATURE, ("bug",), Predictions.DROPPED, "bug"),
        (Kind.FEATURE, ("bug",), Predictions.KEPT, "bug"),
        (Kind.FEATURE, ("bug",), Predictions.REVIEWED, "feature"),
        (Kind.QUESTION, ("bug",), Predictions.DROPPED, "question"),
        (None, ("bug",), Predictions.REVIEWED, "bug"),
    ],
)
def test_a_correction_beats_the_tracker_and_the_tracker_a_prediction(written, labels, predictions, kind):
    analysis = Analysis(id="1", model="m", kind=written, scores=SCORES, labels=labels)
    assert counted(analysis, predictions=predictions).kind == kind


def test_a_correction_confirms_the_rest_of_its_post_for_its_task():
    scores = {"role": {"intent": 0.9, "benefit": 0.1}, "info_type": {"social": 0.8, "usage": 0.2}}
    title = Sentence(part="title", start=0, end=5, role=Role.INTENT, info_type="social", scores=scores)
    comment = replace(title, part=1, role=None)
    sentences = (
        title,
        replace(title, part=0, role=Role.BENEFIT),
        comment,
        replace(comment, part=2, info_type="usage"),
        replace(comment, part=2, start=6, end=9),
        replace(comment, part=3, scores={}),
    )
    assert [(s.role, s.info_type) for s in counted(Thread(id="1", sentences=sentences)).sentences] == [
        ("intent", None),
        ("benefit", None),
        (None, None),
        (None, "usage"),
        (None, "social"),
        (None, "social"),
    ]


def test_corrections_outlast_newer_and_uncorrected_copies(tmp_path, monkeypatch, capsys):
    thread = {"id": "1", "title": "Add tabs", "labels": ["bug"], "updated_at": "2024-01-01"}
    span = {"part": "title", "start": 0, "end": 8, "info_type": "social", "scores": {"info_type": {"social": 1}}}
    analyzed = thread | {"model": "m", "kind": "feature", "scores": SCORES, "sentences": [span]}
    corrected = analyzed | {"sentences": [span | {"info_type": "usage"}]}
    for number, copy in enumerate([thread | {"updated_at": "2025-01-01"}, analyzed, corrected]):
        (tmp_path / f"{number}.jsonl").write_text(json.dumps(copy))
    done = call_in_process(monkeypatch, capsys, "evaluate", tmp_path)
    assert "a person corrected: information types 1." in done.stderr
    assert "nobody corrected: kinds 1." in done.stderr

from dataclasses import replace

import pytest

from threadsift import Analysis, Kind, Post, Thread, read
from threadsift.core.plurals import counted
from threadsift.store.rows import packed, unpacked_thread

FACTS = {
    "components": ("Editor", "Sync"),
    "issue_type": "Idea",
    "milestone": "2.0",
    "duplicate_of": "7",
    "pull_request": "https://example.com/pull/9",
}
THREAD = Thread(id="1", title="Add tabs", body="Please.", comments=(Post(body="+1"),), source="a.csv", **FACTS)


def test_what_a_tracker_states_survives_a_dict_a_file_and_the_store(jsonl):
    assert "source" not in THREAD.to_dict()
    assert Thread.from_dict(THREAD.to_dict()) == THREAD
    assert list(read(jsonl(THREAD.to_dict()))) == [THREAD]
    assert unpacked_thread(packed(THREAD), None, None) == replace(THREAD, comments=())


def test_empty_facts_are_left_out():
    assert not FACTS.keys() & Thread(id="1", components=(), milestone="").to_dict().keys()


def test_a_trackers_objects_under_those_keys_are_passed_over():
    assert Thread.from_dict({"id": 1, "milestone": {"due": None}, "components": [{}]}) == Thread(id="1")


def test_an_analysis_needs_its_model():
    analysis = Analysis(id="1", model="m", kind=Kind.BUG, scores={"bug": 1.0})
    assert Analysis.from_dict(analysis.to_dict()) == analysis
    with pytest.raises(ValueError, match="model"):
        Analysis.from_dict({"id": "1"})


def test_plurals():
    assert counted(1, "thread") == "1 thread"
    assert counted(2000, "offer to help") == "2,000 offers to help"
    assert counted(0, "reply", "replies") == "0 replies"

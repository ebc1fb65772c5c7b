from dataclasses import replace
from pathlib import Path

import pytest

import threadsift
from tests.made_up import thread
from threadsift import Kind, ThreadsiftError

FORMAT_1 = Path(__file__).parents[1] / "fixtures" / "digest-format-1.json"
TITLES = ["Dark mode", "Export to PDF", "Sort by date", "A calendar view", "Spell checking", "Two-factor login"]


def made(number, day, *comments, **fields):
    usual = {"id": str(number), "project": "a/b", "state": "open", "reactions": 1, "created_at": f"2024-03-{day:02}"}
    return thread(TITLES[number], "", *comments, **usual | fields)


def said(text, day):
    return {"body": text, "author": f"writer{day}", "created_at": f"2024-03-{day:02}"}


@pytest.fixture
def compared(jsonl, tmp_path):
    def compared(old, new, **old_options):
        threadsift.sift(jsonl(*(t.to_dict() for t in old)), **old_options).save(tmp_path / "old.json")
        return threadsift.sift(jsonl(*(t.to_dict() for t in new)), compare=tmp_path / "old.json")

    return compared


def ids(requests):
    return [request.lead.entry.thread.id for request in requests]


def test_it_says_what_is_new_up_delivered_and_declined(compared):
    old = [made(number, number + 1) for number in range(5)]
    new = [
        made(0, 1, said("«voice|I need this too.»", 9), reactions=4),
        made(1, 2, said("«status|Released in 2.0.»", 9), state="closed", state_reason="fixed"),
        made(2, 3, state="closed", state_reason="not_planned"),
        old[3],
        made(5, 8),
    ]
    digest = compared(old, new)
    changes = digest.to_dict()["changes"]
    assert [(gain["id"], gain["people"], gain["reactions"]) for gain in changes["up"]] == [("0", 1, 3)]
    lists = {name: [each["id"] for each in changes[name]] for name in ("new", "delivered", "declined", "closed")}
    assert lists == {"new": ["5"], "delivered": ["1"], "declined": ["2"], "closed": []}
    assert changes["gone"] == 1
    assert compared(new, new).to_dict()["changes"] | {"since": None} == {
        **{name: [] for name in ("new", "up", "delivered", "declined", "closed")},
        **{"since": None, "older": 0, "gone": 0},
    }


def test_what_a_filter_or_an_older_model_left_out_is_not_new(compared):
    now = [made(0, 1, reactions=9), made(1, 2), made(2, 3), made(3, 4)]
    changes = compared([replace(now[1], kind=Kind.BUG), now[0], now[2]], now, top=1).changes
    assert (ids(changes.new), changes.older, changes.up) == (["3"], 2, ())


def test_without_dates_what_was_absent_is_new(compared):
    now = [made(number, 1, created_at=None) for number in range(3)]
    assert ids(compared(now[:2], now).changes.new) == ["2"]


def test_a_digest_of_format_1_can_be_compared_with(demo):
    changes = threadsift.sift(demo, compare=FORMAT_1).changes
    assert {"44", "45"} <= set(ids(changes.new))
    assert ids(gain.request for gain in changes.up) == ["41"]
    assert ids(changes.delivered + changes.closed) == ["30"]


@pytest.mark.parametrize("content", ["", "[]", '{"format_version": 1}', '{"format_version": 9}', "\udcff"])
def test_anything_else_is_refused(demo, tmp_path, content):
    (old := tmp_path / "old.json").write_text(content, errors="surrogateescape")
    with pytest.raises(ThreadsiftError, match=r"old\.json is (not a JSON digest|from a newer)"):
        threadsift.sift(demo, compare=old)

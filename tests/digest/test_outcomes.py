import pytest

from tests.made_up import thread
from threadsift import Kind
from threadsift.digest import Entry, outcome_of
from threadsift.digest.cards.outcome import status_of
from threadsift.reports.wording import thread_outcome

OPEN, CLOSED = {"state": "open"}, {"state": "closed"}
DECIDED = "«status|We have decided.»"
STALE = {"author": "stale[bot]", "body": "Closed, since it is stale."}


@pytest.mark.parametrize(
    ("fields", "told", "expected"),
    [
        (CLOSED | {"state_reason": "completed"}, "none", None),
        (CLOSED | {"state_reason": "completed"}, "declined", "declined"),
        (CLOSED | {"state_reason": "fixed"}, "declined", "delivered: fixed"),
        (CLOSED | {"state_reason": "won't do"}, "planned", "declined: won't do"),
        (CLOSED | {"state_reason": "not_planned"}, "none", "declined: not planned"),
        (CLOSED | {"state_reason": "not_planned"}, "duplicate", "duplicate"),
        (CLOSED | {"state_reason": "not_planned"}, "exists", "exists"),
        (CLOSED | {"state_reason": "duplicate"}, "delivered", "duplicate"),
        (CLOSED | {"state_reason": "fixed", "duplicate_of": "7"}, "none", "duplicate of #7"),
        (CLOSED | {"milestone": "2.1"}, "planned", "delivered: milestone 2.1"),
        (CLOSED | {"milestone": "2.1"}, "declined", "declined"),
        (CLOSED | {"labels": ("wontfix",)}, "none", 'declined: labelled "wontfix"'),
        (CLOSED | {"labels": ("status: planned",)}, "none", None),
        (OPEN | {"labels": ("status: planned",)}, "none", 'planned: labelled "status: planned"'),
        (OPEN | {"labels": ("duplicate-finder", "area: fixed layout")}, "none", None),
        (OPEN | {"milestone": "2.1"}, "declined", "planned: milestone 2.1"),
        (OPEN | {"milestone": "Backlog"}, "none", None),
        (OPEN | {"pull_request": "31"}, "none", "planned: pull request #31"),
        ({"state": "in progress"}, "none", "planned: in progress"),
        (OPEN, "exists", "exists"),
    ],
)
def test_what_the_tracker_states_beats_the_model(fields, told, expected):
    assert thread_outcome(Entry.of(thread("Tabs", "", DECIDED, told=told, **fields))) == expected


@pytest.mark.parametrize(("kind", "expected"), [(Kind.FEATURE, "probably planned"), (Kind.BUG, None)])
def test_an_outcome_that_no_sentence_tells_is_hedged_and_a_bug_has_none(kind, expected):
    assert thread_outcome(Entry.of(thread("Tabs", "", "«status 0.1|Hm.»", kind=kind, told="planned"))) == expected


@pytest.mark.parametrize(
    ("author", "association", "state", "told", "is_believed"),
    [
        ("kim", "NONE", "open", "delivered", False),
        ("kim", "NONE", "open", "planned", True),
        ("kim", "NONE", "closed", "delivered", True),
        ("kim", "CONTRIBUTOR", "open", "delivered", True),
        ("opener", "NONE", "open", "delivered", True),
    ],
)
def test_a_passer_by_settles_no_open_request(author, association, state, told, is_believed):
    comment = {"body": DECIDED, "author": author, "author_association": association}
    entry = Entry.of(thread("Tabs", "", comment, author="opener", state=state, told=told))
    assert (outcome_of(entry), bool(status_of(entry))) == (told if is_believed else None, is_believed)


def test_a_request_that_went_stale_was_not_declined():
    assert outcome_of(Entry.of(thread("Tabs", "", STALE, state="closed", state_reason="not_planned"))) is None


@pytest.mark.parametrize(("state", "expected"), [("open", None), ("closed", "delivered")])
def test_the_state_decides_where_the_text_is_unclear(state, expected):
    assert outcome_of(Entry.of(thread(state=state, outcome_scores={"delivered": 0.5, "none": 0.5}))) == expected


def test_a_request_that_was_left_open_can_be_delivered():
    assert outcome_of(Entry.of(thread(state="open", outcome_scores={"delivered": 0.8, "none": 0.1}))) == "delivered"


@pytest.mark.parametrize(
    ("fields", "is_quoted"),
    [
        ({"told": "planned"}, True),
        ({"told": "none"}, False),
        ({"told": "planned", "milestone": "2.1"}, False),
        ({"told": "planned", "state": "closed", "state_reason": "wontfix"}, False),
        ({"told": "declined", "state": "closed", "state_reason": "wontfix"}, True),
    ],
)
def test_a_status_is_quoted_only_if_it_tells_the_outcome(fields, is_quoted):
    assert bool(status_of(Entry.of(thread("Tabs", "", DECIDED, **fields)))) == is_quoted

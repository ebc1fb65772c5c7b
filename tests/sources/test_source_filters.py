from datetime import UTC, datetime, timedelta

import pytest

from threadsift import ThreadsiftError
from threadsift.cli.arguments import parser
from threadsift.cli.inputs import inputs_of

THREADS = [
    {"id": "old", "state": "open", "created_at": "2020-01-01T00:00:00Z"},
    {
        "id": "revived",
        "state": "open",
        "created_at": "2020-01-01",
        "comments": [{"body": "+1", "created_at": "2025-05-02"}],
    },
    {"id": "bare"},
    {"id": "done", "state": "resolved", "updated_at": "2025-06-01T09:00:00+02:00"},
    {"id": "that day", "state": "in progress", "updated_at": "2025-05-01"},
]


@pytest.mark.parametrize(
    ("flags", "ids", "words"),
    [
        (["--state", "Open"], ["old", "revived", "bare", "that day"], "let through 1 thread with no state"),
        (["--state", "closed"], ["bare", "done"], "Left out 3 by --state."),
        (["--since", "2025-05-01 12:00"], ["revived", "bare", "done", "that day"], "1 thread with no readable date"),
        (
            ["--limit", "2"],
            ["revived", "done"],
            "read 2 threads and 1 comment; skipped nothing. Left out 3 by --limit.",
        ),
        (["--state=open", "--since=2025", "--limit=1"], ["revived"], "1 by --state, 1 by --since, 2 by --limit"),
    ],
)
def test_filters_act_on_files_and_say_what_they_did(jsonl, capsys, flags, ids, words):
    file = jsonl(*({"title": "A wish"} | thread for thread in THREADS))
    options = parser().parse_args(["analyze", str(file), *flags])
    assert [thread.id for thread in inputs_of(options).threads()] == ids
    assert words in capsys.readouterr().err


def test_filters_that_leave_nothing_are_named(jsonl):
    options = parser().parse_args(["digest", str(jsonl({"title": "A wish"} | THREADS[0])), "--since", "7d"])
    with pytest.raises(ThreadsiftError, match=r"found no threads.*Left out 1 by --since"):
        list(inputs_of(options).threads())


def since(text):
    return parser().parse_args(["digest", "-", "--since", text]).since


@pytest.mark.parametrize(("text", "days"), [("7d", 7), ("12h", 0.5), ("2 Weeks ago", 14), ("6mo", 180), ("1y", 365)])
def test_spans(text, days):
    assert abs(datetime.now(UTC) - timedelta(days=days) - since(text)) < timedelta(minutes=1)


@pytest.mark.parametrize("text", ["2025-03-01", "2025-03", "1.3.2025", "1 March 2025", "2025-03-01T02:00:00+02:00"])
def test_dates(text):
    assert since(text) == datetime(2025, 3, 1, tzinfo=UTC)


@pytest.mark.parametrize(
    ("text", "words"),
    [("3m", "neither a date"), ("2025-13-01", "neither a date"), ("03/04/2025", "2025-03-04 or 2025-04")],
)
def test_unclear_dates_are_refused(capsys, text, words):
    with pytest.raises(SystemExit):
        since(text)
    assert words in capsys.readouterr().err

"""Which column becomes what, alike in a table and in JSON."""

import pytest

from tests.sources.test_table_exports import table
from threadsift.cli.arguments import parser
from threadsift.cli.inputs import inputs_of
from threadsift.sources.formats.tables.names import Field, field_of

TITLES = ["Shared Lists", "Weekly view"]
TEXTS = ["My partner should see the same lists as I do.", "Seven days on one page would help me plan."]


@pytest.fixture(params=["csv", "json"])
def read_columns(request, threads_of):
    def read_columns(columns, **hints):
        rows = list(zip(*columns.values(), strict=True))
        records = [dict(zip(columns, row, strict=True)) for row in rows]
        return threads_of(table([columns, *rows]) if request.param == "csv" else records, f"a.{request.param}", **hints)

    return read_columns


@pytest.mark.parametrize(
    ("field", "names"),
    [
        (Field.TITLE, "Feature Name, idea_title, postTitle, Ticket subject, Request name, Name of feature"),
        (Field.TEXT, "Customer wish, User feedback, Your suggestion, Feature request, review_content"),
        (Field.VOTES, "Vote, Total Votes, No. of votes, Upvote count, votesCount, +1s, # Votes, Customer votes, 👍"),
        (Field.CREATED, "Date Added, Submitted on, created_utc, Date of request, Request date, Posted At (UTC)"),
        (Field.UPDATED, "Last modified date, dateLastActivity, updated_on"),
        (Field.AUTHOR, "Submitted by, requester_id, Customer name, user.login, Suggested By, Requested by"),
        (Field.COMMENT_AUTHOR, "Comment Author, comment.user, responded_by, Commenter"),
        (Field.COMMENT_COUNT, "num_comments, Number of comments, commentCount"),
        (Field.ID, "Ticket #, Issue ID, issue.number, Case number, Request No."),
        (Field.STATUS, "Ticket status, Current state, Idea Status"),
        (Field.OTHER, "Due date, Assignee name, Closed by, Parent summary, Down votes"),
        (None, "Team, Renewal date, external_id, upvote_ratio, Payment status, Downvotes"),
    ],
)
def test_names_are_known_by_their_words(field, names):
    assert {name: field_of(name) for name in names.split(", ")} == dict.fromkeys(names.split(", "), field)


@pytest.mark.parametrize("name", ["Name", "Idea", "Feature", "Feature name", "Request"])
def test_titles_beside_a_description(read_columns, name):
    assert [(t.title, t.author) for t in read_columns({name: TITLES, "Description": TEXTS})] == [
        (t, None) for t in TITLES
    ]


def test_short_ideas_are_titles_whatever_stands_beside_them(read_columns):
    assert [t.title for t in read_columns({"Idea": TITLES, "Votes": ["1", "2"]})] == TITLES
    assert [t.title for t in read_columns({"Name": ["Night Mode", "Bulk Edit"], "Description": TEXTS})][
        1
    ] == "Bulk Edit"


@pytest.mark.parametrize("name", ["Notes (internal)", "Private remarks", "Internal use only: account notes"])
def test_internal_notes_stay_out(read_columns, tally, name):
    threads = read_columns({"Title": TITLES, name: TEXTS})
    assert ([(t.body, t.comments) for t in threads], tally.skips()) == ([(None, ())] * 2, "2 private comments")


def test_a_name_may_be_a_persons(read_columns):
    threads = read_columns({"Name": ["Ines Park", "Olu"], "Feedback": TEXTS})
    assert [(t.title, t.author) for t in threads] == [(None, "Ines Park"), (None, "Olu")]


@pytest.mark.parametrize("name", ["What they told us", "Zzz", "User need"])
@pytest.mark.parametrize("notes", ["Notes", "Comments"])
def test_notes_do_not_beat_the_text(read_columns, name, notes):
    assert [t.body for t in read_columns({notes: ["ring on Friday", "big account"], name: TEXTS})] == TEXTS


@pytest.mark.parametrize(
    ("cell", "count"), [("2.5K", 2500), ("1,2k", 1200), ("7 votes", 7), ("3 400", 3400), ("99+", 99)]
)
def test_counts_as_people_write_them(read_columns, cell, count):
    assert read_columns({"title": TITLES, "body": TEXTS, "votes": [cell, "1"]})[0].reactions == count


def test_a_record_with_a_body_keeps_its_other_fields(read_columns):
    facts = {"status": ["Shipped", "New"], "Date Added": ["02/03/2025", "22/03/2025"], "Team": ["Sales", "Care"]}
    first, _ = read_columns({"title": TITLES, "body": TEXTS} | facts)
    assert (first.is_closed, first.created_at, first.project) == (True, "2025-03-02", None)
    assert first.source.startswith("a.")


@pytest.mark.parametrize(
    ("dates", "first"),
    [
        (["25/01/04", "24/11/19"], "2025-01-04"),
        (["25.01.04", "24.11.19"], "2025-01-04"),
        (["25/01/24", "13/02/24"], "2024-01-25"),
        (["01/25/24", "02/03/24"], "2024-01-25"),
    ],
)
def test_short_years(read_columns, dates, first):
    assert read_columns({"Title": TITLES, "Created": dates})[0].created_at == first


def test_only_a_known_resolution_closes(read_columns):
    threads = read_columns({"Title": TITLES, "Resolution": ["Under review", "Won't fix"]})
    assert [(t.is_closed, t.state_reason) for t in threads] == [(None, None), (True, "won't fix")]


def test_a_survey_is_read_whole(read_columns):
    answers = {
        "What is missing?": TEXTS,
        "How often do you use it?": ["Daily"] * 2,
        "Anything to add?": ["n/a", "Keep it free of ads, please"],
    }
    threads = read_columns({"Your name": ["Ines", "Olu"]} | answers)
    assert [(t.author, t.body) for t in threads] == [
        ("Ines", TEXTS[0]),
        ("Olu", f"{TEXTS[1]}\n\nKeep it free of ads, please"),
    ]


def test_what_jira_states(threads_of):
    (thread,) = threads_of(
        "Summary,Issue key,Issue Type,Status,Resolution,Component/s,Component/s,Fix Version/s,"
        "Inward issue link (Duplicate),Outward issue link (Duplicate)\n"
        "Tabs,A-2,Story,Closed,Duplicate,UI,Sync,3.1,A-9,A-1\n"
    )
    assert (thread.issue_type, thread.components, thread.milestone) == ("Story", ("UI", "Sync"), "3.1")
    assert (thread.duplicate_of, thread.state_reason) == ("A-1", "duplicate")


def test_what_azure_states(threads_of):
    first, second = threads_of(
        "ID,Title,State,Reason,Area Path,Iteration Path,Pull Request\n"
        "1,Tabs,Closed,Deferred,Plan\\UI,Plan\\May,https://a.example/o/r/pull/8\n2,Zoom,New,New,Plan,Plan,\n"
    )
    assert (first.state_reason, first.components, first.milestone) == ("deferred", ("Plan\\UI",), "Plan\\May")
    assert (first.pull_request, first.project, second.milestone) == ("https://a.example/o/r/pull/8", None, None)


def test_any_field_can_be_named_and_the_closing_line_says_what_was(write, capsys):
    path = write(table([["Aa", "Bb", "Cc", "Dd", "Notes"], ["Tabs", "Add them", "Soon", "4", "ring"]]), "a.csv")
    flags = ["title=Aa", "body=Bb", "body=cc", "votes=Dd", "unused=Notes"]
    options = parser().parse_args(["analyze", str(path), *(f"--column={flag}" for flag in flags)])
    (thread,) = inputs_of(options).threads()
    assert (thread.title, thread.body, thread.reactions, thread.comments) == ("Tabs", "Add them\n\nSoon", 4, ())
    assert 'Columns: title="Aa", body="Bb"+"Cc", votes="Dd"; unused: "Notes".' in capsys.readouterr().err


def test_a_key_that_first_comes_late(threads_of):
    records = [{"subject": f"Wish {number}"} for number in range(100)]
    assert threads_of([*records, {"subject": "Last", "votes": 3}])[-1].reactions == 3


@pytest.mark.parametrize(
    "names",
    [
        "Enhancement, Use case, Votes received, Date entered",
        "Short summary, Long description, Vote tally, CREATE_DT",
        "Pitch, Rationale, Backers, Inserted at",
        "Titel der Idee, Beschreibung der Idee, Anzahl Stimmen, Eingereicht am",
        "Idée, Détails, Nombre de votes, Date d'ajout",
        "Sugerencia, Detalles, Total de votos, Fecha de envío",
    ],
)
def test_a_teams_own_names(read_columns, names):
    values = TITLES, TEXTS, ["▲ 12", "7"], ["2024-03-01", "2024-03-02"]
    thread, _ = read_columns(dict(zip(names.split(", "), values, strict=True)))
    assert (thread.title, thread.body, thread.reactions, thread.created_at) == (TITLES[0], TEXTS[0], 12, "2024-03-01")


def test_a_score_beside_a_status_is_votes(read_columns):
    found = read_columns({"title": TITLES, "details": TEXTS, "score": [4, 2], "status": ["open", "planned"]})
    assert [t.reactions for t in found] == [4, 2]


def test_of_two_states_the_one_that_tells(read_columns):
    found = read_columns({"Title": TITLES, "State": ["published"] * 2, "Status": ["Closed - Duplicate", "Launched"]})
    assert [t.is_closed for t in found] == [True, True]


def test_anonymous_is_not_one_person(read_columns):
    assert [t.author for t in read_columns({"Feedback": TEXTS, "Author": ["Anonymous", "Ann"]})] == [None, "Ann"]


def test_the_first_of_three_answers_is_no_title(read_columns):
    found = read_columns({"Good": ["It starts quickly on my phone"] * 2, "Bad": TEXTS, "Missing": TEXTS[::-1]})
    assert (found[0].title, found[0].body.count("\n\n")) == (None, 2)

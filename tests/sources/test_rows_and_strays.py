"""No row is lost, and nothing else becomes a thread."""

import pytest

from tests.sources.test_table_exports import table, workbook
from threadsift import read, sift
from threadsift.core.errors import SourceError
from threadsift.core.records import to_record

ROWS = [["Shared lists", "My partner should see the same lists."], ["Weekly view", "Show seven days on one page."]]
HEADER = ["Title", "Description"]
ISSUES = [["ID", *HEADER], ["1", *ROWS[0]], ["2", *ROWS[1]]]


def posts(threads):
    return [(thread.id, [(post.author, post.body) for post in thread.comments]) for thread in threads]


@pytest.mark.parametrize(
    "rows",
    [
        [[*ISSUES[1], "Yes", "al"], [*ISSUES[2], "", ""], [*ISSUES[1], "+1 here", "bo"]],
        [[*ISSUES[1], "Yes", "al"], ["", "", "", "+1 here", "bo"], [*ISSUES[2], "", ""]],
        [[*ISSUES[1], "Yes", "al"], [*ISSUES[2], "", ""], ["1", "", "", "+1 here", "bo"]],
    ],
)
def test_a_row_for_each_comment(threads_of, rows):
    threads = threads_of(table([[*ISSUES[0], "Comment", "Comment by"], *rows]))
    assert posts(threads) == [("1", [("al", "Yes"), ("bo", "+1 here")]), ("2", [])]


@pytest.mark.parametrize("header", [["issue_id", "author", "body"], ["Ticket ID", "Commenter", "Comment"]])
def test_comments_in_a_file_or_a_sheet_of_their_own(write, tally, header):
    comments = [header, ["2", "al", "Yes, I want it too"], ["7", "bo", "Lost"]]
    write(table(comments), "all/comments.csv")
    for source in (write(table(ISSUES), "all/issues.csv").parent, write(workbook(Issues=ISSUES, Comments=comments))):
        assert posts(read(source, tally=tally)) == [("1", []), ("2", [("al", "Yes, I want it too")])]
    assert tally.skips() == "2 comments without their thread"


def test_comments_that_find_no_thread_at_all_are_threads(write):
    paths = [write(f"Ticket ID,Comment\n{n},Please add it soon\n", f"{n}.csv") for n in (1, 2)]
    assert [thread.id for thread in read(*paths)] == ["1", "2"]


def test_bugzillas_comments_apart(write):
    bug = {"id": 5, "summary": "Tabs", "is_open": True, "creator": "al"}
    comments = [{"bug_id": 5, "count": n, "text": text, "creator": "bo"} for n, text in enumerate(["Add them.", "Yes"])]
    (thread,) = read(write({"bugs": {"5": {"comments": comments}}, "comments": {}}, "a"), write({"bugs": [bug]}, "b"))
    assert (thread.body, [post.body for post in thread.comments]) == ("Add them.", ["Yes"])


@pytest.mark.parametrize(
    "footer", ["Total", "Total: 2 requests", "Exported on 4 May 2025 by Al", "Page 1 of 1", "2 rows"]
)
def test_a_footer_is_no_thread_unless_rows_follow(threads_of, tally, footer):
    threads = threads_of(table([HEADER, ROWS[0], ["Totals", ""], ROWS[1], [footer, ""]]))
    assert ([t.title for t in threads], tally.skips()) == (["Shared lists", "Totals", "Weekly view"], "1 footer")


@pytest.mark.parametrize(
    "rows", [ROWS, [[row[1]] for row in ROWS], [["Question", row[1], "2025-01-02"] for row in ROWS], ISSUES[1:]]
)
def test_no_header(threads_of, rows):
    assert [thread.body for thread in threads_of(table(rows), "a.csv")] == [row[1] for row in ROWS]


def test_no_header_above_a_few_words(threads_of):
    assert len(threads_of("Night mode\nBulk editing\nWeekly view\n", "a.csv")) == 3


def test_records_under_their_ids(threads_of):
    assert len(threads_of({f"p{n}": {"title": title, "text": text} for n, (title, text) in enumerate(ROWS)})) == 2


def test_a_json_listing_of_comments(write):
    listing = write({"comments": [{"id": 9, "ticket_id": 2, "body": "Yes", "author": "al"}]}, "more.json")
    assert posts(read(listing, write(table(ISSUES)))) == [("1", []), ("2", [("al", "Yes")])]


@pytest.mark.parametrize("delimiter", "\t,")
@pytest.mark.parametrize("last", ['A 13" screen is small', "Plain"])
def test_a_leading_quote_swallows_no_row(threads_of, delimiter, last):
    rows = [HEADER, ["a", '"Undo is missing'], ["b", "Plain"], ["c", last], ["d", "End"]]
    threads = threads_of("".join(delimiter.join(row) + "\n" for row in rows), "a.csv")
    assert [[thread.title, thread.body] for thread in threads] == rows[1:]


def test_a_short_last_row_is_read_with_a_warning(threads_of, tally):
    assert len(threads_of("Title,Body,State\na,b,open\nc,d")) == 2
    assert "line 3, lacks cells" in tally.warnings[0]


def test_the_same_words_in_each_month_are_different_people(threads_of):
    threads = threads_of(workbook(April=[HEADER, ROWS[0]], May=[HEADER, ROWS[0]]))
    assert (len({thread.id for thread in threads}), {thread.project for thread in threads}) == (2, {None})


def test_lookup_sheets(threads_of, tally):
    ranks = [["Priority", "Description"], ["High", "To be done in this quarter"]]
    notes = [["How we fill this in"], ["Add a row for each wish that you hear."]]
    assert len(threads_of(workbook(Start=notes, Wishes=ISSUES, Ranks=ranks))) == 2
    assert tally.skips() == "2 sheets"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("Thumbs.db", b"\xd0\xcf\x11\xe0" + bytes(600)),
        ("fetch.py", "title,body,votes\na,b,1\nprint(a,b,c,d,e)\n"),
        ("todo.txt", "Export this again in June."),
        ("attachments/log.txt", "It failed at noon."),
        ("about.json", {"name": "our export", "description": "All of the board", "author": "al"}),
        ("labels.json", [{"name": "good first issue", "color": "fff", "description": "For a newcomer"}]),
        ("m/1.json", {"number": 1, "title": "v2", "open_issues": 3, "html_url": "https://a.example/o/r/milestone/1"}),
        ("pulls/3.json", {"type": "pull", "pull": {"number": 3, "title": "Add tabs"}, "events": [], "comments": []}),
    ],
)
def test_a_stray_file_is_counted_and_stops_nothing(write, tally, name, content):
    write(content, f"all/{name}")
    assert len(list(read(write(table(ISSUES), "all/wishes.csv").parent, tally=tally))) == 2
    assert tally.skips().startswith("1 ")


def test_of_two_snapshots_the_one_that_has_grown_is_used_and_named(write, tally):
    paths = [write(table([[*ISSUES[0], "Votes"], [*ISSUES[1], votes]]), name) for name, votes in (("a", 8), ("b", 2))]
    assert [thread.reactions for thread in read(*paths, tally=tally)] == [8]
    assert tally.warnings == [f"took 1 thread from {paths[0]}, as newer than the copies in {paths[1]}."]


def test_edits_outlive_a_newer_copy(write, analyzer, caplog):
    old = {"id": "1", "url": "u", "title": "The app crashes on start", "body": "It closes at once. I use version 3."}
    edited = to_record(next(analyzer.analyze(read(write(old)))))
    assert edited["kind"] == "bug"
    edited["kind"] = "feature"
    for sentence in edited["sentences"][1:]:
        sentence["role"] = min(sentence["scores"]["role"], key=sentence["scores"]["role"].get)
    newer = old | {"body": "It closes at once. Now on a tablet too.", "comments": [{"body": "Same here."}]}
    digest = sift(write(edited, "edited.jsonl"), write(newer, "newer.json"), jobs=1)
    assert len(digest.requests) == 1
    assert "Its edits are kept, but for a post that now reads differently" in caplog.text


@pytest.mark.parametrize(
    "rows",
    [
        "Ticket,Subject,Message,From\n7,Tabs,Add tabs.,ann\n8,Maps,Add maps.,cy\n7,Re: Tabs,Me too,bo\n",
        "post_id,thread_id,title,body,user\n1,7,Tabs,Add tabs.,ann\n2,7,,Me too,bo\n3,8,Maps,Add maps.,cy\n",
        "Issue,Title,Body,Reply,Replied by\n7,Tabs,Add tabs.,,\n7,Tabs,Add tabs.,Me too,bo\n8,Maps,Add maps.,,\n",
    ],
)
def test_a_row_for_each_post(threads_of, rows):
    found = [(t.id, t.body, [(c.author, c.body) for c in t.comments]) for t in threads_of(rows)]
    assert found == [("7", "Add tabs.", [("bo", "Me too")]), ("8", "Add maps.", [])]


@pytest.mark.parametrize(
    ("name", "rows"),
    [
        ("comments.csv", "id,link_id,parent_id,body,author\nc1,t3_7,t1_c0,Me too,bo\n"),
        ("more.csv", "comment_id,parent_id,comment,user\n1,7,Me too,bo\n"),
        ("kommentare.csv", "issue,user,text\n7,bo,Me too\n"),
    ],
)
def test_how_a_table_of_comments_names_their_threads(write, name, rows):
    found = read(write("id,title\n1,Maps\n7,Tabs\n", "posts.csv"), write(rows, name))
    assert [[c.body for c in t.comments] for t in found] == [[], ["Me too"]]


@pytest.mark.parametrize(
    ("last", "count"),
    [
        ("Totals,5", 3),
        ("Count words,20", 3),
        ("Total votes,13", 2),
        ("Total,13\nConfidential Information - Do Not Distribute,\nCopyright (c) 2024 Acme,", 2),
    ],
)
def test_a_last_row_is_a_footer_only_if_it_sums_up(threads_of, last, count):
    assert len(threads_of(f"Title,Votes\nTabs,4\nMaps,9\n{last}\n")) == count


@pytest.mark.parametrize(
    "record",
    [
        {"title": "Plans", "export": {"parts": {"a": [{"t": "Tabs"}]}}},
        {"title": "Plans", "description": "Ours", "export": {"parts": {"a": [{"t": "I would like to have tabs."}]}}},
    ],
)
def test_a_titled_object_around_unread_parts_is_refused(threads_of, record):
    with pytest.raises(SourceError, match=r'does not know, with the keys "title", .*"export"'):
        threads_of(record)


def test_comments_under_a_longer_key(threads_of):
    (thread,) = threads_of([{"post_title": "Tabs", "post_score": 5, "top_comments": [{"comment_body": "Me too"}]}])
    assert (thread.reactions, [c.body for c in thread.comments]) == (5, ["Me too"])


def test_old_slack_messages_are_joined_too(threads_of):
    day = [{"type": "message", "user": "U1", "ts": f"14000000{n}0.1", "text": t} for n, t in enumerate(["Tabs", "Now"])]
    assert [t.body for t in threads_of(day)] == ["Tabs\n\nNow"]


@pytest.mark.parametrize(
    "record",
    [
        {"name": "Wall", "status": "active", "widgets": [{"plain": "I would like to have tabs."}]},
        {"Name": ["Tabs", "Maps"], "description": ["Add tabs.", "Add maps."], "votes": [1, 2]},
    ],
)
def test_a_status_or_votes_do_not_make_a_wrapper_a_thread(threads_of, record):
    with pytest.raises(SourceError, match="a shape that threadsift does not know"):
        threads_of(record)


def test_a_trimmed_trello_board_keeps_its_comments(threads_of):
    action = {"type": "commentCard", "data": {"card": {"id": "c"}, "text": "Me too"}}
    cards, lists = [{"id": "c", "name": "Tabs", "desc": "Add tabs.", "idList": "l"}], [{"id": "l", "name": "Done"}]
    (thread,) = threads_of({"name": "Plans", "lists": lists, "cards": cards, "actions": [action]})
    assert (thread.state, [c.body for c in thread.comments]) == ("done", ["Me too"])


@pytest.mark.parametrize(
    ("text", "body"),
    [("<@U1> submitted a request:\nAdd tabs.", "Add tabs."), ("Add tabs, asked by <@U1>", "Add tabs, asked by @U1")],
)
def test_how_a_slack_form_names_its_submitter(threads_of, text, body):
    (thread,) = threads_of([{"type": "message", "bot_id": "B1", "ts": "1700000000.1", "text": text}])
    assert (thread.author, thread.body, thread.is_bot) == ("U1", body, None)


def test_a_snapshot_whose_text_was_added_to(write):
    text = "Please add tabs so that I can keep several lists open at once."
    old, new = (f"ID,Title,Body,Votes\n1,Tabs,{text}{more}\n" for more in (",2", " Edit: pinned ones too.,9"))
    assert [t.reactions for t in read(write(old, "a.csv"), write(new, "b.csv"))] == [9]


def test_a_comment_in_zendesks_xml(threads_of):
    comments = '<comments type="array"><comment><author-id>3</author-id><value>Thanks</value></comment></comments>'
    (thread,) = threads_of(f"<tickets><ticket><nice-id>4</nice-id><subject>Tabs</subject>{comments}</ticket></tickets>")
    assert (thread.id, [c.body for c in thread.comments]) == ("4", ["Thanks"])

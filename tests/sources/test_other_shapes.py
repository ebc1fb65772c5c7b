"""Exports in the shapes that scripts, queries and other tools' defaults give them."""

import pytest

from threadsift import ThreadsiftError, read
from threadsift.sources.parsing.html_text import to_markdown

ISSUE = {"number": 1, "title": "Tabs", "body": "Add tabs."}
SEEN = [("1", "Tabs", "Add tabs.")]


def texts(threads):
    return [(thread.id, thread.title, thread.body) for thread in threads]


def label(text):
    return {"label": text}


FEED_ENTRY = {"id": label("1"), "title": label("Tabs"), "content": label("Add tabs."), "im:rating": label("4")}
FEED_ENTRY |= {"author": {"name": label("kim")}, "updated": label("2023-11-14T15:13:20-07:00")}
REVIEW = {"rating": 4, "title": "Tabs", "body": "Add tabs.", "reviewerNickname": "kim"}
REVIEW |= {"createdDate": "2023-11-14T22:13:20Z"}
PLAY_COMMENTS = [
    {"userComment": {"text": "Tabs\tAdd tabs.", "starRating": 4, "lastModified": {"seconds": "1700000000"}}},
    {"developerComment": {"text": "Thanks"}},
]


@pytest.mark.parametrize(
    "export",
    [
        {"feed": {"title": label("Reviews"), "entry": [{"im:name": label("Notes"), "title": label("N")}, FEED_ENTRY]}},
        {"feed": {"entry": FEED_ENTRY}},
        {"data": [{"type": "customerReviews", "id": "1", "attributes": REVIEW}], "links": {}},
        [REVIEW | {"id": "1"}],
        {"reviews": [{"reviewId": "1", "authorName": "kim", "comments": PLAY_COMMENTS}]},
    ],
)
def test_the_app_stores_apis(threads_of, export):
    (thread,) = threads_of(export)
    assert texts([thread]) == SEEN
    assert (thread.author, thread.created_at) == ("kim", "2023-11-14T22:13:20Z")
    assert (thread.reactions, thread.comments) == (None, ())


@pytest.mark.parametrize(
    "data",
    [
        {"repository": {"first": ISSUE}},
        {"repository": {"milestone": {"number": 9, "title": "v2"}, "wishes": {"edges": [{"node": ISSUE}]}}},
        {"viewer": {"issues": {"nodes": [ISSUE]}}},
        {"organization": {"repositories": {"nodes": [{"name": "notes", "issues": {"nodes": [ISSUE]}}]}}},
        {"repository": {"issues": {"nodes": [ISSUE]}, "pullRequests": {"nodes": [ISSUE | {"number": 2}]}}},
        {"repository": {"issue": {"number": 1, "title": "Tabs", "bodyHTML": "<p>Add tabs.</p>"}}},
        {"items": [{"id": "PVTI_1", "title": "Tabs", "content": ISSUE | {"type": "Issue"}}]},
    ],
)
def test_graphql_under_any_name(threads_of, data):
    assert texts(threads_of({"data": data})) == SEEN


@pytest.mark.parametrize(
    "record",
    [
        ISSUE | {"timelineItems": {"nodes": [{"__typename": "LabeledEvent"}, {"body": "Yes"}]}},
        ISSUE | {"comments": {"nodes": [{"bodyHTML": "<p>Yes</p>"}]}},
        {"iid": "1", "title": "Tabs", "notes": {"nodes": [{"body": "Yes"}, {"body": "closed", "system": True}]}},
        {"key": "A-1", "fields": {"summary": "Tabs", "comment": [{"body": "Yes"}]}},
        {"subject": "Tabs", "conversations": [{"body": "<p>Yes</p>", "body_text": "Yes"}]},
    ],
)
def test_comments_wherever_they_stand(threads_of, record):
    assert [post.body for post in threads_of([record])[0].comments] == ["Yes"]


@pytest.mark.parametrize("record", [ISSUE, {"subject": "Tabs"}, {"iid": 1, "title": "Tabs"}])
@pytest.mark.parametrize(
    "mark",
    [{"private": True}, {"is_private": True}, {"internal": True}, {"public": False}, {"visibility": {"type": "role"}}],
)
def test_a_private_comment_is_left_out_of_any_record(threads_of, tally, record, mark):
    (thread,) = threads_of([record | {"comments": [{"body": "Between us"} | mark, {"body": "Yes"}]}])
    assert [post.body for post in thread.comments] == ["Yes"]
    assert tally.skips() == "1 private comment"


@pytest.mark.parametrize(
    "record",
    [
        {"id": 1, "zzz": "Add tabs"},
        {"id": 1, "url": "https://a.example", "zzz": [{"yyy": "Please add tabs to the editor"}]},
        {"title": "Our board", "description": "All ideas", "zzz": [{"yyy": "Please add tabs to the editor"}]},
    ],
)
def test_an_unknown_shape_is_refused_by_its_keys(threads_of, record):
    with pytest.raises(ThreadsiftError, match=r'"zzz".*--column'):
        threads_of([record])


@pytest.mark.parametrize(
    "state", [{"status": {"name": "Live", "is_closed": True}}, {"state": {"name": "Live", "type": "completed"}}]
)
def test_a_teams_own_closing_status(threads_of, state):
    assert threads_of([{"subject": "Tabs"} | state])[0].is_closed


@pytest.mark.parametrize(
    "name", ["Assigned To", "Related issues", "Parent task subject", "Last notes", "Internal notes"]
)
def test_a_wordy_column_of_another_meaning_is_not_the_body(threads_of, tally, name):
    (thread,) = threads_of(f"ID,Title,{name}\n1,Tabs,One two three four five six\n", "a.csv")
    assert (thread.body, len(thread.comments), tally.warnings) == (None, name == "Last notes", [])


def test_tags_that_never_end_are_text():
    assert to_markdown("<p>If</p>" + "<a " * 3) == "If\n\n\\<a \\<a \\<a"


def test_labels_as_a_data_frame_writes_them(threads_of):
    (thread,) = threads_of("""Title,labels\nTabs,"[{'id': 1, 'name': 'ui'}, {'name': 'a, b', 'id': 2}]"\n""", "a.csv")
    assert thread.labels == ("ui", "a, b")


def test_jira_clouds_comments_by_account_id(threads_of):
    (thread,) = threads_of(
        "Summary,Issue key,Reporter,Reporter Id,Comment,Comment\n"
        "Tabs,A-1,Kim,7:ab,6/Aug/25 9:00;7:ab;Mine,6/Aug/25 9:05;5f;See;https://a.example\n"
    )
    assert [(post.author, post.body) for post in thread.comments] == [("Kim", "Mine"), ("5f", "See;https://a.example")]


def test_all_of_jiras_fields_in_an_unknown_language(threads_of):
    (thread,) = threads_of(
        "Aaa,Bbb,Ccc,Ddd,Eee,Fff,Ggg,Hhh,Iii\n"
        "Tabs,A-1,10,Bug,Open,All about our little notes app,6/Aug/25 9:00,7/Aug/25 9:00,We would like to have tabs\n",
        "jira.csv",
    )
    assert thread.body == "We would like to have tabs"
    assert (thread.created_at, thread.updated_at) == ("2025-08-06T09:00:00", "2025-08-07T09:00:00")


def test_further_discourse_posts_join_their_topic(write, tally):
    posts = [
        {"id": n, "post_number": n, "topic_id": 7, "cooked": f"<p>{n}</p>", "username": f"u{n}"} for n in (1, 2, 3)
    ]
    topic = write({"id": 7, "title": "Tabs", "posts_count": 2, "post_stream": {"posts": posts[:1]}}, "topic.json")
    more = write({"post_stream": {"posts": [posts[1], posts[2] | {"post_type": 4}]}}, "posts.json")
    (thread,) = read(more, topic, tally=tally)
    assert [post.body for post in (thread, *thread.comments)] == ["1", "2"]
    assert tally.skips() == "1 private comment"


def test_slacks_private_channels_and_other_files(write, tmp_path, tally):
    message = {"type": "message", "user": "U1", "ts": "1700000000.000100"}
    write([{"id": "F1", "title": "Untitled", "filetype": "quip"}], "slack/canvases.json")
    write([{"id": "G1", "name": "board", "members": []}], "slack/groups.json")
    write([message | {"text": "Between us"}], "slack/board/2023-11-14.json")
    write([message | {"blocks": [{"type": "section", "text": {"text": "Tabs"}}]}], "slack/help/2023-11-14.json")
    assert [thread.body for thread in read(tmp_path / "slack", tally=tally)] == ["Tabs"]
    assert tally.skips() == "1 private comment"
    assert [thread.body for thread in read(tmp_path / "slack/board")] == ["Between us"]


def test_a_mails_text_goes_on_after_a_picture(threads_of):
    parts = [("text/plain", "Look:"), ("image/png", "abc"), ("text/plain", "Add zoom."), ("text/plain", "A footer")]
    head = "From: a@example.org\nMIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=x\n\n"
    (thread,) = threads_of(head + "".join(f"--x\nContent-Type: {kind}\n\n{text}\n" for kind, text in parts) + "--x--\n")
    assert thread.body == "Look:\n\nAdd zoom."


@pytest.mark.parametrize("line", ["From a 2024-01-02 10:00:00", "From a Tue Jan  2 10:00:00 2024\n>From a  Tue Jan  2"])
def test_other_lines_between_mails(threads_of, line):
    first = "From a Mon Jan  1 10:00:00 2024\nSubject: Tabs\n\nOne\n\n"
    assert [thread.body for thread in threads_of(f"{first}{line}\nSubject: Zoom\n\nTwo\n")] == ["One", "Two"]

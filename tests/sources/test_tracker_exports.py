import pytest

from threadsift import Markup, Post, Thread, ThreadsiftError, read
from threadsift.sources.trackers.bugzilla import export as bugzilla
from threadsift.sources.trackers.gitlab import export as gitlab
from threadsift.sources.trackers.jira import rest as jira

URL = "https://github.com/made-up/notes/issues/7"
ISSUE = {
    "id": 900,
    "number": 7,
    "title": "Tabs",
    "body": None,
    "html_url": URL,
    "user": {"login": "mara", "type": "User"},
    "state": "closed",
    "state_reason": "not_planned",
    "labels": [{"name": "ui"}],
    "type": {"name": "Feature"},
    "comments": 2,
    "updated_at": "2025-01-02T00:00:00Z",
    "reactions": {"total_count": 9, "+1": 3, "-1": 5, "rocket": 1},
}


def comment(number, body, updated="2025-01-03T00:00:00Z"):
    return {
        "id": number,
        "body": body,
        "user": None,
        "created_at": f"2025-01-0{number}T00:00:00Z",
        "updated_at": updated,
    }


def test_github_rest(threads_of, tally):
    assert threads_of([ISSUE, ISSUE | {"pull_request": {"url": "x"}}]) == [
        Thread(
            id="7",
            title="Tabs",
            url=URL,
            project="made-up/notes",
            author="mara",
            is_bot=False,
            state="closed",
            state_reason="not_planned",
            labels=("ui", "Feature"),
            issue_type="Feature",
            updated_at="2025-01-02T00:00:00Z",
            reactions=4,
        )
    ]
    assert tally.summary() == (
        "read 1 thread and 0 comments; skipped 1 pull request. The export lacks 2 comments that the tracker has."
    )


def test_an_id_that_a_data_frame_wrote(threads_of):
    assert threads_of([ISSUE | {"number": 7.0}])[0].id == "7"


def test_a_record_trimmed_of_its_id_gets_one(threads_of):
    first, second = threads_of([ISSUE | {"number": None, "title": title} for title in "ab"])
    assert "" != first.id != second.id


def test_comments_fetched_apart_join_their_issue(write, tally):
    address = "https://api.github.com/repos/made-up/notes/issues/"
    loose = [comment(n, f"c{n}") | {"issue_url": f"{address}{issue}"} for n, issue in ((2, 7), (1, 7), (3, 8))]
    (thread,) = read(write(loose, "comments.json"), write([ISSUE], "issues.json"), tally=tally)
    assert [post.body for post in thread.comments] == ["c1", "c2"]
    assert tally.summary().endswith("from 2 files; skipped 1 comment without its thread.")


def test_webhooks_in_any_order_make_one_thread(threads_of, tally):
    events = [
        {"action": "edited", "issue": ISSUE, "comment": comment(1, "new", "2025-02-01T00:00:00Z")},
        {"action": "deleted", "issue": ISSUE, "comment": comment(2, "oops")},
        {"action": "created", "issue": ISSUE, "comment": comment(2, "oops")},
        {"action": "created", "issue": ISSUE, "comment": comment(1, "old")},
        {"action": "opened", "issue": ISSUE | {"title": "Old", "updated_at": "2025-01-01T00:00:00Z"}},
        {"action": "opened", "number": 8, "pull_request": {"number": 8}},
    ]
    (thread,) = threads_of(events)
    assert (thread.title, [post.body for post in thread.comments]) == ("Tabs", ["new"])
    assert tally.skips() == "1 pull request, 1 deleted post"


def test_a_discussions_replies_follow_their_comment(threads_of):
    comments = [{"body": "a", "replies": {"nodes": [{"body": "b", "author": {"login": "x", "__typename": "Bot"}}]}}]
    node = {"number": 3, "title": "Idea", "upvoteCount": 5, "closed": False, "category": {"name": "Ideas"}}
    nodes = [node | {"comments": {"nodes": [*comments, {"body": "c"}]}}, None]
    (thread,) = threads_of({"data": {"repository": {"discussions": {"nodes": nodes}}}})
    assert (thread.id, thread.reactions, thread.labels, thread.is_closed) == ("3", 5, ("Ideas",), False)
    assert [(post.body, post.is_bot) for post in thread.comments] == [("a", None), ("b", True), ("c", None)]


def node(kind, *content, **attrs):
    return {"type": kind, "content": list(content), "attrs": attrs}


def text(words, *marks):
    return {"type": "text", "text": words, "marks": [{"type": mark} for mark in marks]}


def test_jira_rest_in_another_language(threads_of, tally):
    description = node(
        "doc",
        node("heading", text("Why"), level=2),
        node("paragraph", node("mention", text="@Kim"), text(" needs "), text("a<b", "code"), text(" now", "strong")),
        node("bulletList", node("listItem", node("paragraph", text("one")))),
        node("codeBlock", text("if x:\n    y")),
        node("brandNewNode", node("paragraph", text("kept"))),
    )
    fields = {
        "summary": "Export",
        "description": description,
        "issuetype": {"name": "Amélioration"},
        "status": {"name": "Livré", "statusCategory": {"key": "done"}},
        "created": "2025-08-05T14:47:00.000+0200",
        "votes": {"votes": 2},
        "comment": {
            "comments": [{"body": description, "visibility": {"type": "role"}}, {"jsdPublic": False, "body": "x"}]
        },
    }
    (thread,) = threads_of(
        {"issues": [{"key": "APP-1", "self": "https://j.example/rest/api/3/issue/1", "fields": fields}]}
    )
    assert thread.body == "## Why\n\n@Kim needs `a<b` **now**\n\n- one\n\n```\nif x:\n    y\n```\n\nkept"
    assert (thread.url, thread.project, thread.reactions) == ("https://j.example/browse/APP-1", "APP", 2)
    assert (thread.is_closed, thread.state_reason, thread.labels) == (True, "livré", ("Amélioration",))
    assert (thread.created_at, thread.comments) == ("2025-08-05T12:47:00Z", (Post(), Post()))
    assert tally.skips() == "2 restricted comments' texts"


def test_a_jira_status_named_resolved_can_be_open(tally):
    fields = {"description": "h1. A", "status": {"name": "Resolved", "statusCategory": {"key": "indeterminate"}}}
    thread = jira.issue_thread({"key": "A-1", "fields": fields}, tally, comments=[{"body": "apart"}])
    assert (thread.is_closed, thread.markup, thread.comments[0].body) == (False, Markup.JIRA, "apart")


JIRA_XML = """
<!-- RSS generated by JIRA -->
<rss version="0.92"><channel><title>Issues</title>
<item><title>[APP-2] Größe</title><link>https://j.example/browse/APP-2</link><type>Bug</type>
<description>&lt;p&gt;Too \x1bsmall&#27;.&lt;/p&gt;</description><status>Offen</status>
<resolution id="-1">Nicht erledigt</resolution><reporter accountid="a1">Kim</reporter>
<labels><label>ui</label></labels><created>Mi, 5 Mär 2025 10:00:00 +0100</created>
<comments><comment author="a1">Still</comment><comment grouplevel="staff">secret</comment></comments></item>
</channel></rss>"""


def test_jira_xml(threads_of):
    (thread,) = threads_of(JIRA_XML)
    assert (thread.id, thread.title, thread.body, thread.is_closed) == ("APP-2", "Größe", "Too small.", False)
    assert (thread.labels, thread.created_at) == (("Bug", "ui"), "2025-03-05T09:00:00Z")
    assert thread.comments == (Post(body="Still", author="Kim"), Post())


@pytest.mark.parametrize(
    ("xml", "cause"),
    [
        (JIRA_XML[:-60], "line 8.*cut short"),
        (JIRA_XML.replace("</status>", ""), "line 8.*not well-formed"),
        ('<!DOCTYPE rss [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><rss>&b;</rss>', "declares the entity 'a'"),
        ('<!DOCTYPE rss [<!ENTITY a SYSTEM "beside.txt">]><rss>&a;</rss>', "declares the entity 'a'"),
        ("<rss><channel><item><title>News</title></item></channel></rss>", "not Jira's"),
        ('<?xml version="1.0"?><project/>', "<project>"),
    ],
)
def test_bad_xml_is_refused(threads_of, xml, cause):
    with pytest.raises(ThreadsiftError, match=cause):
        threads_of(xml)


def test_bugzilla_xml_never_reads_its_doctype(threads_of, write, tally):
    dtd = write('<!ENTITY planted "read">', "bugzilla.dtd")
    (thread,) = threads_of(
        f"""<?xml version="1.0"?><!DOCTYPE bugzilla SYSTEM "{dtd.as_uri()}"><bugzilla urlbase="https://b.example/">
        <bug><bug_id>5</bug_id><short_desc>Zoom &planted;</short_desc><product>Viewer</product>
        <bug_status>VERIFIED</bug_status><resolution>WONTFIX</resolution><bug_severity>enhancement</bug_severity>
        <long_desc isprivate="0"><thetext>Please.</thetext></long_desc>
        <long_desc isprivate="1"><thetext>secret</thetext></long_desc>
        <long_desc><who name="Kim">k</who><bug_when>2006-03-02 23:35 PST</bug_when><thetext>No.</thetext></long_desc>
        </bug><bug error="NotFound"><bug_id>6</bug_id></bug></bugzilla>"""
    )
    assert (thread.title, thread.body, thread.project) == ("Zoom &planted;", "Please.", "Viewer")
    assert (thread.is_closed, thread.state_reason, thread.labels) == (True, "wontfix", ("enhancement",))
    link = "https://b.example/show_bug.cgi?id=5#c2"
    assert thread.comments == (Post(body="No.", author="Kim", created_at="2006-03-03T07:35:00Z", url=link),)
    assert tally.skips() == "1 private comment, 1 deleted post"


def test_bugzilla_rest(threads_of, tally):
    bug = {"id": 5, "summary": "Zoom", "is_open": True, "status": "NEW", "type": "task", "url": "https://else.example"}
    (thread,) = threads_of({"bugs": [bug], "faults": []})
    assert (thread.title, thread.url, thread.is_closed, thread.labels) == ("Zoom", None, False, ("task",))
    hidden = bugzilla.bug_thread(bug, tally, [{"count": 1, "text": "A reply, not the description"}])
    assert (hidden.body, len(hidden.comments)) == (None, 1)


def test_gitlab(threads_of, tally):
    url = "https://lab.example/a/b/c/-/issues/4"
    issue = {"id": 99, "iid": 4, "title": "Tabs", "description": "Yes", "state": "opened", "web_url": url, "upvotes": 2}
    (thread,) = threads_of([issue, issue | {"source_branch": "x"}])
    assert (thread.id, thread.project, thread.body, thread.state, thread.reactions) == ("4", "a/b/c", "Yes", "open", 2)
    notes = [comment(3, "late"), {"system": True}, {"internal": True}, comment(1, "early")]
    assert [post.body for post in gitlab.issue_thread(issue, tally, notes).comments] == ["early", "late"]
    assert tally.skips() == "1 pull request, 1 system note, 1 private comment"


def test_discourse(threads_of, tally):
    quote = '<aside class="quote"><div class="title">kim:</div><blockquote><p>Tabs?</p></blockquote></aside><p>Yes</p>'
    posts = [
        {"post_number": 1, "cooked": "<p>Tabs?</p>", "username": "kim", "actions_summary": [{"id": 2, "count": 4}]},
        {"post_number": 2, "post_type": 2, "cooked": quote, "staff": True},
        {"post_number": 3, "post_type": 3, "cooked": ""},
        {"post_number": 4, "post_type": 4, "cooked": "whisper"},
    ]
    topic = {"suggested_topics": [{"title": "No"}], "post_stream": {"posts": posts}, "id": 8, "title": "Tabs"}
    (thread,) = threads_of(topic | {"closed": True, "filler": "x" * 300_000})
    assert (thread.id, thread.body, thread.author, thread.reactions, thread.is_closed) == ("8", "Tabs?", "kim", 4, True)
    assert [(post.body, post.author_association) for post in thread.comments] == [("> Tabs?\n\nYes", "MEMBER")]
    assert tally.skips() == "1 system note, 1 private comment"


def test_json_of_another_tracker_is_read_by_its_keys(threads_of):
    journals = [{"notes": "Agreed", "user": {"name": "Kim"}}, {"notes": ""}, {"notes": "x", "private_notes": True}]
    issue = {"id": 3, "subject": "Tabs", "description": "Yes", "status": {"name": "Rejected"}, "journals": journals}
    (thread,) = threads_of({"issues": [issue | {"tracker": {"name": "Feature"}}], "total_count": 1})
    assert (thread.id, thread.title, thread.body, thread.labels) == ("3", "Tabs", "Yes", ("Feature",))
    assert (thread.is_closed, thread.comments) == (True, (Post(body="Agreed", author="Kim"),))
    assert threads_of([{"wish": "Tabs"}], body_column="wish")[0].body == "Tabs"
    assert threads_of([{"subject": "Tabs", "comments": 3}])[0].body is None

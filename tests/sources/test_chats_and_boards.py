"""Chats, idea boards and help desks."""

import pytest

from threadsift import read


def said(threads):
    return [[(post.author, post.body) for post in (thread, *thread.comments)] for thread in threads]


TALK = [  # minute, writer, text, and the message that it answers
    (0, "al", "One more thing", None),
    (1, "al", "tabs would help", None),
    (2, "bo", "Zoom, please", None),
    (3, "cy", "Yes to tabs", 1),
    (4, "al", "Thanks", 3),
    (30, "al", "Also print", None),
]
HEARD = [
    [("al", "One more thing\n\ntabs would help"), ("cy", "Yes to tabs"), ("al", "Thanks")],
    [("bo", "Zoom, please")],
    [("al", "Also print")],
]


def discord(kind="GuildTextChat"):
    messages = [
        {"id": str(n), "type": "Reply" if to else "Default", "timestamp": f"2025-01-01T10:{n:02}:00+00:00"}
        | {"content": text, "author": {"name": who}, "reference": {"messageId": str(to)}}
        | {"reactions": [{"emoji": {"name": "👍🏽"}, "count": 2}, {"emoji": {"name": "👎"}, "count": 9}]}
        for n, who, text, to in TALK
    ]
    return {
        "guild": {"id": "1", "name": "Plan"},
        "channel": {"id": "2", "type": kind, "name": "Tabs"},
        "messages": messages,
    }


def telegram(kind="private_supergroup"):
    messages = [
        {"id": n, "type": "message", "date": f"2025-01-01T10:{n:02}:00", "from": who, "from_id": who}
        | {"text": [text[:2], {"type": "bold", "text": text[2:]}], "reply_to_message_id": to}
        | {"reactions": [{"emoji": "👍", "count": 2}]}
        for n, who, text, to in TALK
    ]
    return {"name": "Plan", "type": kind, "id": len(kind), "messages": messages}


@pytest.mark.parametrize("export", [discord(), telegram(), {"chats": {"list": [telegram("public_supergroup")]}}])
def test_consecutive_messages_join_and_replies_are_comments(threads_of, export):
    threads = threads_of(export, "chat.json")
    assert said(threads) == HEARD
    assert (threads[0].reactions, threads[0].project, threads[0].source) == (2, "Plan", "chat.json")


@pytest.mark.parametrize(
    "export", [discord("DirectTextChat"), telegram("personal_chat"), {"chats": {"list": [telegram()]}}]
)
@pytest.mark.parametrize("order", [list, reversed])
def test_private_chats(threads_of, tally, export, order):
    export = dict(order(export.items()))
    assert (threads_of(export), tally.skips()) == ([], "6 private comments")


def test_a_discord_forum_post_is_one_thread(threads_of):
    (thread,) = threads_of(discord("GuildPublicThread"))
    assert (thread.title, len(thread.comments)) == ("Tabs", 4)


def test_discords_csv(threads_of):
    rows = "".join(
        f'1,al,2025-01-01T10:0{n}:00+00:00,{text},,"👍 (3),👀 (1)"\n' for n, text in enumerate(["Tabs", "please"])
    )
    (thread,) = threads_of(f"AuthorID,Author,Date,Content,Attachments,Reactions\n{rows}")
    assert (thread.body, thread.reactions) == ("Tabs\n\nplease", 3)


def test_slacks_forms_forwards_and_runs(threads_of):
    form = {"subtype": "bot_message", "text": "*Wish form* submission from <@U2|bo>\n*Your wish*\nAdd tabs"}
    forward = {
        "user": "U1",
        "text": "FYI",
        "attachments": [{"is_share": True, "author_name": "cy", "text": "Add zoom"}],
    }
    records = [form, forward, {"user": "U1", "text": "Also"}, {"user": "U1", "text": "print"}]
    threads = threads_of([{"type": "message", "ts": f"170000000{n}.1"} | each for n, each in enumerate(records)])
    assert said(threads) == [
        [("bo", "### Your wish\nAdd tabs")],
        [("cy", "FYI\n\nAdd zoom")],
        [("U1", "Also\n\nprint")],
    ]
    assert not threads[0].is_bot


REDDIT_POST = {"id": "x1", "subreddit": "plan", "title": "Tabs", "selftext": "Add them.", "author": "al", "score": 4}
REDDIT_COMMENT = {"id": "c1", "subreddit": "plan", "link_id": "t3_x1", "body": "Yes", "author": "bo", "score": 2}
CARD = {"id": "c", "idList": "l", "name": "Tabs", "desc": "Add them.", "badges": {"votes": 4}}
ACTIONS = [
    {"type": "commentCard", "data": {"card": {"id": "c"}, "text": "Yes"}, "memberCreator": {"username": "bo"}},
    {"type": "createCard", "data": {"card": {"id": "c"}}, "memberCreator": {"username": "al"}},
]
IDEA = {"title": "Tabs", "details": "Add them.", "author": {"name": "al"}, "score": 4, "commentCount": 1}
IDEA |= {"comments": [{"value": "Yes", "text": "Yes", "author": {"name": "bo"}}]}


def listing(kind, thing):
    return {"kind": "Listing", "data": {"children": [{"kind": kind, "data": thing}]}}


@pytest.mark.parametrize(
    "export",
    [
        [REDDIT_COMMENT, REDDIT_POST, REDDIT_COMMENT | {"id": "c2", "body": "[deleted]"}],
        [listing("t3", REDDIT_POST), listing("t1", REDDIT_COMMENT | {"replies": ""})],
        {"name": "Plan", "desc": "", "prefs": {}, "actions": ACTIONS, "cards": [CARD], "lists": [{"id": "l"}]},
        {"posts": [IDEA], "hasMore": False},
        {"title": "Our board", "ideas": [IDEA]},
        [
            {
                "title": "Tabs",
                "description": "Add them.",
                "user": {"name": "al"},
                "votesCount": 4,
                "response": {"text": "Yes", "user": {"name": "bo"}},
            }
        ],
        {
            "ticket": {
                "subject": "Tabs",
                "description": "Add them.",
                "requester_id": "al",
                "votes": 4,
                "comments": [
                    {"body": "Add them."},
                    {"body": "SECRET", "public": False},
                    {"body": "Yes", "author_id": "bo"},
                ],
            }
        },
        [
            {
                "idReadable": "P-1",
                "summary": "Tabs",
                "description": "Add them.",
                "reporter": {"login": "al"},
                "votes": 4,
                "comments": [
                    {"text": "Yes", "author": {"login": "bo"}},
                    {"text": "SECRET", "visibility": {"$type": "LimitedVisibility"}},
                ],
            },
            {"idReadable": "P-2", "summary": "SECRET", "visibility": {"$type": "LimitedVisibility"}},
        ],
        '<issues><issue><field name="summary"><value>Tabs</value></field><field name="description"><value>Add them.'
        '</value></field><field name="reporterName"><value>al</value></field><field name="votes"><value>4</value>'
        '</field><comment author="bo" text="Yes"/><comment text="SECRET" permittedGroup="Staff"/></issue></issues>',
    ],
    ids=["reddit dump", "reddit api", "trello", "canny", "a board", "fider", "zendesk", "youtrack", "youtrack xml"],
)
def test_boards(threads_of, export):
    (thread,) = threads_of(export)
    assert (thread.title, thread.reactions, said([thread])) == ("Tabs", 4, [[("al", "Add them."), ("bo", "Yes")]])


@pytest.mark.parametrize("comment", ["Yes, soon", {"comment_text": "Yes, soon"}, {"zzz": "Yes, soon", "score": 1}])
def test_a_comments_text_under_any_key(threads_of, tally, comment):
    (thread,) = threads_of([{"title": "Tabs", "body": "Add them.", "comments": [comment, {"text": ""}]}])
    assert ([post.body for post in thread.comments], tally.skips()) == (["Yes, soon"], "1 post with no text")


def test_comments_in_a_backups_timeline(threads_of):
    issue = {"number": 1, "title": "Tabs", "user": {"login": "al"}, "comments": 1}
    events = [{"event": "labeled"}, {"event": "commented", "body": "Yes", "user": {"login": "bo"}}]
    assert said(threads_of({"type": "issue", "issue": issue, "events": events})) == [[("al", None), ("bo", "Yes")]]


@pytest.mark.parametrize("line", ["From ", "From -", "From - Mon Jan 01 10:00:00 2024"])
def test_thunderbirds_mbox(write, line):
    mails = "".join(f"{line}\r\nSubject: {name}\r\n\r\nAdd it.\r\n\r\n" for name in ("Tabs", "Zoom"))
    assert [(t.title, t.source) for t in read(write(mails, "Inbox"))] == [("Tabs", "Inbox"), ("Zoom", "Inbox")]

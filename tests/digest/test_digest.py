import io
from dataclasses import replace

import pytest
from rich.console import Console

from tests.made_up import thread
from threadsift import InfoType, Kind, Markup, Post, Thread, read
from threadsift.digest import Entry, Filters, Origin, filtered, make_digest
from threadsift.reports import wording
from threadsift.reports.terminal_digest import print_digest
from threadsift.reports.terminal_thread import print_thread

ASK = "«intent|Please put tabs above the editor.»"


@pytest.fixture
def digest(analyzer):
    def digest(*threads, maintainers=()):
        return make_digest(analyzer.analyze(threads, keep_analyzed=True), maintainers)

    return digest


def titles(requests):
    return [request.title for request in requests]


def said(author, text, label="social", **fields):
    return {"author": author, "body": f"«{label}|{text}»", **fields}


def test_open_requests_come_first_then_demand_then_recency(digest):
    made = digest(
        thread("Fonts", state="closed", reactions=99),
        thread("Sync", created_at="2025-01-02T01:00:00+09:00"),
        thread("Tags", created_at="2025-01-01T20:00:00Z"),
        thread("Tabs", "", said("a", "+1"), said("b", "Me too.", "voice")),
        thread("Maps", reactions=1, created_at="last Tuesday"),
    )
    assert titles(made.requests) == ["Tabs", "Maps", "Tags", "Sync", "Fonts"]


def test_only_those_who_voice_the_need_count_as_asking_and_each_once(digest):
    comments = [
        said("ann", "+1"),
        said("Ann", "I need this too.", "voice"),
        said("bo", "👍", "voice"),
        said("ghost", "+1"),
        said("ghost", "+1"),
        said("cy", "I don't think we need this."),
        said("di", "We could use a flex box.", "solution_discussion"),
        said("ed", "+1", author_association="MEMBER"),
        said("helper[bot]", "+1"),
        said("opener", "I would love this.", "voice"),
    ]
    (request,) = digest(
        thread("Tabs", ASK, *comments, author="opener", reactions=3), thread("Add tabs", ASK, author="bo", reactions=4)
    ).requests
    demand = request.demand
    assert (demand.people, demand.reactions, demand.threads, demand.participants) == (5, 7, 2, 3)
    assert [voice.author for voice in demand.voices] == ["ann", "ghost", "ghost"]
    assert wording.demand_note(demand) == "5 asking + 7 votes = 12, 2 threads, 3 participants"


def test_one_open_thread_keeps_a_request_open_and_gives_its_status(digest):
    closed = thread("Tabs", ASK, "«action_on_issue|Closing as a duplicate.»", state="closed", reactions=9)
    (request,) = digest(closed, thread("Add tabs", ASK, state="open")).requests
    assert (request.title, request.is_closed, request.card.status) == ("Add tabs", False, None)


def test_the_teams_tasks_stand_apart_until_a_user_asks_too_or_votes(digest):
    made = digest(
        thread("Fonts", author_association="OWNER"),
        thread("Sync", author="Ana"),
        thread("Tags", author_association="CONTRIBUTOR"),
        thread("Tabs", "", said("user", "+1"), author="ana"),
        thread("Maps", author_association="MEMBER", reactions=494),
        maintainers=["@ana"],
    )
    assert (titles(made.team), titles(made.requests)) == (["Fonts", "Sync"], ["Maps", "Tabs", "Tags"])


def test_equal_ids_stay_apart_and_a_repeated_thread_counts_once(digest):
    tabs = thread("Tabs", id="1", project="a", reactions=5)
    made = digest(tabs, tabs, replace(tabs, project="b"), thread("Sync", id="1", project="a"))
    assert [(request.title, request.demand.reactions) for request in made.requests] == [
        ("Tabs", 5),
        ("Tabs", 5),
        ("Sync", None),
    ]
    assert made.repeats == 1


def test_a_request_labelled_as_a_bug_is_buried_if_the_model_is_sure(digest):
    made = digest(
        thread("Tabs", labels=("type: Bug",), score=0.995),
        thread("Sync", labels=("question",), score=0.4),
        thread("Tags", labels=("bug", "enhancement")),
        thread("Maps", labels=("debug tools",)),
    )
    assert [(request.title, request.lead.label) for request in made.buried] == [("Tabs", "type: Bug")]
    assert (titles(made.requests), [entry.title for entry in made.doubted]) == (["Tags", "Maps"], ["Sync"])


def test_a_comment_is_a_buried_request_only_if_it_asks_for_a_change(digest):
    ask = "It would also be great to have an option to export notes as PDF."
    comments = ["Printing crashes too, see #12.", "Could you please provide a stack trace?", ask]
    bug = Thread(
        id="1",
        title="Crash on paste",
        body="The editor crashes when I paste an image.",
        state="closed",
        comments=tuple(Post(body=body, author="kim") for body in comments),
    )
    (request,) = digest(bug).buried
    assert (request.title, request.lead.origin, request.lead.part, request.is_closed) == (ask, Origin.COMMENT, 3, None)


def test_a_call_for_a_log_is_no_buried_request(digest):
    bug = thread("Crash", "", "«buried 0.3|Please show the log.»", kind=Kind.BUG)
    title, line = bug.sentences
    line = replace(
        line, info_type=InfoType.BUG_REPRODUCTION, scores=line.scores | {"info_type": {"bug_reproduction": 0.9}}
    )
    assert (len(digest(bug).buried), digest(replace(bug, sentences=(title, line))).buried) == (1, ())


def test_a_requests_own_ask_is_not_a_second_request(digest):
    tabs = thread("Tabs", "«ask|Can it open two notes at once?»")
    title, line = tabs.sentences
    line = replace(line, scores=line.scores | {"card": line.scores["card"] | {"buried": 0.4}})
    assert [len(request.members) for request in digest(replace(tabs, sentences=(title, line))).listed] == [1]


def test_who_asks_for_something_else_is_no_voice_for_the_thread(digest):
    comments = Post(body="Added in 2.4!"), Post(body="Thanks! It would also be nice to have a font size setting.")
    made = digest(Thread(id="1", title="Dark theme", body="Please add a dark theme.", comments=comments))
    assert (made.requests[0].demand.people, len(made.buried)) == (1, 1)


def test_a_side_ask_has_its_own_votes_and_motive_and_nothing_of_its_threads(digest):
    aside = {"author": "kim", "body": "«buried|Please add PDF export.» «motivation|Our clerks print.»", "reactions": 4}
    design_talk = {"body": "«buried|We could add a plugin API.»", "author_association": "MEMBER"}
    made = digest(thread("Tabs", ASK, aside, design_talk, "«status|Shipped.»", told="delivered", reactions=50))
    (request,) = made.buried
    assert (request.title, request.demand.weight, request.outcome) == ("Please add PDF export.", 5, None)
    assert [quote.text for _, quote in request.card.quotes()] == ["Our clerks print."]
    assert made.requests[0].card.reasons == ()


def test_what_the_tracker_calls_a_request_is_one_unless_a_person_says_no(digest):
    made = digest(
        thread("Tabs", kind=Kind.BUG, labels=("enhancement",)),
        thread("Sync", kind=Kind.QUESTION, issue_type="Ideas"),
        thread("Maps", kind=None, abstained="unknown language", issue_type="New Feature"),
        replace(thread("Tags", labels=("enhancement",)), kind=Kind.BUG),
    )
    assert [(r.title, r.is_unsure) for r in made.requests] == [("Tabs", False), ("Sync", False), ("Maps", False)]


def test_a_review_is_titled_by_its_ask_and_a_second_ask_is_a_second_request(digest):
    review = "«trivia|Nice app.» «ask|Please add a dark mode.» «buried|Also let me export to PDF.»"
    made = digest(
        thread(None, review), thread(None, "«observed_bug_behavior|It hangs.» «buried|Add a widget.»", kind=Kind.BUG)
    )
    assert titles(made.requests) == ["Please add a dark mode.", "Also let me export to PDF."]
    assert titles(made.buried) == ["Add a widget."]


def test_a_bare_name_is_a_request(digest):
    assert titles(digest(Thread(id="1", body="Dark mode", markup=Markup.PLAIN)).requests) == ["Dark mode"]


def test_a_request_in_the_middle_of_a_chat_is_found(digest):
    ask = "wish it could also send me a reminder the day before"
    turns = ["settings, then calendar, then the little gear", "found it, thanks", f"ok. {ask}"]
    chat = Thread(
        id="1", body="where do i change the first day of the week", comments=tuple(Post(body=t) for t in turns)
    )
    assert titles(digest(chat).buried) == [ask]


def test_a_review_with_a_title_that_names_nothing_is_titled_by_its_ask(digest):
    ask = "Please add a home screen widget."
    assert titles(digest(Thread(id="1", title="Great app", body=f"I use it every day. {ask}")).requests) == [ask]


def test_reviews_are_taken_by_the_sentence_and_grouped(digest):
    reviews = [
        "Love this app, I use it daily. I wish there was a dark mode.",
        "It crashes on start and I lost two notes. It froze twice today. Please add a dark theme.",
        "It has everything I need, great features",
        "I love the dark mode option",
        "I wish I had found this sooner!",
    ]
    made = digest(*(Thread(id=str(n), body=body, markup=Markup.PLAIN) for n, body in enumerate(reviews)))
    (request,) = made.requests + made.buried
    assert {member.title for member in request.members} == {"I wish there was a dark mode.", "Please add a dark theme."}


def test_a_projects_own_template_text_is_never_an_ask(digest):
    template = "«intent|Requests about the app should be opened in the app's repository.»"
    bugs = [thread(title, template, kind=Kind.BUG) for title in ["It hangs", "It crashes"]]
    made = digest(thread("Tabs", f"{template} {ASK}"), thread(".", template), *bugs)
    assert [[ask.text for ask in request.card.asks] for request in made.requests] == [[ASK[8:-1]]]
    assert ([*made.abstained], made.kinds) == (["only template text"], {Kind.FEATURE: 1, Kind.BUG: 2})


def test_it_says_what_a_source_lacks(digest):
    full = thread(project="a", state="open", created_at="2025-01-01", reactions=0)
    assert list(wording.limits(digest(full))) == []
    assert list(wording.limits(digest(thread()))) == ["The source gives no state, dates or votes."]
    assert list(wording.limits(digest(full, thread(state="open")))) == [
        "The source gives no dates or votes for 1 thread."
    ]


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        (Filters(top=1), ["Offline mode"]),
        (Filters(min_score=0.9), ["Offline mode", "Easier on the eyes"]),
        (Filters(about="Dark Mode"), ["A night theme", "Easier on the eyes"]),
        (Filters(about="dark mode", top=1), ["A night theme"]),
        (Filters(about="printing"), []),
    ],
)
def test_filters_keep_the_ranking_and_count_what_they_hide(digest, filters, expected):
    made = digest(
        thread("Offline mode", reactions=3),
        thread("A night theme", reactions=2, score=0.6),
        thread("Easier on the eyes", "«intent|Follow the system's dark mode setting in the sidebar.»"),
    )
    narrowed = filtered(made, filters)
    assert (titles(narrowed.requests), narrowed.filtered_out) == (expected, 3 - len(expected))
    assert wording.headline(narrowed) == f"{len(expected)} of 3 requests in 3 threads"


@pytest.mark.parametrize("missing", [["role"], ["info_type"], ["role", "info_type"]])
def test_a_model_without_a_sentence_head_still_gives_a_digest_and_a_brief(analyzer, demo, missing):
    def judge(threads):
        for analysis in analyzer.analyze(threads):
            sentences = (
                replace(s, **dict.fromkeys(missing), scores={k: v for k, v in s.scores.items() if k not in missing})
                for s in analysis.sentences
            )
            yield replace(analysis, sentences=tuple(sentences))

    analyses = list(judge(read(demo)))
    console = Console(file=io.StringIO(), width=200)
    print_digest(make_digest(analyses), console, details=True)
    assert "#41 Editing on the train" in console.file.getvalue()
    assert "Ask         It would be great if notes" in console.file.getvalue()
    for analysis in analyses:
        print_thread(Entry.of(analysis), console)
    assert "Thanks for the lovely app!" in console.file.getvalue()

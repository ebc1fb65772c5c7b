"""The page's overview, addresses and printing, on a digest whose grouping is written out by hand."""

import io
import json
import re
import shlex
import subprocess
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from tests.hostile import TEXTS
from tests.made_up import thread
from tests.reports.looking import PHONE, WORST_CONTRAST, titles
from threadsift import Kind, api, sift
from threadsift.core.marks import Mark, Marks, Target, Verb
from threadsift.digest import Filters, Likely, Team, Theme, Topic, demand_of, filtered, make_digest
from threadsift.digest.changes import Changes, Gain
from threadsift.digest.trends import trends_of
from threadsift.reports import wording

NEWEST = date(2025, 11, 16)
AREAS = {
    ("Sharing", "Working together"): ["Live cursors", "Comments on a draft"],
    ("Sharing", None): ["Guest accounts"],
    ("Editor", None): ["Tables", "Word count", "Vim keys"],
}


def ask(title, *comments, days_ago=200, **fields):
    known = {"project": "notes/app", "state": "open", "author": title, "created_at": ago(days_ago)}
    return thread(
        title, f"«ask|Please add {title.lower()}.» «reason|It would save me hours.»", *comments, **known | fields
    )


def ago(days):
    return str(NEWEST - timedelta(days))


def ungrouped(*threads):
    """Each thread is a request of its own, whatever the model makes of its words."""
    digests = [make_digest([own]) for own in threads]
    requests = sorted((r for own in digests for r in own.requests), key=lambda r: r.demand.rank, reverse=True)
    return replace(
        digests[0],
        **{name: sum((getattr(own, name) for own in digests), ()) for name in ["entries", "bugs", "settled_but_open"]},
        requests=tuple(requests),
        trends=None,
    )


@pytest.fixture(scope="module")
def digest():
    voices = [{"body": "«voice|I need this too.»", "author": f"fan {n}", "created_at": ago(n)} for n in range(9)]
    older = [{"body": "«voice|Me too.»", "author": f"old {n}", "created_at": ago(35 + 5 * n)} for n in range(30)]
    plain = ungrouped(
        ask("Live cursors", *voices, id="1", days_ago=20, reactions=50),
        ask("Comments on a draft", id="2", days_ago=10, reactions=5, labels=("needs-design",)),
        ask("Guest accounts", id="3", reactions=3),
        ask(
            "Tables",
            *older,
            "«status|It is on the roadmap.»",
            told="planned",
            id="4",
            reactions=1,
        ),
        ask("Word count", "«status|It is in the View menu.»", id="5", told="exists", reactions=2),
        ask("Vim keys", id="6", state="closed", state_reason="not_planned", reactions=0),
        thread("Sync loses notes", kind=Kind.BUG, id="7", project="notes/app", state="open", reactions=95),
    )
    places = {title: {"theme": theme, "topic": topic} for (theme, topic), own in AREAS.items() for title in own}
    requests = tuple(replace(request, **places[request.title]) for request in plain.requests)

    def area(level, name):
        own = tuple(request for request in requests if getattr(request, level) == name)
        return name, own, len(own), demand_of([request.lead for request in own], Team())

    return replace(
        plain,
        requests=requests,
        themes=(Theme(*area("theme", "Sharing"), 0.65, ()), Theme(*area("theme", "Editor"), 0.35, plain.entries[-1:])),
        topics=(Topic(*area("topic", "Working together"), "Sharing"),),
        likely=(Likely(requests[0], requests[2], 0.6),),
        trends=trends_of(requests, plain.entries, timedelta(30)),
        settled_but_open=tuple(request for request in requests if request.outcome == "exists"),
    )


def test_a_theme_leads_down_to_its_topics_requests_and_sentences(opened, digest):
    page = opened(digest)
    themes = page.locator("#themes")
    expect(themes.locator("button.row .track")).to_have_text(["65%", "35%"])
    themes.get_by_role("button", name="Sharing").click()
    expect(themes.locator(".parts .label b")).to_have_text(["Working together", "Guest accounts"])
    assert titles(page) == ["Live cursors", "Comments on a draft", "Guest accounts"]
    expect(page.get_by_label("Most wanted").locator(".label")).to_have_text(titles(page))
    topic = themes.get_by_role("button", name="Working together")
    expect(topic.get_by_role("img")).to_have_accessible_name("Rising: 11 people asked in the last 30 days")
    topic.click()
    assert titles(page) == ["Live cursors", "Comments on a draft"]
    page.locator(".card").last.get_by_role("button", name="Ask", exact=True).click()
    expect(page.locator(".cited")).to_have_text("Please add comments on a draft.")
    for _ in range(3):
        page.go_back()
    expect(page.locator(".card")).to_have_count(6)
    themes.get_by_role("button", name="Editor").click()
    themes.get_by_role("button", name="1 bug").click()
    assert titles(page) == ["Sync loses notes"]


def test_the_names_of_themes_stay_text_and_survive_the_address(opened, digest):
    names = dict(zip(["Sharing", "Editor"], TEXTS, strict=False))
    requests = tuple(replace(request, theme=names[request.theme]) for request in digest.requests)
    themes = tuple(replace(theme, name=names[theme.name]) for theme in digest.themes)
    page = opened(replace(digest, requests=requests, themes=themes, likely=()), **PHONE)
    page.locator("#themes button").first.tap()
    page.reload()
    expect(page.locator("[aria-expanded=true] .label b")).to_have_text(TEXTS[0])
    expect(page.locator(".card")).to_have_count(3)
    assert page.evaluate("document.documentElement.scrollWidth") == 320


def test_the_short_lists_lead_to_their_threads(opened, digest):
    page = opened(digest)
    page.get_by_label("Bugs that hurt most").get_by_role("button", name="95 votes").click()
    expect(page.locator("#reader-title")).to_have_text("Sync loses notes")
    page.get_by_label("Still open, but delivered or already possible").get_by_role("button").click()
    expect(page.locator("#reader > header")).to_contain_text(re.compile("Word count.*exists"))
    page.get_by_label("Rising in the last 30 days").get_by_role("button", name="Working together").click()
    assert titles(page) == ["Live cursors", "Comments on a draft"]


def test_a_card_shows_its_outcome_and_the_sum_behind_its_rank(opened, digest):
    page = opened(digest)
    expect(page.locator(".card .demand").first).to_have_text("60 10 people + 50 votes")
    page.select_option("#having", "declined")
    assert titles(page) == ["Vim keys"]
    expect(page.locator(".card .badge")).to_have_text(wording.notes(digest.requests[-1]))


def test_the_top_says_what_changed_and_how_far_to_trust_the_digest(opened, digest):
    first, second, *_, last = digest.requests
    since = datetime(2025, 11, 9, tzinfo=UTC)
    marks = Marks("our decisions.jsonl", (Mark(Verb.REQUEST, (Target("1", "notes/app"),)),))
    changes = Changes(since, new=(first,), up=(Gain(second, 2, 0),), declined=(last,))
    known = replace(digest, changes=changes, marks=marks, gaps=("notes/app stopped answering.",), votes_as_of=since)
    page = opened(known)
    expect(page.locator("#news section").first).to_contain_text("Since 2025-11-09: 1 new, 1 up, 1 declined.")
    expect(page.get_by_label("What changed").locator(".label")).to_have_text(["Live cursors", "Tables", "Vim keys"])
    expect(page.locator(".partial")).to_have_text("This digest is partial. notes/app stopped answering.")
    expect(page.locator(".caveats")).to_contain_text(re.compile("Votes are as of 2025-11-09.*from our decisions.jsonl"))
    page.goto(f"{page.url}#theme=Sharing&list=pairs")
    command = shlex.split(page.locator(".command code").first.inner_text())
    assert command[1:] == ["mark", "same", "notes/app#1", "notes/app#2", "--decisions=our decisions.jsonl"]
    for _ in range(2):
        assert page.evaluate(WORST_CONTRAST) >= 4.5
        page.click("#scheme")


def test_likely_pairs_stand_side_by_side_with_commands_that_a_shell_reads_as_written(opened, tmp_path):
    projects = ["-a b'; touch ran #", "$(touch ran) `touch ran` !! *", "fish\\"]
    plain = ungrouped(*(ask(f"Wish {n}", id="1", project=name, reactions=9 - n) for n, name in enumerate(projects)))
    first, second, third = plain.requests
    pairs = Likely(first, second, 0.7), Likely(first, third, 0.4)
    page = opened(replace(plain, likely=pairs), permissions=["clipboard-read", "clipboard-write"])
    page.get_by_role("button", name="2 likely pairs").click()
    left, right = (side.bounding_box() for side in page.locator(".pair").first.locator("section").all())
    assert (left["y"], left["x"] + left["width"] < right["x"]) == (right["y"], True)
    page.get_by_role("button", name="Copy").last.click()
    expect(page.locator(":focus")).to_have_text("Copied")
    script = 'threadsift() { printf "%s\\n" "$@"; }\n' + page.evaluate("navigator.clipboard.readText()")
    words = subprocess.run(["sh", "-c", script], capture_output=True, text=True, cwd=tmp_path).stdout.splitlines()
    assert words == ["mark", "apart", "--", f"{projects[0]}#1", f"{projects[1]}#1"]
    expect(page.locator(".pair").last).to_contain_text("not safe to paste")


def test_printing_gives_every_card_with_its_folds_open_and_names_the_filter(opened):
    states = ["open"] * 34 + ["closed"] * 3
    page = opened(ungrouped(*(ask(f"Wish {n}", "«workaround|I use a pencil.»", state=s) for n, s in enumerate(states))))
    page.select_option("#state", "open")
    page.fill("#query", "wish")
    text = " ".join(" ".join(sheet.extract_text() for sheet in PdfReader(io.BytesIO(page.pdf())).pages).split())
    assert sorted(map(int, re.findall(r"Wish (\d+)", text))) == list(range(34))
    assert text.count("I use a pencil.") == 34
    assert "34 of 37 requests · Search: wish · Open" in text
    expect(page.locator(".card")).to_have_count(25)


def test_a_source_with_no_project_is_named_and_its_reviews_are_not_open(opened, tmp_path):
    tracker, reviews = tmp_path / "issues.jsonl", tmp_path / "store-reviews.csv"
    issue = {"id": "1", "project": "notes/app", "state": "open", "title": "Add tables", "labels": ["enhancement"]}
    tracker.write_text(json.dumps(issue | {"body": "Please add support for tables in the editor."}))
    reviews.write_text("review,rating\nPlease add a dark mode. It would be great to have one.,4\n")
    page = opened(sift(tracker, reviews, jobs=1))
    expect(page.locator("h1")).to_contain_text(re.compile("notes/app and store-reviews"))
    page.select_option("#source", index=2)
    expect(page.locator(".card h3")).to_contain_text(["dark mode"])
    expect(page.locator(".card .source")).to_contain_text(["store-reviews"])
    page.get_by_role("button", name="1 open request").click()
    assert titles(page) == ["Add tables"]
    page.select_option("#state", "none")
    expect(page.locator(".card h3")).to_contain_text(["dark mode"])


def test_a_command_for_a_review_works_where_no_digest_was_made(opened, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    threads = [ask("Tables"), ask("Dark mode", project=None, source="store reviews.csv")]
    plain = ungrouped(*threads)
    page = opened(replace(plain, likely=(Likely(*plain.requests, 0.5),)))
    page.get_by_role("button", name="1 likely pair").click()
    made = api.mark(*shlex.split(page.locator(".command code").first.inner_text())[2:])
    assert make_digest(threads, marks=Marks(marks=(made,))).unmatched == ()


def test_a_quote_can_be_shared_by_its_address_and_stands_out(opened, digest):
    page = opened(digest)
    page.locator(".card", has_text="Tables").get_by_role("button", name="Status").click()
    assert page.url.endswith("#thread=4&at=31-0-1")
    other = opened(digest, **PHONE)
    other.goto(page.url)
    other.reload()
    cited = other.locator(".cited")
    expect(cited).to_have_text("It is on the roadmap.")
    expect(cited).to_be_in_viewport()
    coloured = "nodes => nodes.filter((node) => getComputedStyle(node).backgroundColor != 'rgba(0, 0, 0, 0)').length"
    assert other.locator(".said").evaluate_all(coloured) == cited.evaluate_all(coloured) == 1
    other.get_by_role("button", name="Close", exact=True).tap()
    expect(other).to_have_url(re.compile(r"digest\.html#?$"))


def test_back_on_a_phone_closes_the_thread_and_stays_on_the_page(opened, digest):
    page = opened(digest, **PHONE)
    for leave in page.go_back, page.get_by_role("button", name="Close", exact=True).tap:
        page.locator(".card").get_by_role("button", name="Vim keys").tap()
        place = page.evaluate("scrollY")
        expect(page.locator("#reader:modal")).to_be_visible()
        leave()
        expect(page).to_have_url(re.compile(r"digest\.html$"))
        expect(page.locator("#reader")).to_be_hidden()
        assert page.evaluate("scrollY") == place > 0
    page.go_forward()
    expect(page.locator("#reader:modal h2")).to_have_text("Vim keys")


def test_a_long_project_name_leaves_the_number_in_sight(opened):
    page = opened(ungrouped(ask("Tables", id="12345", project="very-long/" + "name" * 30), ask("Tabs")), **PHONE)
    number = page.locator(".card .number", has_text="#12345")
    number.scroll_into_view_if_needed()
    expect(number).to_be_in_viewport(ratio=0.99)
    assert number.evaluate("node => node.scrollWidth <= node.clientWidth")


@pytest.mark.parametrize(("query", "reason"), [("needs-design", "Label"), ('"old 29"', "Author")])
def test_a_match_outside_the_text_shows_its_reason(opened, digest, query, reason):
    page = opened(digest)
    page.fill("#query", query)
    expect(page.locator(".card .rows .name").last).to_have_text(reason)
    expect(page.locator(".card mark")).to_have_text([query.strip('"')])


def test_the_choice_of_dark_outlives_a_reload(opened, digest):
    page = opened(digest, color_scheme="light")
    page.get_by_role("button", name="Dark", exact=True).click()
    page.reload()
    expect(page.locator("body")).to_have_css("background-color", "rgb(18, 20, 23)")


def test_the_figures_count_what_top_hides_and_say_how_many_are_shown(opened, digest):
    page = opened(filtered(digest, Filters(top=2)))
    page.get_by_role("button", name="5 open requests (2 shown)").click()
    assert titles(page) == ["Live cursors", "Tables"]


def test_scripts_without_spaces_are_searched_by_word_and_set_in_their_language(opened):
    page = opened(
        ungrouped(
            thread("希望可以导出我的笔记", "«ask|请支持ＰＤＦ。»«reason|很不方便。»", language="zh"),
            thread("ウィジェットが欲しい", "«ask|ホーム画面に追加してください。»", language="ja"),
        )
    )
    for query, marked, language in [("导出笔记", "导出", "zh"), ("画面を追加", "画面", "ja"), ("pdf", "ＰＤＦ", "zh")]:
        page.fill("#query", query)
        expect(page.locator(".card")).to_have_count(1)
        expect(page.locator(f".card mark:lang({language})").first).to_have_text(marked)
    expect(page.locator(".post p:lang(zh)")).to_have_text("请支持ＰＤＦ。很不方便。")


@pytest.mark.parametrize("width", [320, 390, 430])
def test_on_a_phone_no_figures_word_is_cut_in_two(opened, width):
    example = Path(__file__).parents[2] / "examples" / "made-up-issues.jsonl"
    page = opened(sift(example), **PHONE | {"viewport": {"width": width, "height": 640}})
    lines_of_the_word = """(button) => {
        const text = [...button.childNodes].findLast((node) => node.textContent.includes("workaround"));
        const range = new Range(), node = text.firstChild ?? text, start = node.data.indexOf("workaround");
        range.setStart(node, start);
        range.setEnd(node, start + "workaround".length);
        return range.getClientRects().length;
    }"""
    assert page.locator("#glance button", has_text="workaround").evaluate(lines_of_the_word) == 1

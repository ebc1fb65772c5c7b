"""The HTML page, in one Chromium that all these tests share."""

import random
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from tests.hostile import TEXTS, hostile_digest
from tests.made_up import thread
from tests.reports.looking import PHONE, WORST_CONTRAST, titles
from threadsift import Kind, read, sift
from threadsift.digest import Filters, filtered, make_digest
from threadsift.reports.page import packing
from threadsift.reports.page.posts import pieces
from threadsift.reports.untrusted import inert


@pytest.fixture(scope="module")
def digest(analyzer, demo):
    return make_digest(analyzer.analyze(read(demo)))


def test_the_overview_leads_into_the_lists(opened, digest):
    page = opened(digest)
    assert titles(page) == [request.title for request in digest.requests]
    page.get_by_role("button", name="May 2025: 2 requests").click()
    assert titles(page) == ["Import notes from Evernote", "Import notes from Notion"]
    page.get_by_role("button", name="1 open with a workaround").click()
    expect(page.locator(".card")).to_contain_text(["I draft in a text file"])


def test_a_thread_that_was_not_judged_can_be_found_and_read(opened):
    unjudged = thread("Tulostus", "Esikatselu on tyhjä.", kind=None, abstained="unknown language")
    page = opened(make_digest([thread("It hangs", kind=Kind.BUG), unjudged]))
    page.get_by_role("button", name="Not judged 1").click()
    expect(page.locator(".card")).to_contain_text(["Not judged: unknown language"])
    expect(page.locator("#reader")).to_contain_text("Esikatselu on tyhjä.")


def test_search_ignores_case_and_accents_and_reaches_into_comments(opened, digest):
    page = opened(digest)
    page.locator("#query").press_sequentially("IMPÓRT not")
    assert titles(page) == ["Import notes from Evernote", "Import notes from Notion"]
    page.fill("#query", "indexeddb")
    expect(page.locator(".card mark")).to_have_text(["IndexedDB"])
    for query, found in [("#47", 1), ('"from notion"', 1), ("mport", 0), ("(.*", 0), ("screenshot", 0)]:
        page.fill("#query", query)
        assert len(titles(page)) == found, query
    page.get_by_role("button", name="All threads: 1").click()
    assert titles(page) == ["Crash when pasting an image"]


def test_filters_and_order_survive_a_reload(opened, digest):
    page = opened(digest)
    page.select_option("#state", "open")
    page.select_option("#order", "latest")
    page.reload()
    latest = sorted((own for own in digest.requests if not own.is_closed), key=lambda own: own.demand.latest.date())
    expect(page.locator(".card h3")).to_have_text([request.title for request in reversed(latest)])
    page.goto(f"{page.url}&list=nothing&period=99&having=constructor&state=closed")
    expect(page.locator(".card h3")).to_have_text(["Any plans for a dark theme?"])


def test_a_quote_leads_to_its_sentence_and_the_legend_toggles_types(opened, digest):
    page = opened(digest)
    page.get_by_role("button", name="Status", exact=True).first.click()
    expect(page.locator(".cited")).to_have_text(["Offline editing is planned for version 2.6."])
    expect(page.locator(".cited")).to_be_in_viewport()
    page.get_by_label("Hide the rest").check()
    workaround = page.locator("#reader [data-tag=Workaround]")
    assert workaround.evaluate("node => getComputedStyle(node, '::before').content") == '"Workaround"'
    page.locator(".legend").get_by_role("button", name="Workaround").click()
    expect(workaround).to_be_hidden()


def test_the_keyboard_is_enough(opened, digest):
    page = opened(digest)
    page.keyboard.type("/import\nj\n")
    expect(page.locator(":focus")).to_have_id("reader-title")
    expect(page.locator(":focus")).to_have_text("Import notes from Notion")
    page.keyboard.press("Escape")
    page.keyboard.press("k")
    expect(page.locator(".card :focus")).to_have_text("Import notes from Evernote")
    page.locator(".plot [tabindex='0']").press("ArrowLeft")
    page.keyboard.press("Enter")
    expect(page.locator("[aria-pressed=true]:focus")).to_have_accessible_name("May 2025: 2 requests")


def test_text_is_legible_in_light_and_dark(opened, digest):
    page = opened(digest, color_scheme="dark")
    page.fill("#query", "offline")
    grounds = []
    for _ in range(2):
        grounds.append(page.evaluate("getComputedStyle(document.body).backgroundColor"))
        assert page.evaluate(WORST_CONTRAST) >= 4.5
        page.click("#scheme")
    assert grounds == ["rgb(18, 20, 23)", "rgb(246, 246, 243)"]


def test_on_a_phone_the_thread_opens_over_the_list(opened, digest):
    page = opened(digest, **PHONE)
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    expect(page.locator("#reader")).to_be_hidden()
    page.locator(".card").get_by_role("button", name="Export a whole notebook").tap()
    expect(page.locator("#reader:modal h3").first).to_contain_text("Is your feature request related to a problem?")
    page.get_by_role("button", name="Close", exact=True).tap()
    expect(page.locator(":focus")).to_have_text("Export a whole notebook")


def test_a_reporters_text_stays_text(opened, analyzer):
    page = opened(hostile_digest(analyzer), **PHONE)
    assert set(titles(page)) == set(map(inert, TEXTS))
    for card in page.locator(".card").all():
        card.locator("summary").click()
        card.locator("h3 button").click()
        assert page.locator("img, body script").count() == 3  # ours: the data, the texts and the program
        assert page.evaluate("[...document.links].every((link) => link.href.startsWith('https://example.com/'))")
        assert page.evaluate("[document.documentElement, reader].every((node) => node.scrollWidth <= 320)")
        page.keyboard.press("Escape")
    assert page.title() == "What people ask for in 4 sources"


def test_without_scripts_the_top_requests_still_show(opened, analyzer):
    page = opened(hostile_digest(analyzer), java_script_enabled=False)
    assert set(titles(page)) == set(map(inert, TEXTS))
    expect(page.locator("#loading")).to_be_hidden()


def test_a_long_list_comes_in_batches_and_odd_dates_are_charted(opened, analyzer):
    dates = ["0001-01-01", "9999-12-31", None, "last week"] * 10
    page = opened(make_digest([thread("It hangs", kind=Kind.BUG, created_at=day) for day in dates]))
    expect(page.locator("#timeline")).to_contain_text("20 undated")
    assert len(titles(page)) == 25
    page.click("#more")
    assert len(titles(page)) == 40


def test_a_filtered_page_holds_no_other_threads_text(opened, digest):
    page = opened(filtered(digest, Filters(about="offline")))
    page.locator("#tabs").get_by_text("All threads").click()
    page.fill("#query", "screenshot")
    assert titles(page) == []
    page.fill("#query", "crash")
    expect(page.locator("#reader")).to_contain_text("Its text is not in the page.")


def test_the_longest_threads_are_cut_to_keep_the_page_within_its_size(opened, digest, analyzer, monkeypatch):
    noise = random.Random(0)
    comments = [f"«investigation|The hash is {noise.randbytes(300).hex()}.»" for _ in range(400)]
    long = make_digest([thread("It hangs", "", *comments, kind=Kind.BUG)])
    both = replace(digest, entries=digest.entries + long.entries)
    monkeypatch.setattr(packing, "LARGEST_PAGE", 450_000)
    assert 25_000 < len("".join(packing.packed(both)[:2])) <= 50_000
    page = opened(both)
    expect(page.locator(".caveats")).to_contain_text("the text of 1 long thread is cut")
    page.goto(f"{page.url}#list=threads&query=hangs")
    expect(page.locator("#reader")).to_contain_text("The rest of this thread is not in the page.")


def test_a_post_keeps_its_headings_lists_and_code(analyzer):
    body = "<!--x-->\n## Need\n**«intent|Add tabs.»** «benefit|Fast.»\n- «example|So:»\n```sh\n# run\nx\n```\n**Why**"
    (entry,) = make_digest([thread("Tabs", body)]).entries
    assert list(pieces(entry, 0)) == [
        ("heading", "Need", None),
        ("p", "Add tabs.", "ask"),
        ("on", "Fast.", "reason"),
        ("li", "So:", "example"),
        ("verbatim", "# run\nx", None),
        ("heading", "Why", None),
    ]


def test_the_page_works_inside_a_notebook(browser, demo):
    errors = []
    with browser.new_page(viewport={"width": 900, "height": 800}) as notebook:
        notebook.on("pageerror", lambda error: errors.append(error))
        notebook.set_content(sift(demo)._repr_html_())
        page = notebook.frames[1]
        page.locator("input[type=search]").first.fill("dark")
        page.wait_for_url("**#query=dark", timeout=5000)
        page.locator(".card h3 button").click()
        expect(page.locator("#reader:modal h2")).to_contain_text("dark theme")
        page.get_by_role("button", name="Close", exact=True).click()
        page.wait_for_url("**#query=dark", timeout=5000)
        page.click("#scheme")
    assert not errors

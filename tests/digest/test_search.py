"""`search`, `--about` and `--similar`, which share an index."""

import json

import pytest

import threadsift
from tests.made_up import thread
from threadsift import Kind, Thread
from threadsift.digest import Entry, Filters, filtered, make_digest, similar_threads, with_templates_marked
from threadsift.digest.similarity.shortlist import Shortlist
from threadsift.digest.similarity.words import words_of

LOG = "```\nIndexError: cursor_block out of range in paste_image\n```"


@pytest.fixture(scope="module")
def digest():
    pdf = "«trivia|Hello all.» «intent|Let me save a note as a PDF file.» «trivia|Thanks a lot.»"
    threads = [
        thread("Export to PDF", pdf, id="1", state="closed", told="delivered"),
        thread("The program freezes at launch", id="2", kind=Kind.BUG, state="open"),
        thread("It crashes", LOG, id="3", kind=Kind.BUG),
        thread("Tabs", "", "«buried|Please also add a word counter.»", id="4"),
        thread("希望可以导出笔记到日历里面", id="5"),
        thread("Work offline", "«intent|Let me edit with no connection.»", id="6"),
    ]
    return make_digest(threads, jobs=1)


def similar(*threads, **options):
    entries = with_templates_marked([Entry.of(thread(one) if isinstance(one, str) else one) for one in threads])
    found = similar_threads(entries, 5, 1, **options)
    return [[(entries.index(match.entry), match.score) for match in matches] for matches in found]


def test_a_hit_has_its_verdict_state_outcome_and_matching_sentence(digest):
    hit = digest.search("PDF export")[0]
    assert (hit.id, hit.verdict, hit.state, hit.outcome) == ("1", "same", "closed", "delivered")
    assert hit.quote == "Let me save a note as a PDF file."


@pytest.mark.parametrize(
    ("text", "found"),
    [("App hangs on startup", "2"), ("cursor_block", "3"), ("count the words", "4"), ("导出笔记", "5")],
)
def test_meaning_an_error_line_a_buried_ask_and_unspaced_words_are_found(digest, text, found):
    assert digest.search(text, top=1)[0].id == found


@pytest.mark.parametrize("text", ["banana bread recipe", "?!", "\ud83d"])
def test_nothing_is_near_an_unrelated_text(digest, text):
    assert digest.search(text) == []


def test_a_search_needs_a_text_and_no_threads(digest):
    assert make_digest([]).search("tabs") == []
    with pytest.raises(ValueError, match="Give some text"):
        digest.search(" ")


def test_a_file_that_names_no_project_is_searched(tmp_path):
    source = tmp_path / "ideas.jsonl"
    source.write_text(json.dumps({"id": "1", "title": "Add a dark mode", "body": "White hurts my eyes."}))
    assert [hit.id for hit in threadsift.search("night theme", source, jobs=1)] == ["1"]


@pytest.mark.parametrize(("subject", "title"), [("use it without internet", "Work offline"), ("pdfs", "Export to PDF")])
def test_about_goes_by_meaning_and_by_words(digest, subject, title):
    assert [request.title for request in filtered(digest, Filters(about=subject), 1).listed] == [title]


def test_similar_threads_are_of_one_project_or_of_none():
    given = [thread("It crashes", LOG, project=name) for name in ["a", "b", None]]
    assert [[place for place, _ in found] for found in similar(*given)] == [[2], [2], [0, 1]]
    assert all(len(found) == 2 for found in similar(*given, one_product=True))


def test_template_text_counts_for_nothing():
    template = "«explanation|Kindly describe the imaginary gadget which you desire in ample detail.»"
    names = ["Tabs", "Sync", "Fonts"]
    found = similar(*(thread(name, f"## Idea\n{template} «intent|{name}!»") for name in names))
    assert found == similar(*(thread(name, f"«intent|{name}!»") for name in names))


@pytest.mark.parametrize(
    "whereabouts",
    [
        [{"id": name} for name in ["NOTES-700", "NOTES-80", "NOTES-10", "NOTES-9"]],
        [{"id": name, "created_at": f"2025-0{4 - n}-01"} for n, name in enumerate(["2", "3", "4", "1"])],
    ],
)
def test_of_two_equal_threads_the_one_filed_nearer_is_first_and_a_copy_scores_one(whereabouts):
    names = ["Sync is slow", "Print labels", "Sync is slow", "Sync stalls on big files"]
    found = similar(*(thread(name, **where) for name, where in zip(names, whereabouts, strict=True)))
    assert [place for place, _ in found[3][:2]] == [2, 0]
    assert found[0][0] == (2, 1)


def test_a_lone_or_empty_thread_has_no_neighbours():
    assert similar("Tabs") == [[]]
    assert similar("", "Tabs") == [[], []]


def test_a_shortlist_forgets_the_threads_that_are_gone():
    threads = {title: Thread(id=title, title=title) for title in ["Dark mode", "Dark theme", "Print labels"]}
    shortlist = Shortlist(1)
    shortlist.update(threads)
    query = threads.pop("Dark mode")
    shortlist.update(threads)
    assert shortlist.nearest(query, 5) == ["Dark theme", "Print labels"]


def test_words_keep_versions_and_names_whole_and_pair_the_characters_of_unspaced_scripts():
    assert words_of("C++ 2.4.1 don't https://example.com/a") == ["C++", "2.4.1", "don't"]
    assert words_of("支持PDF导出功能 ダークモード") == ["支持", "PDF", "导出", "出功", "功能", "ダークモード"]

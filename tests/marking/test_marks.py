import io
import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest

import threadsift
from tests.in_process import call_in_process
from tests.made_up import thread
from threadsift import Kind, Post, ThreadsiftError, mark
from threadsift.core.marks import DECISIONS_FILE, Pairs, Verb
from threadsift.digest import address_of
from threadsift.marking.file import read_marks
from threadsift.reports import wording
from threadsift.training.data.labelling import Labelling
from threadsift.training.data.marked import with_marks

FILE = Path(DECISIONS_FILE)
ASIDE = {"body": "«social|Thanks.» «buried|Please also add a word count.»", "author": "bo"}


def threads(project="a/b"):
    titles = ["Dark mode", "Export to PDF", "Sort by date", "Dark mode"]
    requests = [thread(title, id=str(n), project=project, author=f"u{n}") for n, title in enumerate(titles, 1)]
    return [*requests, thread("Crash on start", "", "«social|Same.»", ASIDE, id="5", project=project, kind=Kind.BUG)]


@pytest.fixture
def sift(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def sift(given=None, name="threads.jsonl", **options):
        Path(name).write_text("".join(json.dumps(each.to_dict()) + "\n" for each in given or threads()))
        return threadsift.sift(name, **options)

    return sift


def groups(digest):
    return sorted(sorted(member.entry.thread.id for member in request.members) for request in digest.requests)


def test_same_and_apart_stick_and_a_later_one_replaces_an_earlier(sift):
    assert groups(sift()) == [["1", "4"], ["2"], ["3"]]
    mark("apart", "1", "#4")
    mark("same", "2", "a/b#3")
    digest = sift()
    assert groups(digest) == [["1"], ["2", "3"], ["4"]]
    assert f"Read 2 decisions from {FILE}." in wording.limits(digest)
    mark("apart", "3", "2")
    mark("same", "4", "1")
    assert groups(sift()) == [["1", "4"], ["2"], ["3"]]


def test_the_later_mark_stands_by_way_of_a_third_too():
    pairs = Pairs([(Verb.APART, 1, 3), (Verb.SAME, 1, 2), (Verb.SAME, 2, 3), (Verb.APART, 3, 4)])
    assert (pairs.standing, pairs.verdict([1], [3]), pairs.verdict([1], [4])) == ([1, 2, 3], Verb.SAME, Verb.APART)


def test_request_and_not_request_overrule_the_model(sift):
    sift()
    mark("request", "5")
    mark("not-request", "2")
    digest = sift()
    assert groups(digest) == [["1", "4"], ["3"], ["5"]]
    assert digest.kinds[Kind.FEATURE] == 4


def test_a_mark_outlives_a_model_that_sees_no_request_there(sift):
    sift()
    mark("same", "2", "3")
    later = [replace(each, kind=Kind.QUESTION) if each.id in "23" else each for each in threads()]
    assert ["2", "3"] in groups(sift(later))


def test_an_ask_in_a_comment_keeps_its_address_when_comments_move_or_the_model_misses_it(sift):
    (aside,) = sift().buried
    mark("same", address_of(aside.lead), "3")
    missed = ASIDE | {"body": "«social|Please also add a word count.»"}
    later = [*threads()[:4], thread("Crash on start", "", missed, id="5", project="a/b", kind=Kind.BUG)]
    assert ["3", "5"] in groups(sift(later))
    mark("not-request", address_of(aside.lead))
    assert (groups(digest := sift()), digest.buried) == ([["1", "4"], ["2"], ["3"]], ())


def test_a_mark_is_bound_to_its_project_and_one_that_matches_nothing_is_reported(sift):
    sift()
    mark("not-request", "2")
    other = sift(threads("c/d"))
    assert ["2"] in groups(other)
    assert "1 decision matched nothing in these threads (line 1, not-request a/b#2)." in wording.limits(other)
    assert other.to_dict()["decisions"]["unmatched"] == [{"line": 1, "mark": "not-request a/b#2"}]


def test_a_thread_of_no_project_is_found_in_a_new_export_and_not_in_another_products(sift):
    sift(threads(None), "march.jsonl")
    mark("not-request", "2")
    assert ["2"] not in groups(sift(threads(None), "april.jsonl"))
    assert ["2"] in groups(sift([replace(each, title=f"{each.title} too") for each in threads(None)], "other.jsonl"))


def test_a_bare_id_is_refused_where_it_is_ambiguous(sift):
    with pytest.raises(ThreadsiftError, match="Which project's 1"):
        mark("request", "1")
    sift(threads() + threads("c/d"))
    with pytest.raises(ThreadsiftError, match="Write a/b#1 or c/d#1"):
        mark("request", "1")
    with pytest.raises(ThreadsiftError, match="Which project's 1"):
        mark("request", "1", decisions="elsewhere.jsonl")
    assert not FILE.exists()


@pytest.mark.parametrize("words", ["same 1", "same 1 #1", "merge 1 2", "rename Nothing New", "theme 1 \x1b[2J"])
def test_a_malformed_mark_is_refused(sift, words):
    sift()
    with pytest.raises(ThreadsiftError):
        mark(*words.split())
    assert not FILE.exists()


def test_a_spoiled_line_costs_only_itself_and_writers_do_not_mix(sift):
    sift()
    FILE.write_text('{"mark": "sa')
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: mark("not-request", "2"), range(20)))
    digest = sift()
    assert (len(digest.marks.marks), digest.marks.unreadable) == (20, (1,))
    assert any("from line 1" in note for note in wording.limits(digest))


def test_no_other_file_is_appended_to_and_a_folder_does_not_read_its_decisions(sift):
    sift()
    before = Path("threads.jsonl").read_bytes()
    with pytest.raises(ThreadsiftError, match="not a file of decisions"):
        mark("request", "a/b#1", decisions="threads.jsonl")
    assert Path("threads.jsonl").read_bytes() == before
    mark("request", "1")
    assert len(threadsift.sift(".").entries) == 5


def test_training_takes_marks_as_kinds(sift):
    sift()
    for words in "request 5", "not-request 1", "not-request 2":
        mark(*words.split())
    given = threads()
    given[0] = replace(given[0], labels=("question",))
    given[1] = replace(given[1], scores={"feature": 0.6, "bug": 0.3, "other": 0.1})
    taught = list(with_marks(given, Labelling(marks=read_marks(FILE))))
    assert [each.kind for each in taught if not hasattr(each, "scores")] == ["question", "bug", "feature"]


def test_review_records_each_key(sift, monkeypatch, capsys):
    sift([thread("Tabs", id="0", project="a/b", score=0.3), thread("Fonts", id="1", project="c/d", score=0.31)])
    monkeypatch.setattr("sys.stdin", io.StringIO("n\n?y"))
    shown = call_in_process(monkeypatch, capsys, "review", "threads.jsonl").stdout
    assert [str(each) for each in read_marks(FILE).marks] == ["not-request a/b#0", "request c/d#1"]
    assert "Nothing is left to review." in shown
    assert "Is this" not in call_in_process(monkeypatch, capsys, "review", "threads.jsonl").stdout


def test_review_offers_the_likeliest_pair_and_keeps_the_answer_on_quitting(sift, monkeypatch, capsys):
    titles = ["Export to PDF", "Export a notebook to PDF files", "Print a note to PDF", "Export to Word"]
    pair = sift([thread(title, id=str(n), project="a/b") for n, title in enumerate(titles)]).likely[0]
    monkeypatch.setattr("sys.stdin", io.StringIO("yq"))
    assert pair.second.title in call_in_process(monkeypatch, capsys, "review", "threads.jsonl").stdout
    (recorded,) = read_marks(FILE).marks
    assert str(recorded) == f"same a/b#{address_of(pair.first.lead)} a/b#{address_of(pair.second.lead)}"


def test_an_edited_analysis_keeps_its_corrections_beside_a_newer_copy(sift, analyzer):
    old = threadsift.Thread(id="7", project="a/b", title="Crash on start", body="It crashes.", updated_at="2024-01-01")
    (analysis,) = analyzer.analyze([old])
    sentences = (analysis.sentences[0], replace(analysis.sentences[1], role="intent"))
    sift([replace(analysis, kind=Kind.FEATURE, sentences=sentences)], "edited.jsonl")
    sift([replace(old, updated_at="2024-02-01", comments=(Post(body="Same here."),))])
    (request,) = threadsift.sift("edited.jsonl", "threads.jsonl").requests
    assert (request.lead.lines()[0].role, len(request.lead.entry.thread.comments)) == ("intent", 1)


def test_the_command_says_what_it_recorded_and_warns_of_an_unknown_id(sift, monkeypatch, capsys):
    sift(decisions="mine.jsonl")
    done = call_in_process(monkeypatch, capsys, "mark", "same", "1", "77", "--decisions", "mine.jsonl")
    assert (done.returncode, done.stdout) == (0, "Recorded in mine.jsonl: same a/b#1 a/b#77\n")
    assert "no thread a/b#77" in done.stderr


def test_a_theme_is_given_and_renamed_and_keeps_its_name_when_its_own_would_change(sift, analyzer):
    example = list(analyzer.analyze(threadsift.read(Path(__file__).parents[2] / "examples" / "made-up-issues.jsonl")))
    first, second, *_ = sift(example).themes
    moved = address_of(second.requests[0].lead)
    mark("theme", moved, first.name.upper())
    mark("rename", first.name, "Draft")
    sift(example)
    mark("rename", "draft", "Next release")

    def themes():
        digest = sift(example)
        assert not digest.unmatched
        return {address_of(request.lead): request.theme for request in digest.listed}

    found = themes()
    assert found[moved] == found[address_of(first.requests[0].lead)] == "Next release"
    FILE.write_text(FILE.read_text().replace(json.dumps(first.name, ensure_ascii=False), '"Of an older model"'))
    assert themes()[address_of(first.requests[0].lead)] == "Next release"


def test_clearing_the_store_forgets_the_last_digest(sift, monkeypatch, capsys):
    sift()
    call_in_process(monkeypatch, capsys, "store", "--clear")
    with pytest.raises(ThreadsiftError, match="Run a digest here first"):
        mark("request", "1")

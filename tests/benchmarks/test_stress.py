"""Nothing here is timed. The texts are long enough that a quadratic parser would take minutes or hours."""

import json

import openpyxl
import pytest

from benchmarks import stress_cases as cases
from benchmarks.fuzz_targets import TARGETS
from threadsift import Markup, Thread, ThreadsiftError, read
from threadsift.core.limits import LONGEST_SPAN
from threadsift.model import analyzer as analyzing
from threadsift.model import inputs
from threadsift.sources import Tally
from threadsift.sources.formats import json_threads
from threadsift.sources.formats.tables.rows import Row
from threadsift.sources.parsing.html_text import to_markdown
from threadsift.sources.parsing.html_tokens import tokens
from threadsift.text import split_post, split_title

ORDINARY = [cases.BEFORE["title"], cases.AFTER["title"]]


@pytest.fixture
def file_of(tmp_path):
    def write(content):
        (path := tmp_path / "export").write_text(content, encoding="utf-8")
        return path

    return write


def sentences(source):
    return [segment.text for segment in split_post(source, Markup.MARKDOWN) if not segment.is_heading]


@pytest.mark.parametrize("name", ["stops", "wide stops", "at signs in a heading", "open brackets", "backticks"])
def test_prose_after_a_hard_text_is_read(name):
    text = cases.TEXTS[name].times(60_000 if "heading" in name else 500_000)
    assert sentences(f"{text}\n\nPlease add a retry option.")[-1] == "Please add a retry option."
    assert list(split_title(text))[-1].end == len(text)


def test_addresses_in_code_are_shortened():
    segments = split_post(cases.TEXTS["addresses in code"].times(9000), Markup.MARKDOWN)
    assert list(map(inputs.encoder_text, segments)) == ["I want ` url`", "to work."]


def test_inline_code_past_the_limit_is_left_out():
    code = "x" * (LONGEST_SPAN - 2)
    assert sentences(f"I want `{code}` to work.") == [f"I want {code}", "to work."]
    assert "x" not in "".join(sentences(f"I want `{code}x` to work."))


def test_a_heading_past_the_limit_is_text():
    assert set(sentences("## " + "Could we please have it? " * 3000)) == {"Could we please have it?"}


def test_a_huge_post_is_masked_like_a_small_one():
    post = "I **really** want\x00 `it`\u200b to \ud83d work.\n\n> Quoted.\n\n"
    assert sentences(post * 2000) == sentences(post) * 2000 == ["I really want it to work."] * 2000


FILES = {case.name: case for case in cases.repetitions(20_000)}


@pytest.mark.parametrize(
    "name",
    [
        *(f"HTML: {name}" for name in ("open values", "open comments", "huge number")),
        *(f"page: {name}" for name in ("open comments", "huge number", "parent links")),
        *(f"mail: {name}" for name in cases.MAILS if name != "header lines"),
        *(name for name in FILES if name.startswith(("table", "JSON"))),
    ],
)
def test_a_hard_record_costs_no_thread(name, file_of):
    first, _, last = read(file_of(FILES[name].content()))
    assert [(t.title, t.body) for t in (first, last)] == [(t["title"], t["body"]) for t in (cases.BEFORE, cases.AFTER)]


def test_deep_quotes_do_not_multiply_the_text():
    assert to_markdown("<blockquote>" * 100 + "Deep.") == "> " * 20 + "Deep."


@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        ("a < b <c", "a < b \\<c"),
        ("a<!-- <b>x</b> -->b <!-- never closed", "ab \\<!-- never closed"),
        ("<script>if (a<b) '<p>'</script >Text", "Text"),
        ("<A title='1 > 0' HREF=https://example.com/?a=1&amp;b=/>x</A>", "[x](https://example.com/?a=1&b=/)"),
        ("<b/>Plain", "Plain"),
        ('<a href="http://a.b/?c&region=1&copy=2&amp;d&lt;" href="x">e</a>', "[e](http://a.b/?c&region=1&copy=2&d<)"),
        ("a<!-- x -- > y -->b<!-- z --!>c<!-- -->", "abc"),
        ('<style>p {}</style type="text/css">Text', "Text"),
        ("<html><head><title>Mail</title><meta charset=utf-8><body>Text", "Text"),
        ('<b>Bold</b title=">">', "**Bold**"),
    ],
)
def test_html_is_cut_alike_in_any_chunks(html, markdown):
    assert to_markdown(html) == markdown
    assert list(tokens(html)) == list(tokens([html]))


def test_a_chunk_may_end_in_a_quoted_value():
    assert [token.kind for token in tokens(["""<a b="'"' c='>""", "'>"])] == ["start"]


@pytest.mark.parametrize("shift", range(0, 20, 3))
def test_xml_may_name_the_halves_of_a_character(shift, file_of):
    xml = cases.as_xml("HERE")
    padding = "x" * (65_536 - xml.index("HERE") - shift)  # across the end of a chunk
    threads = list(read(file_of(xml.replace("HERE", padding + "&#55357;&#xDE00; &#55357;"))))
    assert threads[1].body == padding + "😀 \ufffd"


@pytest.mark.parametrize(
    "content",
    [
        "title,body\nOffline editing,Please add it.\nB,one cell,too many\n",
        'title,body\nOffline editing,Please add it.\nB,"never closed\n',
        'title,body,created\nOffline editing,Please add it.,03/04/2024\nB,"never closed\n',
        cases.as_mbox("Subject: Cut short").partition("Cut short")[0],
    ],
)
def test_threads_before_the_damage_come_out(content, file_of):
    threads = read(file_of(content))
    assert next(threads).title == "Offline editing"
    with pytest.raises(ThreadsiftError, match="line"):
        next(threads)


@pytest.mark.parametrize(
    ("record", "reactions"),
    [
        ({"subject": "T", "votes": 3, "comments": 1, "journals": [{"notes": "C"}]}, 3),
        ({"subject": "T", "votes": "1" + ",000" * 2000}, None),
        ({"title": "T", "upvoteCount": 3, "reactions": "2"}, 3),
        ({"iid": 1, "title": "T", "upvotes": 10**400}, None),
    ],
)
def test_odd_counts(record, reactions, jsonl):
    (thread,) = read(jsonl(record))
    assert (thread.title, thread.reactions) == ("T", reactions)


@pytest.mark.parametrize("odd", ["[" * 100_000 + '"]\\""' + "]" * 100_000, "7" * 100_000], ids=["deep", "number"])
@pytest.mark.parametrize("frame", ["{}\n{}\n{}\n", "[{},\n{},\n{}]", '{{"issues": [{},\n{},\n{}]}}'])
@pytest.mark.parametrize("padding", [0, 200_000])
def test_json_past_a_limit_is_refused_after_what_came_before(odd, frame, padding, file_of):
    record = f'{{"title": "Odd", "padding": "{" " * padding}", "extra": {odd}, "body": "Kept"}}'
    threads = read(file_of(frame.format(json.dumps(cases.BEFORE), record, json.dumps(cases.AFTER))))
    assert next(threads).title == cases.BEFORE["title"]
    with pytest.raises(ThreadsiftError, match=r"line 2.*nested too deeply, or holds a huge number"):
        next(threads)


def test_a_stray_cell_is_passed_over_or_refused(tmp_path):
    book, path = openpyxl.Workbook(), tmp_path / "issues.xlsx"
    book.create_sheet("Empty")
    book.active["B3"], book.active["C3"], book.active["B4"], book.active["C4"] = "title", "body", "Tabs", "Add them."
    book.active["C20000"] = " "
    book.active["XFD1048576"].number_format = "0.00"  # a style alone takes no room
    book.save(path)
    assert [(thread.title, thread.body) for thread in read(path)] == [("Tabs", "Add them.")]
    book.active["ZZ20000"] = "stray"
    book.save(path)
    with pytest.raises(ThreadsiftError, match="row 20,000 and column 702"):
        list(read(path))


def failing_on_the_second(function):
    calls = []

    def call(*arguments):
        calls.append(None)
        return function(*arguments) if len(calls) != 2 else {}["a secret"]

    return call


@pytest.mark.parametrize(
    ("owner", "name", "content", "line"),
    [
        (json_threads, "translated", cases.as_json_lines({"title": "Odd"}), 2),
        (Row, "thread", cases.as_csv("Odd"), 3),
    ],
)
def test_a_fault_in_a_reader_skips_one_record(owner, name, content, line, file_of, monkeypatch):
    monkeypatch.setattr(owner, name, failing_on_the_second(getattr(owner, name)))
    tally = Tally()
    assert [thread.title for thread in read(file_of(content), tally=tally)] == ORDINARY
    assert tally.skips() == "1 bad record"
    assert f"skipped the record on line {line}: threadsift failed on it (KeyError" in tally.warnings[0]


def test_a_fault_in_parsing_costs_one_result(analyzer, monkeypatch, caplog):
    threads = [Thread(**cases.BEFORE), Thread(id="odd", title="I want it"), Thread(**cases.AFTER)]
    sound = list(analyzer.analyze(threads))
    monkeypatch.setattr(analyzing, "screened", failing_on_the_second(analyzing.screened))
    first, odd, last = analyzer.analyze(threads)
    assert [first, last] == sound[::2]
    assert odd.abstained.startswith("internal error: ")
    assert "secret" not in odd.abstained + caplog.text
    assert "'odd'" in caplog.text


def test_results_before_a_lack_of_memory_come_out(analyzer, monkeypatch):
    screen = analyzing.screened
    monkeypatch.setattr(analyzing, "screened", lambda t, *rest: screen(t, *rest) if t.title else bytes(2**62))
    analyses = analyzer.analyze([Thread(**cases.BEFORE), Thread(id="huge")])
    assert next(analyses).kind
    with pytest.raises(MemoryError):
        next(analyses)


def test_a_huge_thread_is_finished_at_once_with_the_same_results(analyzer, demo, monkeypatch):
    threads = list(read(demo))[:30]
    usual = list(analyzer.analyze(threads))
    monkeypatch.setattr(analyzing, "_MOST_REMEMBERED", 5)
    assert list(analyzer.analyze(threads)) == usual


def test_a_huge_line_is_written_whole(run):
    done = run("analyze", "-", stdin=cases.as_json_lines({"title": "I want it", "body": "I want it. " * 10_000}))
    assert [len(json.loads(line)["sentences"]) for line in done.stdout.splitlines()] == [2, 10_001, 2]


@pytest.mark.parametrize("name", TARGETS)
def test_fuzz_targets_hold_on_their_seeds(name):
    target, seeds = TARGETS[name]
    for seed in seeds:
        target(seed.encode())  # it asserts

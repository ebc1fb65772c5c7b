import csv
import io
import json
import re
from dataclasses import replace
from html.parser import HTMLParser

import cmarkgfm
import pytest
from cmarkgfm.cmark import Options
from hypothesis import given
from hypothesis import strategies as st
from rich.console import Console

from tests.hostile import HALF_A_CHARACTER, TEXTS, hostile_digest
from tests.made_up import thread
from threadsift import read
from threadsift.core.marks import Mark, Marks, Target, Verb
from threadsift.digest import make_digest
from threadsift.reports import markdown, markdown_card, markdown_text, spreadsheet
from threadsift.reports.formats import FORMATS, render
from threadsift.reports.terminal_digest import print_digest
from threadsift.reports.untrusted import inert, web_url

# What GitHub links in rendered text, outside code.
REFERENCE = re.compile(r"@\w|#\d|gh-\d|://|github\.com/|:\w+:", re.IGNORECASE)


@pytest.fixture(scope="module")
def digest(analyzer, demo):
    """Whatever the model's opinion, it has a request of two threads, and a thread that was not judged."""
    same = Mark(Verb.SAME, (Target("41", "made-up/notes"), Target("47", "made-up/notes")))
    unjudged = {"kind": None, "abstained": "unknown language"}
    analyses = (replace(each, **unjudged) if each.id == "26" else each for each in analyzer.analyze(read(demo)))
    return make_digest(analyses, marks=Marks(marks=(same,)))


@pytest.fixture(scope="module")
def hostile(analyzer):
    return hostile_digest(analyzer)


class Rendered(HTMLParser):
    """By GitHub's own parser, with raw HTML let through."""

    def __init__(self, source):
        super().__init__()
        self.tags, self.links, self.text, self.prose, self._in_code = [], [], "", "", False
        self.feed(cmarkgfm.github_flavored_markdown_to_html(source, options=Options.CMARK_OPT_UNSAFE))

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.links += [value for name, value in attributes if name in ("href", "src")]
        self._in_code |= tag == "code"

    def handle_endtag(self, tag):
        self._in_code &= tag != "code"

    def handle_data(self, data):
        self.text += data.replace("\u200b", "")
        self.prose += " " if self._in_code else data


def rows(digest):
    return list(csv.DictReader(io.StringIO(render(digest, "csv").text.encode().decode("utf-8-sig"), newline="")))


@pytest.mark.parametrize("name", FORMATS)
def test_no_format_holds_a_terminal_escape_or_a_script_link(hostile, name):
    text = render(hostile, name).text.encode().decode()
    assert not re.search("[\x1b\x9b\u202e]", text)
    assert not re.search(r'(href="|"url": "|,) ?(javascript|data):[^,]', text, re.IGNORECASE)


def test_the_terminal_shows_only_web_links(hostile):
    print_digest(hostile, Console(file=(shown := io.StringIO()), width=200), details=True)
    links = re.findall(r"(?m)^ +(\w+):\S+$", shown.getvalue())
    assert set(links) == {"https"}


@pytest.mark.parametrize("name", FORMATS)
def test_a_digest_with_no_requests_can_be_saved(analyzer, name):
    text = render(make_digest([thread(kind=None)]), name).text
    assert {"csv": "people_asking", "json": '"requests": []'}.get(name, "No requests in 1 thread") in text


@pytest.mark.parametrize(
    ("given_url", "kept"),
    [
        ("HTTPS://example.com/a_(b)?c=1&d=%20#e", "https://example.com/a_%28b%29?c=1&d=%20#e"),
        ("https://me:secret@example.com:8080/é", "https://example.com:8080/%C3%A9"),
        *((url, None) for url in ["java\nscript:x", "//example.com", "https:///x", "file:///x", "http://[", None]),
    ],
)
def test_only_web_links_are_kept(given_url, kept):
    assert web_url(given_url) == kept


def test_markdown_has_the_cards_with_a_link_to_each_comment(digest):
    shown = Rendered(render(digest, "md").text)
    assert "Status: Offline editing is planned for version 2.6. (dev-ana, 2025-06-06)" in shown.text
    assert "https://example.com/made-up/notes/issues/41#comment-2" in shown.links
    assert "Not judged, unknown language (1): #26" in shown.text
    assert not REFERENCE.search(shown.prose)


def test_markdown_formats_nothing_and_notifies_nobody(hostile):
    shown = Rendered(render(hostile, "md").text)
    assert not REFERENCE.search(shown.prose)
    assert not {"script", "img", "em"} & set(shown.tags)
    assert shown.tags.count("pre") == shown.tags.count("details") == len(TEXTS)
    assert set(shown.links) == {"https://example.com/%22onclick=%22x%29%20%5By%5D%28z"}
    assert all(inert(text) in shown.text for text in TEXTS)


PIECES = [*"@#\\`*_[]()<>&~|!$:;-+=./ \n1a", "GH-", "http://", "www.", "github.com/", "&#64;", "a@b.co", "1. ", "---"]


@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=12).map("".join).filter(str.strip))
def test_any_text_renders_as_written(written):
    shown = Rendered(f"- {markdown_text.text(written)}")
    assert shown.text.strip().replace("%60", "`") == inert(written)
    assert [tag for tag in shown.tags if tag not in ("code", "span")] == ["ul", "li"]
    assert not REFERENCE.search(shown.prose)


@pytest.mark.parametrize(
    ("url", "links"),
    [
        ("https://github.com/o/r/issues/1#issuecomment-2", ["https://redirect.github.com/o/r/issues/1#issuecomment-2"]),
        ("http://WWW.GitHub.com:80/o/r/issues/1", ["https://redirect.github.com/o/r/issues/1"]),
        ("https://acme.ghe.com/o/r/issues/1", []),
        ("https://github.example.com/o/r/issues/1", []),
        ("https://bugs.example.com/show?id=1&copy;=2", ["https://bugs.example.com/show?id=1&copy;=2"]),
    ],
)
def test_our_links_leave_no_backlinks(url, links):
    assert Rendered(markdown_text.link("thread", url)).links == links


def test_markdown_is_cut_to_fit_an_issue_and_says_so(digest):
    many = tuple(replace(digest.requests[0]) for _ in range(400))
    large = replace(digest, requests=many + digest.requests[-1:])
    report = render(large, "md")
    assert 63_000 < len(report.text.replace("\n", "\r\n")) <= 65_536
    assert f"{report.text.count('### ')} of 402 requests are shown" in report.omissions
    assert report.omissions in report.text
    assert "## Buried requests (1)" in report.text
    assert "Any plans for a dark theme?" in report.text
    assert len(markdown.render(large, room=5000).text) <= 5000


def test_one_enormous_card_does_not_crowd_out_the_rest(digest):
    first = digest.requests[0]
    costly = replace(first.card.asks[0], text="$" * 100_000)
    card = markdown_card.card(replace(first, card=replace(first.card, asks=(costly,))))
    assert len(card) < 2000
    assert "1 more line did not fit" in card


def test_csv_has_a_row_for_each_request_and_thread(digest):
    assert render(digest, "csv").text.startswith("\ufefflist,rank,")
    found = rows(digest)
    assert [(row["list"], row["rank"], row["thread"], row["is_lead"]) for row in found[:3]] == [
        ("requests", "1", "41", "1"),
        ("requests", "1", "47", "0"),
        ("requests", "2", "38", "1"),
    ]
    assert (found[1]["reactions"], found[1]["thread_reactions"]) == ("28", "5")
    assert found[0]["workarounds_url"].endswith("/41#comment-2")
    assert (found[-1]["list"], found[-1]["found_in"]) == ("buried", "comment")


@pytest.mark.parametrize("separator", ",;")
def test_csv_holds_no_formula_whichever_separator_excel_expects(hostile, separator):
    table = csv.reader(io.StringIO(render(hostile, "csv").text, newline=""), delimiter=separator)
    assert not [cell for row in table for cell in row if cell.startswith(tuple("=+-@\t\r"))]
    assert f"'{TEXTS[1]}" in [row["request"] for row in rows(hostile)]


def test_excel_is_kept_from_converting_text():
    for text in ["007", "1.10", "3/4", "MAR-12", "1e5", "12345678901234567", "\t=1"]:
        assert spreadsheet.cell(text).startswith("'")
    for value in ["41", "2025-04-03", "MARKET-12", "3D view", -1]:
        assert spreadsheet.cell(value) == value
    assert len(spreadsheet.cell("😀" * 20_000).encode("utf-16-le")) <= 2 * 32_767


def test_json_traces_each_quote_to_its_offsets(digest, demo):
    document = json.loads(render(digest, "json").text)
    first = document["requests"][0]
    status, source = first["status"], next(thread for thread in read(demo) if thread.id == "41")
    assert source.text_of(status["part"])[status["start"] : status["end"]] == status["text"]
    assert [member["id"] for member in first["members"]] == ["41", "47"]
    assert (first["demand"]["people"], len(first["demand"]["voices"])) == (4, 2)
    assert sum(document["summary"]["kinds"].values()) == document["summary"]["threads"] == 11
    assert document["not_judged"][0]["reason"] == "unknown language"


def test_json_keeps_text_as_it_was_written(hostile):
    requests = json.loads(render(hostile, "json").text)["requests"]
    assert {request["members"][0]["author"] for request in requests} == {text + HALF_A_CHARACTER for text in TEXTS}


def test_praise_is_not_counted_as_requests(analyzer):
    praise = make_digest([thread(None, "«trivia|What a lovely app.»", score=0.2)])
    kinds = json.loads(render(praise, "json").text)["summary"]["kinds"]
    assert (kinds["feature"], kinds["no_ask"]) == (0, 1)

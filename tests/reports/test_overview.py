import csv
import io
import json
from dataclasses import replace
from pathlib import Path

import pytest
from rich.cells import cell_len
from rich.console import Console

import threadsift
from tests.made_up import thread
from threadsift import Kind, ThreadsiftError
from threadsift.digest import Filters, filtered, make_digest
from threadsift.digest.changes import Changes, Gain
from threadsift.digest.trends import Rise
from threadsift.reports.formats import render
from threadsift.reports.terminal_digest import print_digest

EXAMPLE = Path(__file__).parents[2] / "examples" / "made-up-issues.jsonl"


@pytest.fixture(scope="module")
def digest(analyzer):
    return make_digest(analyzer.analyze(threadsift.read(EXAMPLE)))


def shown(digest, width=80, encoding="utf-8", **options):
    file = io.TextIOWrapper(io.BytesIO(), encoding)
    print_digest(digest, Console(file=file, width=width), **options)
    file.seek(0)
    return file.read()


def test_the_overview_is_short_however_much_there_is_to_say(digest):
    every = digest.requests
    rising = tuple(Rise(level, "Tabs", digest.trends.overall, every, False) for level in ["theme", "request"] * 4)
    trends = replace(digest.trends, rising=rising, new=every)
    full = replace(digest, themes=digest.themes * 9, settled_but_open=every, trends=trends)
    assert "Theme: Tabs" in shown(full)
    assert "Theme: Tabs" in render(full, "md").text
    changes = Changes(None, every, tuple(Gain(request, 1, 2) for request in every), every, every, every)
    for each in digest, full, replace(full, changes=changes):
        assert len(shown(each).splitlines()) <= 120
    text = shown(digest)
    assert all(part in text for part in [digest.themes[0].name, "Most wanted (10 of", "Bugs that hurt", "--all"])
    assert max(map(cell_len, text.splitlines())) <= 80
    assert shown(digest, everything=True).count("\n  Demand ") == len(digest.listed)
    assert shown(digest, encoding="ascii").isascii()


def test_a_theme_shows_only_its_own(digest):
    theme = digest.themes[1]
    text = shown(filtered(digest, Filters(theme=theme.name)))
    assert text.count("\n  Demand ") == theme.size
    assert f'Hidden by --theme "{theme.name}"' in " ".join(text.split())


def test_labels_narrow_requests_and_bugs_and_an_unknown_theme_is_an_error(jsonl):
    fields = [("Tabs", Kind.FEATURE, "UI"), ("Sync", Kind.FEATURE, "net"), ("Hangs", Kind.BUG, "net")]
    path = jsonl(*(thread(t, kind=kind, labels=(label,), reactions=5).to_dict() for t, kind, label in fields))
    found = threadsift.sift(path, label="ui")
    assert ([request.title for request in found.requests], found.bugs) == (["Tabs"], ())
    assert [bug.title for bug in threadsift.sift(path, label=["x", "net"]).bugs] == ["Hangs"]
    with pytest.raises(ThreadsiftError, match='no theme "Fonts"'):
        threadsift.sift(path, theme="Fonts")


@pytest.mark.parametrize("name", ["terminal", "md", "json"])
def test_hurting_bugs_and_what_is_settled_but_open_are_listed(name):
    digest = make_digest(
        [
            thread("Loses my notes", kind=Kind.BUG, state="open", reactions=95),
            thread("Lonely glitch", kind=Kind.BUG, state="open", reactions=0),
            thread("Mended crash", kind=Kind.BUG, state="closed", reactions=99),
            thread("Tabs", "", "«status|You can do that with Ctrl-T.»", state="open", told="exists"),
        ]
    )
    text = shown(digest) if name == "terminal" else render(digest, name).text
    assert ("Loses my notes" in text, "Lonely" in text, "Mended" in text) == (True, False, False)
    assert text.count("Tabs") >= 2
    assert [request.title for request in digest.settled_but_open] == ["Tabs"]


@pytest.mark.parametrize("everything", [False, True])
def test_wide_characters_keep_to_the_width_and_the_columns(digest, everything):
    wide = make_digest(
        [thread("ダークモード" * n, f"«ask|{'请添加深色模式' * 12}。»", id=f"課題{n}") for n in range(1, 14)]
    )
    themes = tuple(
        replace(theme, name=name) for theme, name in zip(digest.themes, ["同期と共有", "Sync"], strict=False)
    )
    lines = shown(replace(wide, themes=themes), width=60, everything=everything).splitlines()
    assert max(map(cell_len, lines)) <= 60
    assert len({cell_len(line.partition("%")[0]) for line in lines if "%" in line}) == 1


def test_files_hold_themes_topics_and_trends(digest):
    first, document = digest.requests[0], json.loads(render(digest, "json").text)
    assert {theme["name"] for theme in document["themes"]} >= {r["theme"] for r in document["requests"]} - {None}
    assert len(document["themes"][0]["trend"]) == len(document["trends"]["people"]) > 1
    assert document["summary"]["sources"] == {"made-up/notes": len(digest.entries)}
    row = next(csv.DictReader(io.StringIO(render(digest, "csv").text)))
    assert (row["theme"], row["demand"], row["source"]) == (first.theme, str(first.demand.weight), "made-up/notes")
    assert f"| {digest.themes[0].share:.0%} |" in render(digest, "md").text
    assert len(render(filtered(digest, Filters(top=3)), "json").text) < len(render(digest, "json").text) / 4


def test_every_format_says_that_a_digest_is_partial(digest):
    partial = replace(digest, gaps=("The sync stopped.",))
    assert all("The sync stopped." in text for text in [shown(partial, 300), render(partial, "md").text])
    assert json.loads(render(partial, "json").text)["partial"] is True
    assert {row["partial"] for row in csv.DictReader(io.StringIO(render(partial, "csv").text))} == {"partial"}


def test_untitled_feedback_is_named_by_its_fault_or_if_not_judged_by_its_words(analyzer):
    fault, polish = "The app crashes every time I open a photo.", "Proszę dodać tryb ciemny, biały ekran męczy oczy."
    reviews = [{"id": "1", "body": f"I am on Android. {fault}", "reactions": 9}, {"id": "2", "body": polish}]
    digest = make_digest(analyzer.analyze(reviews))
    assert [bug.title for bug in digest.bugs] == [fault]
    assert digest.search("tryb ciemny")[0].title == polish


def test_a_script_without_spaces_fills_its_lines_and_starts_none_with_a_stop():
    title = "広告を消せるようにしてほしい。" * 8
    for width in range(40, 60):
        lines = shown(make_digest([thread(title)]), width=width).splitlines()
        wrapped = [line for line in lines if "ほ" in line or "広" in line]
        assert wrapped[0].startswith("#")
        assert all(width - 6 < cell_len(line) <= width for line in wrapped[:-1])
        assert not any(line.strip().startswith("。") for line in lines)
        assert title in "".join(line.strip() for line in lines)

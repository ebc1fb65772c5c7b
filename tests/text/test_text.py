import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from threadsift import Markup, Post
from threadsift.text import split_post, split_title
from threadsift.text.bots import is_automatic
from threadsift.text.templates import without_prefix

BEFORE = "The export fails for me."
AFTER = "Please add a retry option."


def sentences(source, markup=Markup.MARKDOWN):
    return [segment.text for segment in split_post(source, markup) if not segment.is_heading]


NOT_PROSE = {
    "fence": "```python\nThis looks like a sentence.\n```",
    "tilde fence": "~~~\nThis looks like a sentence.\n~~~",
    "fence in a longer fence": "````\n```\nThis looks like a sentence.\n```\n````",
    "fence closed after code": "```\nThis looks like a sentence.\nrun(1)```",
    "fence in a list": "1. ```sh\n   This looks like a sentence.\n   ```",
    "unclosed fence": "```\nx = load(path, retries=3);",
    "pre": "<pre>\nThis looks like a sentence.\n</pre>",
    "comment": "<!-- Tell us what went wrong.\n\nBe as precise as you can. -->",
    "heading": "### What went wrong?",
    "bold heading": "**Is your feature request related to a problem? Please describe.**",
    "bare heading": "Steps to reproduce:",
    "underlined heading": "\nOur setup\n---------",
    "checklist": "- [x] I have searched the existing issues.\n- [ ] I can send a patch.",
    "unanswered form field": "_No response_",
    "template instruction": "A clear and concise description of what you want to happen.",
    "quote": "> Could you say more about this?",
    "mail reply": "On Mon, 3 Feb 2025 at 10:00, Kim <kim@example.com> wrote:\n> Could you say more?",
    "table": "| Package | Version |\n|---|---|\n| numpy | 2.1.0 |",
    "table without borders": "\nName | Version\n--- | ---\nOperating system | Windows 10 Pro",
    "wrapped mail reply": "On Mon, 3 Feb 2025 at 10:00, Kim Example\n<kim@example.com> wrote:\n> Say more?",
    "npm log": "npm ERR! code 1\nnpm ERR! This is probably not a problem with npm. There is more above.",
    "link definition": '[docs]: https://example.com/docs "The docs"',
    "image": "![A screenshot of the error](https://example.com/a.png)",
    "python trace": 'Traceback (most recent call last):\n  File "a.py", line 3, in <module>\n    go()\nKeyError: 3',
    "java trace": "java.io.IOException\n\tat org.x.Pool.take(Pool.java:31)\n\tat org.x.Main.run(Main.java:9)",
    "log": "2025-01-02 10:00:01 INFO starting the server\n2025-01-02 10:00:02 ERROR could not bind to the port",
    "bare code": "for (int i = 0; i < n; i++) {\n  total += items[i].size();\n}",
    "package list": "numpy==2.1.0\nscipy==1.14.1\npandas==2.2.3",
}


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("block", NOT_PROSE.values(), ids=NOT_PROSE)
def test_only_the_writers_prose_is_kept(block, line_end):
    assert sentences(f"{BEFORE}\n{block}\n{AFTER}".replace("\n", line_end)) == [BEFORE, AFTER]


@pytest.mark.parametrize(
    "block",
    [
        "{code:java}\nThis looks like a sentence.\n{code}",
        "{noformat}\nThis looks like a sentence.\n{noformat}",
        "{quote}Could you say more about this?{quote}",
        "bq. Could you say more about this?",
        "h3. What went wrong",
        "||Package||Version||\n|numpy|2.1.0|",
        "!screenshot.png|thumbnail!",
    ],
)
def test_jira_blocks_are_dropped(block):
    assert sentences(f"{BEFORE}\n{block}\n{AFTER}", Markup.JIRA) == [BEFORE, AFTER]


def test_a_jira_post_in_the_html_macro_is_read_as_html():
    source = "{html}<div><p>It broke in rev. 1234 for me.</p>\n<pre>Run it.</pre>\n<p>Undo it.</p></div>{html}"
    assert sentences(source, Markup.JIRA) == ["It broke in rev. 1234 for me.", "Undo it."]


@pytest.mark.parametrize(
    ("markup", "source", "expected"),
    [
        ("markdown", "Please let `load(a. B, *c*)` take a path.", "Please let load(a. B, *c*) take a path."),
        ("markdown", "It is **really** _very_ slow &amp; dull.", "It is really very slow & dull."),
        ("markdown", "See [the **new** docs](https://example.com/a_(b)) for it.", "See the new docs for it."),
        ("markdown", "Call __init__ with max_line_length and *args.", "Call __init__ with max_line_length and *args."),
        ("markdown", "It should return a List<String> when a < b.", "It should return a List<String> when a < b."),
        ("markdown", "Use the `<!--` marker to hide it.", "Use the <!-- marker to hide it."),
        ("markdown", "It is <!-- be honest --> far too slow.", "It is far too slow."),
        ("markdown", "I want ~~red~~ blue buttons.", "I want blue buttons."),
        ("markdown", "**Please add a dark theme.**", "Please add a dark theme."),
        ("markdown", "**Expected behavior:** It saves the file.", "It saves the file."),
        ("markdown", "**+1**", "+1"),
        ("markdown", "    I indented this sentence by accident.", "I indented this sentence by accident."),
        ("markdown", "I think this is up to us to fix;", "I think this is up to us to fix;"),
        ("markdown", "[Request] Can you add a tray icon?", "[Request] Can you add a tray icon?"),
        ("markdown", "Please support the <video> tag too.", "Please support the <video> tag too."),
        ("markdown", "Please read [the docs][docs] first.", "Please read the docs first."),
        ("markdown", "> [!NOTE]\n> I would like it to be optional.", "I would like it to be optional."),
        ("markdown", "- [ ] Add an option to export it", "Add an option to export it"),
        ("markdown", "A clear and concise description of what you want. Add CSV export.", "Add CSV export."),
        ("markdown", "**Describe the solution you'd like** Add a dark mode.", "Add a dark mode."),
        ("markdown", "Please add  a way to export  the whole  report.", "Please add a way to export the whole report."),
        ("jira", "{info}Please add it.{info}", "Please add it."),
        ("jira", "Let {{Pool.take()}} be *much* faster.", "Let Pool.take() be much faster."),
        ("jira", "Ask [~kim] about [the plan|https://example.com/p].", "Ask @kim about the plan."),
        ("jira", "# Open the {color:red}first{color} page.", "Open the first page."),
        ("jira", "We should call {code}close(){code} at the end.", "We should call close() at the end."),
        ("plain", "I typed **stars** in the box.", "I typed **stars** in the box."),
    ],
)
def test_text_is_as_a_person_reads_it(markup, source, expected):
    assert sentences(source, Markup(markup)) == [expected]


@pytest.mark.parametrize(
    "expected",
    [
        ["Add more formats, e.g. PDF or EPUB.", "Is that hard?", "Thanks!"],
        ["Go with plan B.", "The ? operator came in Jan. 2020 at last."],
        ["It broke in 2.4.1.", "it worked in os.path.join before."],
        ['It says "Done." and then it hangs.', "I waited... and waited."],
        ["Hola Sr. García.", "La uso p. ej. en el metro.", "¿Podrían añadir un modo sin conexión?"],
        ["Seit dem 3. März fehlt z. B. der Export.", "Das betrifft ca. 5 Leute."],
        ["Пользуюсь с 2020 г. в метро, т.е. без сети.", "Жду с 2021 г.", "Спасибо!"],
        ["「使えない。」と表示されます。", "対応をお願いします！！", "能不能加一个“离线模式”？"],
    ],
)
def test_sentence_boundaries(expected):
    assert sentences(" ".join(expected)) == expected


def test_wrapped_lines_join_and_list_items_do_not():
    source = "It would help us a great deal if the exporter could write the\nwhole notebook.\n- open it\n- close it"
    assert sentences(source) == [
        "It would help us a great deal if the exporter could write the whole notebook.",
        "open it",
        "close it",
    ]


@pytest.mark.parametrize(
    "line",
    [
        "Please remove the following options: foo, bar and baz.",
        "A short description of each plugin should be shown in the list.",
        "Labels: it would be great to be able to colour them.",
        "Sent from my server, the mails never arrive.",
        "Describe the retry options in the docs.",
        ">50% of our users are on Windows.",
    ],
)
def test_prose_that_looks_like_a_template_or_a_quote_is_kept(line):
    assert sentences(f"{line}\n\n{AFTER}") == [line, AFTER]


@pytest.mark.parametrize(
    "source",
    [
        f"```\nrun(1);\n```{BEFORE}\n\n{AFTER}\n```\nrun(2);\n```",
        f"```\nrun(1);\n\n{BEFORE}\n```js\nrun(2);\n```\n{AFTER}",
        f"<p>{BEFORE}</p><ul><li>{AFTER}</li></ul>",
    ],
)
def test_careless_or_dense_markup_swallows_no_prose(source):
    assert sentences(source) == [BEFORE, AFTER]


def test_a_fence_may_open_after_prose():
    assert sentences(f"{BEFORE} ```\nThis looks like a sentence.\n```\n{AFTER}") == [BEFORE, AFTER]


def test_a_signature_is_dropped_from_plain_text():
    assert sentences(f"{AFTER}\n-- \nKim works at the example company.", Markup.PLAIN) == [AFTER]


def test_offsets_count_code_points_in_the_source():
    source = "🎉 Café is **so** good.\r\n\r\n- Add `naïve` mode too."
    spans = [source[segment.start : segment.end] for segment in split_post(source, Markup.MARKDOWN)]
    assert spans == ["🎉 Café is **so** good.", "Add `naïve` mode too."]


def test_a_run_on_loses_no_word():
    source = "I would like " + "one more thing and " * 400 + "finally a dark theme"
    assert " ".join(sentences(source)) == source


def test_long_inline_code_stays_whole_in_its_sentence():
    code = "total = add(total, 1); " * 40
    assert sentences(f"You can do: ```{code}```") == [f"You can do: {code.strip()}"]


def test_a_title_is_one_sentence():
    assert [segment.text for segment in split_title(" Crash. Again! In `a.b` ")] == ["Crash. Again! In a.b"]


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("[Feature Request]: Dark mode", "Dark mode"),
        ("🐛 bug: It hangs", "It hangs"),
        ("Question - How to export", "How to export"),
        ("Feature-gate the parser", "Feature-gate the parser"),
        ("[Editor] Dark mode", "[Editor] Dark mode"),
    ],
)
def test_title_prefixes(title, expected):
    assert without_prefix(title) == expected


def test_bots_are_told_from_people():
    assert all(is_automatic(Post(author=name)) for name in ["stale[bot]", "github-actions", "k8s-ci-robot"])
    assert is_automatic(Post(author="helper", is_bot=True))
    assert not any(is_automatic(Post(author=name)) for name in ["talbot", "robotics-fan", None])


PIECES = [
    *["We need this", "it fails", " ", "  ", ". ", "? ", "\n", "\n\n", "\r\n", "\r", "é", "漢。", "🎉", "\x00", "\x01"],
    *["\ud800", "\x1b[31m", "`", "```", "~~", "*", "**", "_", "[", "]", "(", ")", "](http://x.y)", "!", "<", ">"],
    *["<!--", "-->", "<pre>", "</pre>", "<br>", "&amp;", "&#0;", "|", "# ", "- ", "\\", "{code}", "{{", "}}", "[~"],
]


@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join), st.sampled_from(Markup))
def test_segments_are_ordered_spans_of_the_source(source, markup):
    end = 0
    for segment in split_post(source, markup):
        assert end <= segment.start < segment.end <= len(source)
        end = segment.end
        assert segment.text.isprintable()
        remaining = iter(source[segment.start : segment.end])
        assert all(letter in remaining for letter in re.findall(r"\w", segment.text))


def test_a_sentence_that_ends_inside_a_mention_keeps_its_offsets():
    source = "Ask [~John Q. Public] about it."
    assert [source[s.start : s.end] for s in split_post(source, Markup.JIRA)] == ["Ask [~John Q.", "Public] about it."]

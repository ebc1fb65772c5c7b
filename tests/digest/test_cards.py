from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.made_up import thread
from threadsift import Kind, Markup, Role
from threadsift.digest import Entry, Member, brief_of, card_of
from threadsift.digest.cards.attachments import code_after, list_after

ASK = "«intent|Please put tabs above the editor.»"


def card(*arguments, **fields):
    return card_of([Member.of(Entry.of(thread(*arguments, **fields)))])


def texts(quotes):
    return [quote.text for quote in quotes]


def test_a_quote_is_traced_to_its_comment():
    workaround = "I keep three windows side by side."
    comment = {"body": f"Hm. «workaround|{workaround}»", "author": "sam", "created_at": "2025-01-02", "url": "u#c2"}
    (quote,) = card("Tabs", ASK, "«social|Yes!»", comment, url="u").workarounds
    assert (quote.part, quote.author, quote.created_at, quote.url) == (2, "sam", "2025-01-02", "u#c2")
    assert quote.entry.thread.text_of(quote.part)[quote.start : quote.end] == quote.text == workaround


def test_benefits_and_drawbacks_come_before_other_motives():
    motive = "«motivation|Our team writes long research reports.»"
    assert texts(card("Tabs", f"{motive} «drawback|Switching windows is slow and tiring.»").reasons) == [
        "Switching windows is slow and tiring."
    ]
    assert texts(card("Tabs", motive).reasons) == ["Our team writes long research reports."]


def test_a_sentence_that_points_back_brings_the_one_before_it():
    today = "«current_behavior|Each note opens its own window.» «drawback|This clutters the whole desktop quickly.»"
    shown = card("Tabs", f"{ASK} {today}")
    assert texts(shown.reasons) == ["Each note opens its own window. This clutters the whole desktop quickly."]
    assert shown.today == ()


def test_one_that_points_to_the_ask_does_not_repeat_it():
    assert texts(card("Tabs", f"{ASK} «benefit|This would save our team an hour.»").reasons) == [
        "This would save our team an hour."
    ]


def test_a_reason_that_points_into_code_goes():
    script = "«explanation|I use a script.»\n```\nopen_window(note, floating=True)\n```"
    body = f"{ASK} {script}\n«drawback|That is verbose, slow and fragile.»"
    assert card("Tabs", body).reasons == ()


@pytest.mark.parametrize(
    "ask",
    ["Add it as an explicit option.", "Please add a setting for this.", "It would be good to have access to that."],
)
def test_an_ask_with_a_bare_pronoun_brings_what_it_means_or_goes(ask):
    before = "The sidebar can only be widened in the config file."
    assert texts(card("Sidebar", f"«current_behavior|{before}» «intent|{ask}»").asks) == [f"{before} {ask}"]
    assert card("Sidebar", f"«current_behavior|{before}»\n```\nwidth = 300 pixels\n```\n«intent|{ask}»").asks == ()


@pytest.mark.parametrize(
    "ask", ["Make it possible to reorder tabs.", "I would love it if tabs had icons.", "Pin a busy tab and colour it."]
)
def test_other_pronouns_bring_nothing(ask):
    assert texts(card("Editor", f"«current_behavior|Each note opens a window.» «intent|{ask}»").asks) == [ask]


@pytest.mark.parametrize(
    "body",
    [
        "«intent|This ticket aims to fix the tabs problem.»",
        "«intent|We could do what is described in https://example.com/a/1»",
        "«intent|REST API Format:»\n```\nGET /tabs\n```",
        "«explanation|Is anybody else already discussing browser layouts?»",
        "«benefit|(Note that pinned windows stay a rare exception to these rules.)»",
        "«benefit|In the second scenario, the window displays a clear message.»",
        "«intent|I would like to suggest the following code below.»",
        "«explanation|See the canonical text defaults section at»",
        "«trivia|Redistribution, with or without»\n«intent|modification, is permitted under strict conditions»",
        "«drawback|And nobody knows where the green icon comes from.»",
    ],
)
def test_a_line_that_says_nothing_alone_goes(body):
    assert card("Tabs", body).quotes() == []


def test_an_ask_brings_its_list_capped():
    items = "".join(f"\r\n- «explanation|**format** {number}»" for number in range(9))
    (ask,) = card("Export", f"«intent|Please support these:»{items}").asks
    assert [item.text for item in ask.items] == [f"format {number}" for number in range(5)]
    assert ask.is_cut


@pytest.mark.parametrize(
    ("markup", "block"),
    [
        (Markup.MARKDOWN, "\n\n```sh\nif a:\n    b()\n```\n"),
        (Markup.MARKDOWN, "\r\n\r\n    if a:\r\n        b()\r\n\r\n"),
        (Markup.JIRA, "\n{code:python}\nif a:\n    b()\n{code}\n"),
    ],
)
def test_a_workaround_brings_its_code(markup, block):
    (quote,) = card("Tabs", ASK, f"«workaround|Try this:»{block}«social|Good luck!»", markup=markup).workarounds
    assert (quote.code.text, quote.is_cut) == ("if a:\n    b()", False)


def test_a_wrapped_item_is_whole():
    (ask,) = card("Export", "«intent|Please support these:»\n- a way to get\nthe body\n- headers\nThanks").asks
    assert [item.text for item in ask.items] == ["a way to get the body", "headers"]


def test_long_code_is_cut():
    (quote,) = card("Tabs", ASK, "«workaround|I use a script.»\n```\n" + "step()\n" * 500 + "```").workarounds
    assert (quote.code.text.count("\n"), quote.is_cut) == (7, True)


def test_fragments_links_and_repeats_go():
    body = (
        "«intent|Add tabs to the editor.» «benefit|See https://example.com/a/b/c» «drawback|Two issues with this:»"
        "\n![picture](a.png)\n«benefit|That would be really great.»"
    )
    assert card("[Feature] Add tabs to the editor", body).quotes() == []


def test_a_corrected_role_stands():
    analysis = thread("Tabs", "«intent|Tabs would save our team an hour.»")
    corrected = replace(analysis, sentences=(replace(analysis.sentences[1], role=Role.BENEFIT),))
    shown = card_of([Member.of(Entry.of(corrected))])
    assert (shown.asks, texts(shown.reasons)) == ((), ["Tabs would save our team an hour."])


def test_offers_are_those_who_volunteer():
    comments = ["I can send a patch.", "Feel free to open a PR.", "I don't have time to work on it."]
    assert texts(card("Tabs", ASK, *(f"«contribution|{text}»" for text in comments)).offers) == [comments[0]]


@pytest.mark.parametrize(
    ("comments", "status"),
    [
        (["A fix is planned for 2.0.", "Any update?", "Bump, still waiting for a fix."], "A fix is planned for 2.0."),
        (["A fix is planned for 2.0.", "Released in 2.1.", "Closing."], "Released in 2.1."),
        (["Is this fixed?", "I hope it gets merged."], None),
        (["Closing."], "Closing."),
        (["This is out of scope.", "Closing for the reason in my comment above."], "This is out of scope."),
    ],
)
def test_status_is_the_last_comment_that_states_something(comments, status):
    found = card("Tabs", ASK, *(f"«task_progress|{text}»" for text in comments), state_reason="completed").status
    assert (found and found.text) == status


def test_a_brief_has_each_section_that_the_thread_has():
    bug = thread(
        "Crash",
        "«observed_bug_behavior|The editor goes blank on paste.» «bug_reproduction|Open an empty note first.»",
        "«investigation|The block list looks empty at that point.»",
        "«solution_discussion|We could insert a placeholder paragraph.» «workaround|Type one letter before you paste.»",
        "«task_progress|Fixed in 2.5.»",
        kind=Kind.BUG,
    )
    sections = [name for name, _ in brief_of(Entry.of(bug)).quotes()]
    assert sections == ["problem", "reproduction", "findings", "solutions", "workarounds", "status"]


PIECES = ["\n", "\r\n", "- ", "1. ", "```", "{code}", "<pre>", "  ", "\t", "a b", ":", "**", "\x00"]


@given(st.lists(st.sampled_from(PIECES)).map("".join), st.sampled_from(Markup))
def test_what_a_sentence_leads_into_is_capped_and_lies_after_it(rest, markup):
    text = f"See:{rest}"
    for sequel in [list_after(text, 4, markup), code_after(text, 4, len(text), unmarked_too=True)]:
        excerpts = [*sequel.items, *([sequel.code] if sequel.code else [])]
        assert len(excerpts) <= 5
        assert all(4 <= e.start < e.end <= len(text) and e.text.count("\n") < 8 for e in excerpts)

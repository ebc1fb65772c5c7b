from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.made_up import thread
from threadsift import InfoType, Kind, Markup, Role
from threadsift.digest import Entry, Member, Quote, brief_of, card_of, sentence_labels
from threadsift.digest.cards.attachments import with_attachment
from threadsift.digest.thresholds import bundled_thresholds

ASK = "«ask|Please put tabs above the editor.»"
SLOW, TEAM = "Switching windows is slow and tiring.", "Our students could compare two essays."


def card(*arguments, **fields):
    return card_of_thread(thread(*arguments, **fields))


def card_of_thread(analysis):
    return card_of([Member.of(Entry.of(analysis))])


def texts(quotes):
    return [quote.text for quote in quotes]


def edited(analysis, **labels):
    """With its last sentence labelled by a person."""
    return replace(analysis, sentences=(*analysis.sentences[:-1], replace(analysis.sentences[-1], **labels)))


def test_a_quote_is_traced_to_its_comment():
    workaround = "I keep three windows side by side."
    comment = {"body": f"Hm. «workaround|{workaround}»", "author": "sam", "created_at": "2025-01-02", "url": "u#c2"}
    (quote,) = card("Tabs", ASK, "«social|Yes!»", comment, url="u").workarounds
    assert (quote.part, quote.author, quote.created_at, quote.url) == (2, "sam", "2025-01-02", "u#c2")
    assert quote.entry.thread.text_of(quote.part)[quote.start : quote.end] == quote.text == workaround


def test_reasons_come_from_comments_too_and_say_different_things():
    again = "«reason 0.992|It is tiring and slow to switch between windows.»"
    assert texts(card("Tabs", f"«reason 0.995|{SLOW}»", again, f"«reason|{TEAM}»").reasons) == [SLOW, TEAM]


def test_a_second_line_must_be_surer_than_a_first():
    least = bundled_thresholds().reason
    assert texts(card("Tabs", f"«reason {least}|{TEAM}»").reasons) == [TEAM]
    assert texts(card("Tabs", f"«reason {least}|{TEAM}» «reason|{SLOW}»").reasons) == [SLOW]
    assert card("Tabs", f"«reason {least - 0.01:.2f}|{TEAM}»").quotes() == []


def test_a_joined_request_takes_reasons_and_workarounds_from_all_its_threads():
    threads = thread("Tabs", ASK), thread("Add tabs", f"«reason|{SLOW}»", "«workaround|Tile the windows.»")
    joined = card_of([Member.of(Entry.of(analysis)) for analysis in threads])
    assert texts(joined.reasons + joined.workarounds) == [SLOW, "Tile the windows."]


@pytest.mark.parametrize(
    ("title", "ask"),
    [("[Feature] Add tabs to the editor", "Add tabs to the editor."), ("希望支持标签页", "希望支持标签页。")],
)
def test_a_copy_of_the_title_goes(title, ask):
    assert card(title, f"«ask|{ask}»").quotes() == []


def test_a_sentence_that_leads_into_nothing_goes():
    assert card("Tabs", "«reason|There are two problems with this:»\n![picture](a.png)").quotes() == []


def test_an_ask_brings_its_list_capped():
    items = "".join(f"\r\n- «ask 0.98|**format** {number}»" for number in range(9))
    (ask, *_) = card("Export", f"«ask|Please support these:»{items}").asks
    assert [item.text for item in ask.items] == [f"format {number}" for number in range(5)]
    assert ask.is_cut


def test_a_wrapped_item_is_whole_and_an_item_does_not_bring_its_siblings():
    items = "- a way to get at the text of the\nwhole body\n- headers\n\nThanks"
    (ask,) = card("Export", f"«ask|Please support these:»\n{items}").asks
    assert [item.text for item in ask.items] == ["a way to get at the text of the whole body", "headers"]
    assert card("Export", "- «ask|Add a PDF button.»\n- headers").asks[0].items == ()


@pytest.mark.parametrize(
    ("markup", "block"),
    [
        (Markup.MARKDOWN, "\n\n```sh\nif a:\n    b()\n```\n"),
        (Markup.MARKDOWN, "\r\n```sh\r\nif a:\r\n    b()\r\n```\r\n"),
        (Markup.MARKDOWN, "\r\n\r\n    if a:\r\n        b()\r\n\r\n"),
        (Markup.MARKDOWN, "\n<pre><code>if a:\n    b()</code></pre>\n"),
        (Markup.JIRA, "\n{code:python}\nif a:\n    b()\n{code}\n"),
    ],
)
def test_a_workaround_brings_its_code(markup, block):
    (quote,) = card("Tabs", ASK, f"«workaround|Try this:»{block}«social|Good luck!»", markup=markup).workarounds
    assert (quote.code.text, quote.is_cut) == ("if a:\n    b()", False)


@pytest.mark.parametrize(("rest", "is_found"), [("\n```\nnotes dump\n```", True), ("", False)])
def test_a_lead_in_that_cannot_stand_alone_is_a_workaround_with_its_code(rest, is_found):
    entry = Entry.of(thread("Tabs", ASK, f"«workaround 0.01|Use this:»{rest}"))
    assert bool(card_of([Member.of(entry)]).workarounds) == is_found
    assert ("workaround" in sentence_labels(entry, entry.lines[-1])) == is_found


@pytest.mark.parametrize(("told", "count"), [("delivered", 1), ("planned", 2)])
def test_how_to_use_what_was_delivered_is_no_workaround(told, count):
    news = "«status|See version 2.6.» «workaround|Press F2 to open a second pane.»"
    entry = Entry.of(thread("Tabs", ASK, "«workaround|Tile the windows.»", news, told=told))
    assert len(card_of([Member.of(entry)]).workarounds) == count
    assert sum("workaround" in sentence_labels(entry, line) for line in entry.lines) == count


def test_an_example_that_only_points_to_a_picture_goes():
    body = "«example|Like this»\n\n![picture](a.png)\n\n«example|Or this:»\n```\ntabs = top\n```"
    assert texts(card("Tabs", body).examples) == ["Or this:"]


def test_long_code_is_cut():
    (quote,) = card("Tabs", ASK, "«workaround|I use a script.»\n```\n" + "step()\n" * 500 + "```").workarounds
    assert (quote.code.text.count("\n"), quote.is_cut) == (7, True)


def test_the_most_voted_workaround_comes_first():
    ways = {"Tile the windows.": 1, "Install the Stacks plugin.": 30, "Use the web version.": None}
    analysis = thread("Tabs", ASK, *({"body": f"«workaround|{way}»", "reactions": n} for way, n in ways.items()))
    expected = ["Install the Stacks plugin.", "Tile the windows.", "Use the web version."]
    assert texts(brief_of(Entry.of(analysis)).workarounds) == texts(card_of_thread(analysis).workarounds) == expected


def test_each_person_offers_once_latest_first():
    offers = [("ann", "I can send a patch."), ("bo", "Let me try."), ("ann", "I will start today.")]
    shown = card("Tabs", ASK, *({"author": who, "body": f"«offer|{text}»"} for who, text in offers))
    assert texts(shown.offers) == ["I will start today.", "Let me try."]


@pytest.mark.parametrize(("line", "section"), [("workaround", "workarounds"), ("offer", "offers")])
@pytest.mark.parametrize("score", [0.01, 0.99])
def test_a_card_and_its_thread_view_agree(line, section, score):
    entry = Entry.of(thread("Tabs", ASK, f"«{line} {score}|I wrote a small plugin.»"))
    is_on_the_card = bool(getattr(card_of([Member.of(entry)]), section))
    assert is_on_the_card == (line in sentence_labels(entry, entry.lines[-1])) == (score > 0.5)


def test_a_persons_edits_beat_the_card_scores():
    shown = card_of_thread(edited(thread("Tabs", f"«ask|{SLOW}»"), role=Role.BENEFIT))
    assert (shown.asks, texts(shown.reasons)) == ((), [SLOW])
    shown = card_of_thread(edited(thread("Tabs", ASK, "«workaround|On its way.»"), info_type=InfoType.TASK_PROGRESS))
    assert (shown.workarounds, shown.status.text) == ((), "On its way.")


def test_without_card_scores_roles_and_types_stand_in():
    analysis = thread("Tabs", f"{ASK} «drawback|{SLOW}»", "«workaround|Tile them.»", "«task_progress|Out in 2.1.»")
    bare = (replace(s, scores={k: v for k, v in s.scores.items() if k != "card"}) for s in analysis.sentences)
    shown = card_of_thread(replace(analysis, sentences=tuple(bare), outcome_scores={}))
    assert [name for name, _ in shown.quotes()] == ["asks", "reasons", "workarounds", "status"]


def test_a_brief_has_each_section_that_the_thread_has():
    bug = thread(
        "Crash",
        "«observed_bug_behavior|The editor goes blank on paste.» «bug_reproduction|Open an empty note first.»",
        "«investigation|The block list looks empty at that point.»",
        "«solution_discussion|We could insert a placeholder paragraph.» «workaround|Type one letter before you paste.»",
        "«status|Fixed in 2.5.»",
        kind=Kind.BUG,
        told="delivered",
    )
    sections = [name for name, _ in brief_of(Entry.of(bug)).quotes()]
    assert sections == ["problem", "reproduction", "findings", "solutions", "workarounds", "status"]


def test_a_question_is_no_proposal():
    talk = "«solution_discussion|Is that the right way to do it?»", "«solution_discussion|We could use a flex box.»"
    assert texts(brief_of(Entry.of(thread("Tabs", ASK, *talk))).solutions) == ["We could use a flex box."]


PIECES = ["\n", "\r\n", "- ", "1. ", "```", "{code}", "<pre>", "</pre>", "  ", "\t", "a b", "f(x);", ":", "**", "\x00"]


@given(st.lists(st.sampled_from(PIECES)).map("".join), st.sampled_from(Markup))
def test_what_a_sentence_leads_into_is_capped_and_lies_after_it(rest, markup):
    entry = Entry.of(thread(None, f"«ask|See:»{rest}", markup=markup))
    quote = with_attachment(Quote.of(entry, entry.lines[0]))
    excerpts = [*quote.items, *filter(None, [quote.code])]
    assert len(excerpts) <= 5
    assert all(4 <= e.start < e.end <= 4 + len(rest) and e.text.count("\n") < 8 for e in excerpts)

import random

import pytest

from tests.made_up import thread
from threadsift.digest import Entry, Member, SimilarThreads, with_templates_marked
from threadsift.digest.documents import Document
from threadsift.digest.grouping import group
from threadsift.digest.index import Index


def entries(*threads):
    return with_templates_marked([Entry.of(thread(one) if isinstance(one, str) else one) for one in threads])


def groups(*threads):
    return group([Member.of(entry) for entry in entries(*threads)])


def titles(*threads):
    return [[member.title for member in found.members] for found in groups(*threads)]


@pytest.mark.parametrize(
    "pair",
    [
        ("Add a dark mode", "[Feature] Night theme, please"),
        ("Support for streaming output", "Stream the output?"),
        ("Export notes as PDF", "PDF export for notes"),
    ],
)
def test_other_wordings_of_one_request_are_grouped(pair):
    (found,) = groups(*pair)
    assert 0.3 < found.members[1].similarity <= 1


@pytest.mark.parametrize(
    "pair",
    [
        ("Support Notion as a data source", "Support Slack as a data source"),
        ("support notion as a data source", "support slack as a data source"),
        ("iOS: home screen widget for notes", "Android: home screen widget for notes"),
        ("Add the toolbar button for sharing", "Remove the toolbar button for sharing"),
        ("Convert csv to json files", "Convert json to csv files"),
        ("Client library for Python 3.12", "Client library for Python 3.13"),
        ("Syntax highlighting for C++", "Syntax highlighting for C#"),
    ],
)
def test_siblings_are_related_and_never_merged_even_with_the_same_body(pair):
    body = "«benefit|Our whole research team relies on it every single day.»"
    first, second = groups(*(thread(title, body) for title in pair))
    assert [related.member.title for related in first.related] == [pair[1]]
    assert [related.member.title for related in second.related] == [pair[0]]


def test_the_asks_can_agree_where_the_titles_do_not():
    train = thread("Editing on the train", "«intent|I wish notes could be edited offline and synced later.»")
    offline = thread("Offline editing", "«intent|Allow notes to be edited offline and synced later.»")
    assert len(groups(train, offline)) == 1


def test_two_siblings_do_not_meet_through_a_request_that_covers_both():
    both = thread("Import vault notes", "«intent|Import vault notes from Notion or from Evernote.»")
    found = titles(both, "Import vault notes from Notion", "Import vault notes from Evernote")
    assert sorted(map(len, found)) == [1, 2]


def test_template_text_and_empty_titles_count_for_nothing():
    template = "«explanation|Kindly describe the imaginary gadget which you desire in ample detail.»"
    given = entries(*(thread(name, f"## Idea\n{template} «intent|{name}!»") for name in ["Tabs", "Sync", "Fonts"]))
    assert SimilarThreads(given).nearest(given[0], 5) == []
    assert len(titles("Feature request", "Feature request")) == 2


def test_many_copies_in_several_wordings_make_one_group():
    assert len(titles(*["Add dark mode", "Dark theme please", "A night mode"] * 200)) == 1


@pytest.mark.parametrize(
    ("comment", "state", "is_grouped"),
    [
        ("Closing as a duplicate of #7.", "closed", True),
        ("Dupe of https://example.com/issues/7", None, True),
        ("Duplicate of #7.", "open", False),
        ("This is not a duplicate of #7.", "closed", False),
        ("Duplicate of #7?", "closed", False),
        ("Duplicate of other/repo#7.", "closed", False),
    ],
)
def test_a_thread_closed_as_a_duplicate_joins_its_original(comment, state, is_grouped):
    copy = thread("Several notes at once", "", f"«action_on_issue|{comment}»", state=state)
    found = groups(copy, thread("Tabs", id="7", url="https://example.com/issues/7"))
    assert (len(found) == 1) == is_grouped
    if is_grouped:
        original, duplicate = found[0].members
        assert (original.title, duplicate.called_duplicate.text) == ("Tabs", comment)


def test_an_error_line_finds_its_twin_in_the_same_project_only():
    log = "```\nIndexError: cursor_block out of range in paste_image\n```"
    crash, twin, _, _ = given = entries(
        thread("It crashes", log, project="a"),
        thread("Screenshots kill the editor", log, project="a"),
        thread("Slow start", "```\nloading 300 notes\n```", project="a"),
        thread("It crashes", log, project="b"),
    )
    similar = SimilarThreads(given)
    (match,) = similar.nearest(crash, 5)
    assert match.entry is twin
    assert not similar.is_same(crash, match)


def test_the_search_finds_what_comparing_every_pair_would():
    chance = random.Random(0)
    vocabulary = ["".join(chance.choices("bcdfghklmnpr", k=6)) for _ in range(300)]
    documents = [Document(" ".join(chance.choices(vocabulary, k=5))) for _ in range(300)] + [Document("")]
    index = Index(documents)
    for place in [*range(20), 300]:
        scores = index.scores(place, [other for other in range(len(documents)) if other != place])
        assert [score for _, score in index.nearest(place, 3)] == sorted(filter(None, scores), reverse=True)[:3]

import random

import pytest

from tests.made_up import thread
from threadsift.digest import Entry, Member, SimilarThreads, with_templates_marked, words
from threadsift.digest.closeness import Closeness
from threadsift.digest.documents import Document
from threadsift.digest.grouping.same import group
from threadsift.model.meaning import meanings_of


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
        ("Sort notes by date", "Allow sorting of notes by title"),
        ("Search the notes", "Search the notes by date and author"),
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


# Each line is one request. Every line has a sibling, a part or an opposite among the others.
REQUESTS = """
Add dark mode | Dark theme support | Please add a night mode, the white hurts my eyes | Black background option
Dark mode is too dark
Dark mode on iOS
Dark mode on Android | Android: night theme
Export to PDF | Save a note as a PDF file | Nice app, but I wish I could download my notes as PDF.
Export to CSV | CSV export for notes
Import PDF files
Include images in PDF export
Vim keybindings | Vim mode for the editor | Support vim key mappings
Emacs keybindings
Support Notion | Notion integration | Support Notion, it holds our whole wiki
Share sheet - the icons should be sortable
Share sheet - the preview should show a thumbnail
Support Slack
Support java
Support javascript
Spell check | Please add spellcheck because I make so many typos.
Allow subfolders | Nested folders
Nested tags
Bulk delete tasks | Remove multiple tasks at once
Bulk edit tasks
Two-factor authentication | Support 2FA
Enforce 2FA for all members
Emoji
Custom emoji | Let us use our own emojis
Show the password
Change the password
Duplicate a task | Clone an existing task
Duplicate a page of results
Docker image | Provide an official Docker image
ARM64 Docker image
"""


@pytest.mark.parametrize("seed", range(3))
def test_plain_other_words_make_one_request_and_siblings_stay_apart(seed):
    wanted = [line.split(" | ") for line in REQUESTS.strip().splitlines()]
    given = [title for wordings in wanted for title in wordings]
    random.Random(seed).shuffle(given)
    assert sorted(map(sorted, titles(*given))) == sorted(map(sorted, wanted))


def test_other_words_meet_in_a_project_too_large_to_compare_all_by_meaning():
    assert ["Two-factor authentication", "Support 2FA"] in titles(
        "Two-factor authentication", "Support 2FA", *(f"Support two factors of {number}" for number in range(320))
    )


def test_threads_that_share_many_words_are_related_though_their_meanings_differ():
    first, _ = groups(
        thread("Kiwi mango quota", "«intent|Limit uploads.»"), thread("Kiwi mango poem", "«intent|Rhyme.»")
    )
    assert [related.member.title for related in first.related] == ["Kiwi mango poem"]


def test_the_asks_can_agree_where_the_titles_do_not():
    train = thread("Editing on the train", "«intent|I wish notes could be edited offline and synced later.»")
    offline = thread("Offline editing", "«intent|Allow notes to be edited offline and synced later.»")
    assert len(groups(train, offline)) == 1


LOCK = "Lock the app with a password", "«intent|I want to protect my notes with a PIN or password when the app opens.»"
PROTECT = "Password protection", "«intent|Please let me lock the app so that nobody else can read my notes.»"


def test_a_paraphrase_is_grouped_unless_one_person_wrote_both():
    assert len(groups(thread(*LOCK, author="ana"), thread(*PROTECT, author="bo"), "Show lyrics")) == 2
    assert len(groups(thread(*LOCK, author="ana"), thread(*PROTECT, author="ana"), "Show lyrics")) == 3


def test_a_further_wording_does_not_part_two_paraphrases():
    assert len(groups(thread(*LOCK), thread(*PROTECT), thread("Locking with passwords", LOCK[1]))) == 1


@pytest.mark.parametrize("unrelated", [0, 60])
@pytest.mark.parametrize(
    "pair",
    [
        {"Attach images": "Let me attach images to a note.", "Video attachments": "I can attach images, so add video."},
        {"Sort by date": "Let me sort notes by date.", "Alphabetical sorting": "Sort notes by name, not only by date."},
    ],
)
def test_a_sibling_that_mentions_the_other_is_not_its_paraphrase(pair, unrelated):
    given = [thread(title, f"«intent|{ask}»") for title, ask in pair.items()]
    assert len(groups(*given, *(f"Theme {number}" for number in range(unrelated)))) == 2 + unrelated


def test_two_siblings_do_not_meet_through_a_request_that_covers_both():
    both = thread("Import vault notes", "«intent|Import vault notes from Notion or from Evernote.»")
    found = titles(both, "Import vault notes from Notion", "Import vault notes from Evernote")
    assert sorted(map(len, found)) == [1, 2]


def test_template_text_and_empty_titles_count_for_nothing():
    template = "«explanation|Kindly describe the imaginary gadget which you desire in ample detail.»"
    given = entries(*(thread(name, f"## Idea\n{template} «intent|{name}!»") for name in ["Tabs", "Sync", "Fonts"]))
    assert all(match.score < 0.15 for match in SimilarThreads(given).nearest(given[0], 5))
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
    match, *others = similar.nearest(crash, 5)
    assert match.entry is twin
    assert all(other.entry.project == "a" and other.score < 0.1 for other in others)


def test_meaning_finds_a_thread_that_shares_no_word():
    given = entries("The program freezes at launch", "Add a French translation", "App hangs on startup", "Print labels")
    best, second, *_ = SimilarThreads(given).nearest(given[0], 3)
    assert best.entry is given[2]
    assert 1 > best.score > 2 * second.score > 0


@pytest.mark.parametrize(
    "whereabouts",
    [
        [{"id": name} for name in ["NOTES-9", "NOTES-10", "NOTES-80", "NOTES-700"]],
        [{"id": name, "created_at": f"2025-0{month}-01"} for month, name in enumerate(["1", "4", "3", "2"], 1)],
    ],
)
def test_of_two_equal_threads_the_one_filed_nearer_is_first_and_a_copy_scores_one(whereabouts):
    names = ["Sync stalls on big files", "Sync is slow", "Print labels", "Sync is slow"]
    first, near, _, far = given = entries(*(thread(n, **w) for n, w in zip(names, whereabouts, strict=True)))
    similar = SimilarThreads(given[::-1])
    assert [match.entry for match in similar.nearest(first, 2)] == [near, far]
    assert similar.nearest(near, 1)[0].score == 1


def test_a_lone_or_empty_thread_has_no_neighbours():
    lone, empty, _ = given = entries(thread("Tabs", project="a"), thread("", project="b"), thread("Tabs", project="b"))
    similar = SimilarThreads(given)
    assert similar.nearest(lone, 5) == similar.nearest(empty, 5) == []


def test_a_text_has_one_meaning_whatever_stands_beside_it():
    texts = ["Undo a deleted note", "Restore notes from the trash", "Print address labels today", "word " * 100_000]
    together = meanings_of(texts)
    assert together[2] == pytest.approx(meanings_of(texts[2:3])[0], abs=1e-6)
    assert together[0] @ together[1] > 0.5 > 0.3 > together[0] @ together[2]


def test_the_search_finds_what_comparing_every_pair_would():
    chance = random.Random(0)
    vocabulary = ["".join(chance.choices("bcdfghklmnpr", k=4)) for _ in range(30)]
    documents = [Document(" ".join(chance.choices(vocabulary, k=3))) for _ in range(320)] + [Document("")]
    closeness = Closeness(documents)
    for place in [*range(20), 320]:
        pairs = closeness.compared(place, [other for other in range(len(documents)) if other != place])
        best = sorted((pair.score for pair in pairs if pair.score), reverse=True)[:3]
        assert [near.score for near in closeness.nearest(place, 3)] == pytest.approx(best, abs=2e-4)


def test_notes_are_no_negation():
    assert words.stems("notes, a note") == {"note"}
    assert words.stems("It doesn't sync") == {"not", "sync"}

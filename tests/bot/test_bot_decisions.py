import pytest

from tests.bot.cases import CRASH, DARK, EXPORT, OFFLINE
from threadsift import mark


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_bot_labels_as_it_was_told(github, triage):
    github.open(*OFFLINE)
    github.open(*CRASH)
    mark("not-request", "acme/notes#1")
    mark("request", "acme/notes#2")
    triage("--apply", "--digest")
    assert [github.issues[number].labels for number in (1, 2)] == [[], ["enhancement"]]
    assert (CRASH[0] in github.issues[3].body, OFFLINE[0] in github.issues[3].body) == (True, False)
    assert "no such file" in triage("--decisions", "missing.jsonl", status=1)


def test_its_comment_names_what_was_marked_the_same(github, triage):
    github.open(*EXPORT, labels=["enhancement"])
    github.open(*OFFLINE)
    mark("same", "acme/notes#1", "acme/notes#2")
    triage("--apply", settings="comment = true")
    assert EXPORT[0] in github.own_comments(2)[0]


def test_the_digest_issue_leads_with_what_changed_and_keeps_it_for_a_week(github, triage):
    def lead():
        triage("--apply", "--digest")
        return github.issues[3].body.partition("## What changed")[2].partition("\n## ")[0]

    github.open(*OFFLINE)
    github.open(*EXPORT)
    assert "no change" in lead()
    github.open(*DARK)
    github.issues[1].votes = 7
    github.change(2, is_closed=True, labels=["wontfix"])
    news = lead()
    assert "1 new, 1 up, 1 declined" in news
    assert all(text in news for text in [DARK[0], "+7 votes", EXPORT[0]])
    github.now += 8 * 86_400
    assert lead() == news
    github.now += 8 * 86_400
    assert "no change" in lead()

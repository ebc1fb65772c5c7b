import re

import pytest
from markdown_it import MarkdownIt

from tests.bot.cases import ASK, CRASH, DARK, EXPORT, LOUD, OFFLINE, OFFLINE_AGAIN, WHY, sign_in_as_app
from tests.standins import Chat, Reply
from threadsift import Thread
from threadsift.bot import markers
from threadsift.bot.comment import comment_on
from threadsift.digest import make_digest
from threadsift.reports.markdown_text import length
from threadsift.store import store_path

COMMENTS = "comment = true"


def test_one_comment_gives_the_ask_the_why_and_similar_requests(github, triage):
    github.open(*OFFLINE_AGAIN, labels=["enhancement"])
    for texts in OFFLINE, CRASH:
        github.open(*texts)
    triage("--apply", settings=COMMENTS)
    (comment,) = github.own_comments(2)
    assert f"**Ask:** {ASK}\n- **Why:** {WHY}\n- **Similar:** [#\u200b1]" in comment
    triage("--apply", settings=COMMENTS)
    assert [write.path.split("/issues/")[1] for write in github.writes] == ["2/comments", "2/labels"]


@pytest.mark.parametrize("login", ["sifter[bot]", "maintainer"])
def test_it_edits_its_own_comment_on_page_2_and_ignores_a_pasted_marker(github, triage, login):
    github.login = login
    github.open(*OFFLINE, "+1", "Yes")
    for author in "mallory", "other[bot]":
        github.comment(1, f"{markers.COMMENT}\nMine", author=author)
    triage("--apply", settings=COMMENTS)
    github.change(1, title=EXPORT[0], body=EXPORT[1])
    assert "edited its comment" in triage("--apply", settings=COMMENTS)
    (comment,) = github.own_comments(1)
    assert "one archive" in comment
    assert ASK not in comment
    assert [comment.body for comment in github.issues[1].comments[2:4]] == [f"{markers.COMMENT}\nMine"] * 2

    github.change(1, title="", body="")
    triage("--apply", settings=COMMENTS)
    assert "nothing to quote" in github.own_comments(1)[0]
    github.issues[1].comments.pop()
    github.change(1, title=OFFLINE[0], body=OFFLINE[1])
    triage("--apply", settings=COMMENTS)
    assert github.own_comments(1) == []


@pytest.mark.parametrize("login", ["maintainer", "sifter[bot]", "github-actions[bot]", "unknown[bot]"])
def test_comments_need_no_graphql_and_no_sync(github, triage, monkeypatch, login):
    github.login = login
    monkeypatch.delenv("GITHUB_EVENT_PATH", raising=False)
    if login == "sifter[bot]":
        sign_in_as_app(github, monkeypatch)
    elif login == "github-actions[bot]":
        monkeypatch.setenv("GITHUB_EVENT_PATH", "event.json")
    github.intercept = lambda request: request.path.endswith(("/graphql", "/issues/comments")) and github.not_found()
    github.open(*OFFLINE)
    triage("--apply", settings=COMMENTS)
    github.change(1, title=EXPORT[0], body=EXPORT[1])
    shown = triage("--apply", settings=COMMENTS, status=int(login == "unknown[bot]"))
    assert ("cannot tell its own posts" if login == "unknown[bot]" else "edited its comment") in shown
    assert len(github.own_comments(1)) == 1
    assert not store_path().exists()


def test_a_comment_whose_answer_is_lost_is_not_doubled(github, triage):
    github.open(*OFFLINE)
    github.after_write = lambda request: Reply({}, 502) if len(github.writes) <= 2 else None
    triage("--apply", settings=COMMENTS)
    assert (len(github.own_comments(1)), github.issues[1].labels) == (1, ["enhancement"])


def test_an_issue_that_no_listing_shows_yet_gets_its_comment(github, triage):
    github.open(*OFFLINE)
    github.intercept = lambda request: Reply([]) if request.path.endswith("/issues") else None
    triage("--apply", "--issue", 1, settings=COMMENTS)
    assert ASK in github.own_comments(1)[0]


@pytest.mark.parametrize("nearest", [2, 50])
def test_a_shared_template_makes_nothing_similar(github, triage, monkeypatch, nearest):
    monkeypatch.setattr("threadsift.bot.neighbours._NEAREST", nearest)
    github.open(*CRASH)
    template = (
        "I would like the notes team to consider adding this improvement to the desktop application soon. "
        "The roadmap committee reviews every submitted proposal during its quarterly planning meeting.\n\n"
    )
    for title, body in OFFLINE, EXPORT, DARK:
        github.open(title, template + body)
    triage("--apply", settings=f"{COMMENTS}\nthresholds.feature = 0.5")
    comments = [comment for number in github.issues for comment in github.own_comments(number)]
    assert len(comments) == 3
    assert not re.search("Similar|notes team|roadmap", " ".join(comments))


def test_quoted_text_pings_nobody_and_links_to_nothing(github, triage, chat):
    github.open(*LOUD)
    triage("--apply", "--digest", settings=f"{COMMENTS}\n[thresholds]\nfeature = 0.5")
    for post in github.own_comments(1)[0], github.issues[2].body:
        page = MarkdownIt().render(post)
        assert "everyone" in page
        assert not re.search(r"@\w|#\d|<img|<at>|<!channel", page)
        assert all(link.startswith(github.web) for link in re.findall('href="(.*?)"', page))
    (alert,) = chat.alerts
    assert "everyone" in alert
    assert not re.search(r"@\w|#\d|[<>]|\]\(|://", alert.removesuffix(github.thread_url(1)))


def test_an_oversized_comment_is_cut_and_says_so(analyzer):
    thread = Thread(id="1", title=OFFLINE[0], body=OFFLINE[1])
    (request,) = make_digest(analyzer.analyze([thread])).requests
    whole = comment_on(request.lead.entry, request)
    cut = comment_on(request.lead.entry, request, room=length(whole) - 1)
    assert length(cut) < length(whole)
    assert "Cut to fit" not in whole
    assert "Cut to fit" in cut
    assert ASK in cut


def test_one_digest_issue_is_kept_up_to_date_until_it_is_closed(github, triage):
    github.open(*OFFLINE)
    github.open(CRASH[0], f"{markers.DIGEST}\n{CRASH[1]}", author="mallory")
    assert "Opened the digest issue, #3." in triage("--apply", "--digest")
    assert "#3, is up to date" in triage("--apply", "--digest")
    github.open(*DARK)
    github.issues[1].votes = 7  # which changes no date
    assert "Updated the digest issue, #3." in triage("--apply", "--digest")
    digest = github.issues[3]
    assert "2 requests in 3 threads" in digest.body
    assert "7 votes" in digest.body
    assert digest.labels == []

    del github.issues[4]
    triage("--apply", "--digest")
    assert DARK[0] not in digest.body
    github.change(3, is_closed=True)
    assert "#3, is closed" in triage("--apply", "--digest")
    assert len(github.issues) == 3


def test_an_oversized_digest_is_cut_and_says_so(github, triage, monkeypatch):
    monkeypatch.setattr("threadsift.bot.digest_issue.LONGEST_ISSUE", 800)
    for texts in OFFLINE, EXPORT, DARK:
        github.open(*texts)
    assert "Cut to fit" in triage("--apply", "--digest")
    assert "Cut to fit" in github.issues[4].body
    assert length(github.issues[4].body) <= 800


def test_a_single_run_alerts_only_when_it_adds_the_label(github, triage, chat):
    github.open(*OFFLINE)
    github.open(*DARK, labels=["enhancement"])
    chat.fail(Reply({}, 500))
    for _ in range(2):
        triage("--apply")
    assert chat.alerts == [f"Request in acme/notes: Offline editing\nAsk: {ASK}\nWhy: {WHY}\n{github.thread_url(1)}"]


def test_a_dead_target_holds_up_nothing_and_its_url_stays_secret(github, triage, chat, monkeypatch):
    github.open(*OFFLINE)
    with Chat() as dead:
        dead.fail(Reply({}, 500), times=99)
        monkeypatch.setenv("THREADSIFT_ALERT_URLS", f"{dead.address},\n{chat.address}\n")
        shown = triage("--apply", status=1)
    assert "No alert reached address 1 in THREADSIFT_ALERT_URLS for issue 1." in shown
    assert (len(dead.requests), len(chat.alerts), github.issues[1].labels) == (3, 1, ["enhancement"])
    monkeypatch.setenv("THREADSIFT_ALERT_URLS", f"{chat.address} nonsense://{chat.secret}")
    shown += triage("--apply", status=1)
    assert "does not understand address 2" in shown
    assert chat.secret not in shown

import io
import json
import zipfile

import pytest

from threadsift import ThreadsiftError, read
from threadsift.sources.formats.mail.quotes import own_words


def mail(number, subject, body, *headers):
    lines = [
        f"From kim at example.org  Thu Apr {number:2} 11:06:56 2016",
        "From: kim at example.org (=?utf-8?q?K=C3=ADm?=)",
        f"Date: Thu, {number} Apr 2016 11:06:56 +0200",
        f"Subject: {subject}",
        f"Message-ID: <{number}@example.org>",
    ]
    return "\n".join([*lines, *headers, "", body, "", ""])


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_mails_are_threaded(threads_of, ending):
    archive = [
        mail(1, "[dev] Tabs", "Please.\n\nFrom what I see, it helps.\n>From here too."),
        mail(2, "[dev] Tabs", "A thread of its own."),
        mail(3, "Changed subject", "> Please.\nYes.", "In-Reply-To: <1@example.org>"),
        mail(4, "Re: [dev] Zoom", "One.", "References: <missing@example.org>"),
        mail(5, "Other", "Two.", "References: <missing@example.org>"),
        mail(
            6,
            "[dev] RE: Zoom",
            "<p>Caf=E9</p>",
            "Content-Type: text/html; charset=latin-1",
            "Content-Transfer-Encoding: quoted-printable",
        ),
    ]
    threads = threads_of("".join(archive).replace("\n", ending))
    assert [(t.title, [post.body for post in (t, *t.comments)]) for t in threads] == [
        ("[dev] Tabs", ["Please.\n\nFrom what I see, it helps.\nFrom here too.", "Yes."]),
        ("[dev] Tabs", ["A thread of its own."]),
        ("[dev] Zoom", ["One.", "Two.", "Café"]),
    ]
    assert (threads[0].author, threads[0].created_at) == ("Kím", "2016-04-01T09:06:56Z")


def test_a_thread_runs_across_monthly_archives(write):
    write(mail(9, "Re: Tabs", "Yes.", "In-Reply-To: <1@example.org>"), "list/April.txt")
    (thread,) = read(write(mail(1, "Tabs", "Please."), "list/March.txt").parent)
    assert (thread.body, thread.comments[0].body) == ("Please.", "Yes.")


def test_an_archive_cut_in_a_mails_headers(threads_of):
    with pytest.raises(ThreadsiftError, match=r"line 9.*cut short"):
        threads_of(mail(1, "Tabs", "Please.") + mail(2, "Zoom", "Please.")[:120])


@pytest.mark.parametrize(
    "body",
    [
        "Yes.\n\nOn Mon, 4 Apr 2016 at 10:00, Kim <k@example.org>\nwrote:\n\n> Tabs?\n>> Zoom?",
        "Am 04.04.2016 um 10:00 schrieb Kim:\n> Tabs?\n\nYes.\n-- \nSam, Acme Ltd",
        "On Mon, 4 Apr 2016 at 10:00, Kim wrote:\n> Tabs?\nYes.\n\nSent from my phone",
        "Yes.\n\nOn Apr 4, 2016 10:00 AM, Kim wrote:\n\nTabs?",
        "Yes.\n\nFrom: Kim\nSent: Monday\nTo: dev\nSubject: Tabs\n\nTabs?",
        "Yes.\n-----Original Message-----\nTabs?",
        f"Yes.\n{'_' * 47}\nDev mailing list\ndev at example.org",
        "Yes.\n-------------- next part --------------\nAn HTML attachment was scrubbed...",
    ],
)
def test_only_the_senders_words_stay(body):
    assert own_words(body) == "Yes."


def test_a_python_session_is_no_quote():
    assert own_words("See:\n\n>>> 1 + 1\n2") == "See:\n\n>>> 1 + 1\n2"


def message(second, text, **more):
    return {"type": "message", "user": "U1", "ts": f"170000000{second}.000100", "text": text, **more}


SLACK = {
    "users.json": [
        {"id": "U1", "name": "k", "profile": {"real_name": "Kim"}},
        {"id": "U2", "name": "sam", "profile": {}},
    ],
    "channels.json": [{"id": "C1", "name": "help", "members": []}],
    "help/2023-11-14.json": [
        message(0, "joined", subtype="channel_join"),
        message(
            1, "<@U2> see <#C1> &amp; <https://a.example|this>:```a &lt; b```", reactions=[{"name": "+1", "count": 2}]
        ),
    ],
    "help/2023-11-15.json": [message(2, "Done", thread_ts="1700000001.000100", user="U2")],
    "D01ABCDEFG/2023-11-15.json": [message(3, "Between us")],
}


@pytest.mark.parametrize("source", ["slack", "slack/help", "slack.zip"])
def test_slack(write, tmp_path, source):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, records in SLACK.items():
            write(records, f"slack/{name}")
            archive.writestr(name, json.dumps(records))
    write(packed.getvalue(), "slack.zip")
    (thread,) = read(tmp_path / source)
    assert thread.body == "@sam see #help & [this](https://a.example):\n```\na < b\n```"
    assert (thread.author, thread.project, thread.source, thread.reactions, thread.created_at) == (
        "Kim",
        None,
        "help",
        2,
        "2023-11-14T22:13:21Z",
    )
    assert [(post.author, post.body) for post in thread.comments] == [("sam", "Done")]

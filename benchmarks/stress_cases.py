"""Texts and files that make parsers quadratic, and threads at each stated limit."""

import csv
import io
import json
from collections.abc import Callable
from dataclasses import dataclass
from html import escape

from threadsift.core.limits import LARGEST_POST_BYTES, LARGEST_RECORD_CHARACTERS, MOST_SENTENCES

BEFORE = {"id": "A-1", "title": "Offline editing", "body": "Please let me edit notes on the train."}
AFTER = {"id": "A-3", "title": "Crash on export", "body": "The app closes when I export a long note."}


@dataclass(frozen=True)
class Repeated:
    """`unit` over and over, between `start` and `end`."""

    unit: str
    start: str = ""
    end: str = ""

    def times(self, count: int) -> str:
        return self.start + self.unit * count + self.end

    def filling(self, size: int) -> str:
        """At most that many bytes."""
        frame, unit = (len(text.encode(errors="surrogatepass")) for text in (self.start + self.end, self.unit))
        return self.times((size - frame) // unit)


TEXTS = {
    "no spaces": Repeated("x"),
    "stops": Repeated(".", "Wait", "x"),
    "wide stops": Repeated("。", "同期", "」と"),
    "spaces": Repeated(" ", "I want", "it"),
    "double spaces": Repeated("Word  "),
    "blank lines": Repeated("\n", "I want", "it"),
    "NUL bytes": Repeated("ab\x00"),
    "lone surrogates": Repeated("ab\ud83d "),
    "invisible marks": Repeated("ab\u200b"),
    "combining marks": Repeated("\u0301", "I want e"),
    "open brackets": Repeated("["),
    "open links": Repeated("[a]("),
    "open images": Repeated("![a](b "),
    "open braces": Repeated("{"),
    "open tags": Repeated("<a "),
    "open comments": Repeated("a <!--"),
    "open elements": Repeated("<pre>"),
    "open emphasis": Repeated("**a _b ~~c +d "),
    "unclosed {code}": Repeated("{code:java"),
    "unclosed {quote}": Repeated("{quote}", "{code}"),
    "backticks": Repeated("`"),
    "spaced backticks": Repeated("`a` "),
    "unclosed fences": Repeated("```a\n"),
    "deep quote": Repeated(">", end=" I want it."),
    "deep list": Repeated("- ", end="I want it."),
    "quoted lines": Repeated("> a\n"),
    "table cells": Repeated("|ab"),
    "entities": Repeated("&amp;"),
    "prefixes": Repeated("[Bug] "),
    "addresses in code": Repeated("http://", "I want `", "` to work."),
    "words in code": Repeated("ab ", "I want `", "` to work."),
    "words in a heading": Repeated("ab ", "## I want "),
    "at signs in a heading": Repeated("@", "## a<"),
    "colons after bold": Repeated(": ", "**a**"),
    "one address": Repeated("a/", "See https://"),
}

HTML = {
    "open tags": Repeated("<a ", end=">"),
    "open values": Repeated('<a b="', end=">"),
    "tags in values": Repeated('"b="<a ', '<a b="'),
    "attributes": Repeated("b=c ", "<a ", ">"),
    "open comments": Repeated("<!-- >"),
    "open declarations": Repeated("<![<?"),
    "open scripts": Repeated("</ ", "<script>"),
    "deep elements": Repeated("<div><b>a"),
    "lines in deep quotes": Repeated("a<br>", "<blockquote>" * 100),
    "lines in deep lists": Repeated("a<br>", "<ul><li>" * 50),
    "huge number": Repeated("9", "&#", ";"),
    "parent links": Repeated("parentIssue", "<a ", ">"),
}

MAILS = {  # what follows the usual headers
    "attributions": Repeated(">\n", "\n" + ("On 1 " + "1:11@" * 58 + "\n") * 3),
    "long line before quotes": Repeated(">\n", "\n" + "a" * 1_000_000 + " \n"),
    "dated lines": Repeated("On " + "1:11" * 10 + " " * 330 + "\n", "\n"),
    "header lines": Repeated("From: a\nTo: b\n", "\n"),
    "reply prefixes": Repeated("Re: ", "Subject: ", "\n\nText"),
    "encoded words": Repeated("=?utf-8?q?a?= ", "Subject: ", "\n\nText"),
    "comments in the sender": Repeated("(", "From: ", "\n\nText"),
    "parameters": Repeated(";", 'Content-Type: text/plain; a="', "\n\nText"),
    "parts in parts": Repeated("Content-Type: message/rfc822\n\n", end="Text"),
    "punycode": Repeated("a", "Content-Type: text/plain; charset=punycode\n\n"),
}


def as_json_lines(*records: dict) -> str:
    return "".join(json.dumps(record) + "\n" for record in (BEFORE, *records, AFTER))


def in_each_markup(text: str) -> str:
    posts = [{"title": "I want it", "body": text, "markup": markup} for markup in ("markdown", "jira", "plain")]
    return as_json_lines(*({"id": str(number)} | post for number, post in enumerate([*posts, {"title": text}])))


def as_csv(body: str) -> str:
    written = io.StringIO()
    csv.writer(written).writerows([BEFORE.keys(), BEFORE.values(), ["A-2", "I want it", body], AFTER.values()])
    return written.getvalue()


def as_xml(html: str) -> str:
    item = "<item><key>{id}</key><summary>{title}</summary><description>{body}</description></item>"
    threads = BEFORE, {"id": "A-2", "title": "I want it", "body": escape(html)}, AFTER
    return f"<rss><channel>{''.join(map(item.format_map, threads))}</channel></rss>"


def as_html_table(html: str) -> str:
    row = "<tr><td>{id}</td><td>{title}</td><td>{body}</script></td></tr>"
    threads = {key: key for key in BEFORE}, BEFORE, {"id": "A-2", "title": "I want it", "body": html}, AFTER
    return f"<table>{''.join(map(row.format_map, threads))}</table>"


def as_mbox(rest: str) -> str:
    first, last = (f"Subject: {thread['title']}\n\n{thread['body']}" for thread in (BEFORE, AFTER))
    start = "From kim Mon Mar  4 10:00:00 2024\nMessage-ID: <{}@example.com>\n"
    return "".join(f"{start.format(number)}{mail}\n\n" for number, mail in enumerate([first, rest, last]))


def as_wide_table(columns: int) -> str:
    """Jira gives each comment a column."""
    rows = [BEFORE, {"id": "A-2", "title": "Busy", "body": "I want it." + ",04/Mar/24 9:05 AM;kim;+1" * columns}, AFTER]
    header = "Issue key,Summary,Description" + ",Comment" * columns
    return "\n".join([header, *(",".join(row.values()) for row in rows), ""])


@dataclass(frozen=True)
class Case:
    name: str
    content: Callable[[], str]
    outcome: str | None = None  # "judged", "over a limit" or "refused"; None if either of the first two will do


def _one(**fields: object) -> str:
    return as_json_lines({"id": "A-2", "title": "I want it"} | fields)


def _log(size: int) -> str:
    return Repeated("2024-03-04 10:00:00 WARN [main] pool.Worker - retrying the request\n").filling(size).ljust(size)


def _sentences(count: int) -> list[str]:
    """All different, so that each is encoded. The title is one more."""
    return [f"Add item{number}!" for number in range(count - 1)]


def _crowded() -> str:
    """The most that is held at once: the language identifier, and threads at the limit in a row."""
    foreign = {"id": "0", "title": "Bitte ermöglicht das Bearbeiten von Notizen ohne Netz"}
    body = " ".join(_sentences(MOST_SENTENCES))
    return as_json_lines(
        foreign, *({"id": verb, "title": "I want it", "body": body.replace("Add", verb)} for verb in ("Add", "Fix"))
    )


def _deep_document(depth: int) -> str:
    document = '{"type":"blockquote","content":[' * depth + '{"type":"text","text":"Add it."}' + "]}" * depth
    return as_json_lines({"key": "A-2", "fields": {"summary": "I want it", "description": "?"}}).replace(
        '"?"', document
    )


_WHOLE_POSTS = ["no spaces", "stops", "NUL bytes", "spaced backticks", "words in code", "words in a heading"]


def cases(count: int) -> list[Case]:
    """`count` is how often each text is repeated."""
    size, cell, most, over = LARGEST_POST_BYTES, LARGEST_RECORD_CHARACTERS, MOST_SENTENCES, "over a limit"
    limits = [
        Case("post at 10 MB", lambda: _one(body=_log(size)), "judged"),
        Case("post a byte over", lambda: _one(body=_log(size + 1)), over),
        Case("comment of wide characters at 10 MB", lambda: _one(comments=[{"body": "😀" * (size // 4)}]), "judged"),
        Case("comment a character over", lambda: _one(comments=[{"body": "😀" * (size // 4 + 1)}]), over),
        Case("title a byte over", lambda: _one(title="x" * (size + 1)), over),
        Case("50,000 sentences in a post", lambda: _one(body=" ".join(_sentences(most))), "judged"),
        Case("50,001 sentences in a post", lambda: _one(body=" ".join(_sentences(most + 1))), over),
        Case("50,000 sentences in comments", lambda: _one(comments=[{"body": "I want it."}] * (most - 1)), "judged"),
        Case("50,001 sentences in comments", lambda: _one(comments=[{"body": "I want it."}] * most), over),
        Case("50,000 sentences twice, and German", _crowded),
        Case("50,000 headings", lambda: _one(body="## Notes\n" * most), "judged"),
        Case("50,001 headings", lambda: _one(body="## Notes\n" * (most + 1)), over),
        Case("cell at the most characters", lambda: as_csv("x" * cell), over),
        Case("cell a character over", lambda: as_csv("x" * (cell + 1)), "refused"),
        Case("JSON record of 40 MB", lambda: _one(body="x" * cell), over),
        Case("JSON nested 900 deep", lambda: _deep_document(448), "judged"),
        Case("JSON nested 100,000 deep", lambda: _deep_document(50_000), "refused"),
    ]
    for depth in (100, 101):
        nested = "".join(f"{'  ' * level}- I want it.\n{'>' * level} So do I.\n" for level in range(1, depth + 1))
        limits += [
            Case(f"markup nested {depth} deep", lambda text=nested: in_each_markup(text), "judged"),
            Case(f"HTML nested {depth} deep", lambda depth=depth: as_xml("<div>" * depth + "Add it."), "judged"),
            Case(f"document nested {depth} deep", lambda depth=depth: _deep_document(depth), "judged"),
        ]
    return [
        *(Case(f"limit: {case.name}", case.content, case.outcome) for case in limits),
        *(Case(f"10 MB: {name}", lambda name=name: in_each_markup(TEXTS[name].filling(size))) for name in _WHOLE_POSTS),
        *repetitions(count),
    ]


def repetitions(count: int) -> list[Case]:
    kinds = [("text", TEXTS, in_each_markup), ("HTML", HTML, as_xml), ("page", HTML, as_html_table)]
    found = [
        # A unit of many characters is repeated less often, to stay under the size of a post.
        Case(f"{kind}: {name}", lambda text=text, file=file: file(text.times(count // (1 + len(text.unit) // 30))))
        for kind, texts, file in [*kinds, ("mail", MAILS, as_mbox)]
        for name, text in texts.items()
    ]
    return [
        *found,
        Case("table: a column for each comment", lambda: as_wide_table(count // 4)),
        Case("table: spaces in a name", lambda: as_csv("Add it.").replace("body", f"body,a{' ' * count}b", 1)),
        Case("JSON: a long key", lambda: as_json_lines({"notes" * count + "\n": [], "id": "A-2", "title": "Add it"})),
    ]

"""Reads one mail: who wrote what, when, and in answer to which."""

import codecs
import email
import re
from contextlib import suppress
from dataclasses import dataclass
from email.errors import CloseBoundaryNotFoundDefect, HeaderParseError
from email.header import decode_header
from email.message import Message as Part
from email.parser import BytesHeaderParser
from email.policy import Compat32
from email.utils import parseaddr
from itertools import pairwise
from typing import Any

from threadsift.core.threads import Post
from threadsift.sources.formats.mail.quotes import own_words
from threadsift.sources.parsing.dates import iso_date
from threadsift.sources.parsing.decoding import encoding_of
from threadsift.sources.parsing.fields import person
from threadsift.sources.parsing.html_text import to_markdown
from threadsift.sources.reading import Origin

_MESSAGE_ID = re.compile(r"<([^<>]+)>")
_EXPUNGED = re.compile(r"\w{3}[89a-fA-F]")  # the flag 0x0008
_PIPERMAIL_SENDER = re.compile(r"\S+ (?:at|en) \S+ \((?P<name>.*)\)")
# The standard library takes quadratic time, or recurses without end, on long headers of these three kinds.
_ENCODED_WORDS = re.compile(r"=\?[^?]+\?[bBqQ]\?[^?]*\?=(?: =\?[^?]+\?[bBqQ]\?[^?]*\?=){0,1000}")
_LONGEST_MIME_HEADER = 2000
_LONGEST_ADDRESS = 200
_NOT_CHARSETS = {"punycode", "idna", "unicode-escape", "raw-unicode-escape"}  # Python's own codecs


class _Policy(Compat32):
    def header_fetch_parse(self, name: str, value: str) -> Any:
        return super().header_fetch_parse(name, value[:_LONGEST_MIME_HEADER])


@dataclass(frozen=True, slots=True)
class Message:
    identifier: str | None
    answers: tuple[str, ...]
    subject: str
    mailing_list: str | None
    post: Post
    is_cut_short: bool
    is_deleted: bool  # Thunderbird keeps such a mail until its folder is compacted


def parse_message(content: bytes, origin: Origin) -> Message:
    fallback = origin.run.hints.encoding
    try:
        mail = email.message_from_bytes(content, policy=_Policy())
        body = _body(mail, fallback)
    except (RecursionError, TypeError, ValueError):  # parts nested hundreds deep, or parameters that break RFC 2231
        mail = BytesHeaderParser().parsebytes(content)
        body = _text(content.partition(b"\n\n")[2], fallback)
        origin.warn("a mail's parts cannot be told apart, so its body was read as it stands.")
    headers = {name.lower(): value for name, value in reversed(list(mail.raw_items()))}

    def header(name: str) -> str:
        return _header_text(headers.get(name, ""), fallback)

    def identifiers(name: str) -> list[str]:
        return ["".join(found.split()) for found in _MESSAGE_ID.findall(header(name))]

    is_automatic = header("auto-submitted").lower() not in ("", "no") or "x-jenkins-job" in headers
    address = header("archived-at").strip("<> ")
    return Message(
        identifier=next(iter(identifiers("message-id")), None),
        answers=(*identifiers("references"), *identifiers("in-reply-to")[:1]),
        subject=header("subject"),
        mailing_list=next(iter(identifiers("list-id")), None),
        post=Post(
            body=own_words(body) or None,
            author=person(_sender(header("from"))),
            is_bot=is_automatic or None,
            created_at=iso_date(header("date")),
            url=address if address.startswith("http") else None,
        ),
        is_cut_short=any(isinstance(defect, CloseBoundaryNotFoundDefect) for defect in mail.defects),
        is_deleted=bool(_EXPUNGED.fullmatch(header("x-mozilla-status"))),
    )


def _sender(text: str) -> str | None:
    if pipermail := _PIPERMAIL_SENDER.fullmatch(text):
        return pipermail["name"] or text
    name, bracket, _ = text.rpartition("<")
    return (name.strip(' "') if bracket else parseaddr(text[:_LONGEST_ADDRESS])[0]) or text.strip("<> ") or None


def _header_text(value: str, fallback: str | None) -> str:
    value = " ".join(_text(value.encode("ascii", "surrogateescape"), fallback).split())
    with suppress(HeaderParseError, UnicodeError):
        return _ENCODED_WORDS.sub(_encoded_words, value)
    return value


def _encoded_words(words: re.Match[str]) -> str:
    return "".join(part if isinstance(part, str) else _text(part, charset) for part, charset in decode_header(words[0]))


def _body(mail: Part, fallback: str | None) -> str:
    parts = [part for part in mail.walk() if part.get_content_disposition() != "attachment"]
    for kind in ("text/plain", "text/html"):
        texts: list[str] = []
        for before, part in pairwise([mail, *parts]):
            # The text goes on after a picture in its midst. Other further parts are footers and forwarded mails.
            is_own = not texts or before.get_content_maintype() == "image"
            if is_own and part.get_content_type() == kind and isinstance(raw := part.get_payload(decode=True), bytes):
                text = _text(raw, part.get_content_charset() or fallback).replace("\r\n", "\n")
                if text.strip():
                    texts.append(to_markdown(text) if kind == "text/html" else _unwrapped(text, part))
        if texts:
            return "\n\n".join(texts)
    return ""


def _unwrapped(text: str, part: Part) -> str:
    """In format=flowed, a space at the end of a line says that the paragraph goes on."""
    if str(part.get_param("format")).lower() != "flowed":
        return text
    space = "" if str(part.get_param("delsp")).lower() == "yes" else " "
    return re.sub(r"(?m)^(?!>|-- $)(.*) \n(?![>\n])", lambda line: line[1] + space, text)


def _text(content: bytes, charset: str | None) -> str:
    """Mail names its charset wrongly, or not at all, too often to refuse an archive for it."""
    with suppress(LookupError, ValueError):
        if codecs.lookup(charset or "utf-8").name not in _NOT_CHARSETS:
            return content.decode(charset or "utf-8")
    return content.decode(encoding_of(content) or "cp1252", errors="replace")

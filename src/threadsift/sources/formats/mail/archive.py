"""Splits an archive into its mails."""

import re
from collections.abc import Iterable
from itertools import chain, pairwise

from threadsift.sources.formats.mail.conversations import Mail
from threadsift.sources.formats.mail.messages import Message, parse_message
from threadsift.sources.reading import Origin, Skip

# Pipermail does not escape body lines that start with "From ", so only a line with a whole date parts two mails,
# or one with nothing more, as Thunderbird writes.
_SEPARATOR_PATTERN = (
    r"From (?:-? *|.{0,300}\b(?:[A-Z][a-z]{2},? +(?:[A-Z][a-z]{2} +\d\d?|\d\d? [A-Z][a-z]{2} \d{4})|\d{4}-\d\d-\d\d)"
    r" +\d\d?:\d\d[\w :+-]*)\r?\n"
)
_HEADER_PATTERN = r"[A-Za-z][\w-]*:"
_SEPARATOR, _HEADER = re.compile(_SEPARATOR_PATTERN.encode()), re.compile(f"{_HEADER_PATTERN}|>From ".encode())
_ARCHIVE = re.compile(rf"\s*{_SEPARATOR_PATTERN}{_HEADER_PATTERN}")
_HEADERS = re.compile(rf"(?:{_HEADER_PATTERN}.*\n(?:[ \t].*\n)*+){{3,}}+")
_OF_A_REAL_MAIL = re.compile(r"^(?:message-id|received|mime-version):", re.IGNORECASE | re.MULTILINE)


def starts_as_mail(head: str) -> bool:
    headers = _HEADERS.match(head)
    return bool(_ARCHIVE.match(head) or (headers and _OF_A_REAL_MAIL.search(headers[0])))


def collect_mail(lines: Iterable[bytes], origin: Origin) -> None:
    message: list[bytes] = []
    start, is_first = 1, True
    for number, (line, following) in enumerate(pairwise(chain(lines, [b""])), start=1):
        line = line.removeprefix(b"\xef\xbb\xbf")
        if _SEPARATOR.match(line) and (_HEADER.match(following) or not following):
            if message:
                with origin.translating(start):
                    _add(parse_message(b"".join(message), origin), origin)
            message, start, is_first = [], number, False
        elif message or line.strip():
            message.append(line[1:] if line.startswith(b">From ") else line.replace(b"\r\n", b"\n"))
    with origin.translating(start):
        last = parse_message(b"".join(message), origin)
        if (last.is_cut_short and message[-1].strip()) or (b"\n" not in message and not is_first):
            raise origin.error(start, "the mail that starts here is cut short. Download the archive again.")
        _add(last, origin)


def _add(message: Message, origin: Origin) -> None:
    if message.is_deleted:
        origin.run.tally.skip(Skip.DELETED)
    else:
        origin.run.collector(Mail).add(message, origin.run.tally)

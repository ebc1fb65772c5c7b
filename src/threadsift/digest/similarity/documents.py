"""What is compared of a thread or an ask."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from threadsift.digest.asks.members import Member
from threadsift.digest.entries import Entry, Line
from threadsift.digest.similarity.words import without_links, words_of

_LONGEST_SUBJECT, _LONGEST_OPENING, _LONGEST_REST = 250, 420, 800
_LEAST_ASK, _LEAST_REASON = 0.4, 0.4
_FEWEST_SHARING_A_TITLE = 3
_MOST_WORDS_IN_AN_ANSWER = 4
_ENDS_IN_A_HEADING = re.compile(r"(?:^|\n)(?:#{1,6} .*|h[1-6]\. .*|\*\*.*\*\*:?)\s*\Z")


class Document(NamedTuple):
    subject: str  # the title, or what stands in for it
    ask: str  # the sentence that asks most clearly; the subject if none does
    opening: str  # the subject and the start of the prose
    language: str | None = None
    author: str | None = None
    has_title: bool = True  # people search a tracker before they file, so feedback with no title repeats far more
    rest: str = ""  # after the opening; only its words are compared


def documents_of(members: Sequence[Member]) -> list[Document]:
    return list(map(document_of, members, have_shared_titles(members)))


def short_texts_of(entries: Sequence[Entry]) -> list[str]:
    """For each thread, its document's subject, or if it has no title its opening. Few need their lines for that."""

    def text(member: Member, is_title_shared: bool) -> str:
        if (title := member.entry.title) and not is_title_shared:
            return _cut(title, _LONGEST_SUBJECT)
        document = document_of(member, is_title_shared)
        return document.subject if title else document.opening

    members = list(map(Member.of, entries))
    return list(map(text, members, have_shared_titles(members)))


def have_shared_titles(members: Sequence[Member]) -> list[bool]:
    """A title that stands over many different posts, such as a form's own, gives way to what each post asks."""
    titles = [_title_key(member.entry) for member in members]
    posts = {(title, member.entry.thread.body) for title, member in zip(titles, members, strict=True) if not member.ask}
    uses = Counter(title for title, _ in posts)
    return [uses[title] >= _FEWEST_SHARING_A_TITLE for title in titles]


def document_of(member: Member, is_title_shared: bool = False) -> Document:
    entry, lines = member.entry, member.lines()
    surest = max(lines, key=lambda line: line.ask_score, default=None)
    ask = surest.text if surest and surest.ask_score >= _LEAST_ASK else ""
    if member.ask:
        subject = ask = " ".join([member.ask.text, *(item.text for item in member.ask.items)])
        opening = " ".join([subject, *(line.text for line in _reasons_beside(member))])
    elif not entry.title:
        subject, opening = surest.text if surest else "", " ".join(line.text for line in lines)
    else:
        prose = " ".join(line.text for line in lines)
        own = ". ".join(filter(None, [*_answers(entry, lines), ask])) if is_title_shared else ""
        subject, opening = (own, prose) if own else (entry.title, ". ".join(filter(None, [entry.title, prose])))
    return Document(
        _cut(subject, _LONGEST_SUBJECT),
        _cut(ask or subject, _LONGEST_SUBJECT),
        _cut(opening, _LONGEST_OPENING),
        entry.thread.language,
        member.post.author,
        bool(entry.title),
        opening[_LONGEST_OPENING : _LONGEST_OPENING + _LONGEST_REST].partition(" ")[2],
    )


def _cut(text: str, length: int) -> str:
    return without_links(text[: 4 * length])[:length].strip()


def _title_key(entry: Entry) -> tuple[str, str]:
    return entry.project, entry.title.casefold()


def _reasons_beside(member: Member) -> Iterator[Line]:
    """The rest of a comment or a review is mostly about something else."""
    assert member.ask
    before = [line for line in member.lines() if line.end <= member.ask.start]
    after = [line for line in member.lines() if line.start >= member.ask.end]
    return (line for line in before[-1:] + after[:1] if line.reason_score >= max(_LEAST_REASON, line.ask_score))


def _answers(entry: Entry, lines: Sequence[Line]) -> Iterator[str]:
    """The few words that fill a form's field."""
    body = entry.thread.body or ""
    for line in lines:
        is_short = len(words_of(line.text)) <= _MOST_WORDS_IN_AN_ANSWER
        if is_short and _ENDS_IN_A_HEADING.search(body[max(0, line.start - 200) : line.start]):
            yield line.text

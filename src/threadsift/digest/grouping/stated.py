"""Duplicates that the tracker, or the comment that closes a thread, states."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from threadsift.digest.asks.members import Member
from threadsift.digest.entries import Entry
from threadsift.digest.quotes import Quote

_CALLED = re.compile(
    r"\b(?:dup(?:licate|e)?s?(?: of| with|:)?|duplicated by) (?:issue |bug |ticket )?"
    r"(?P<target>https?://[^\s#]*[\w/]|#?\d+\b(?![.,]\d)|[A-Z][A-Z\d_]+-\d+)",
    re.IGNORECASE,
)
_DOUBT = re.compile(
    r"\?|n['’]t\b|\b(?:not|no|maybe|might|may|possibl[ey]|perhaps|probably|if|partial(?:ly)?|partly|almost|sort of)\b",
    re.IGNORECASE,
)
_REOPENS = re.compile(r"\b(?:re-?opening|re-?opened|not (?:a |really a )?dup)", re.IGNORECASE)


class Stated(NamedTuple):
    original: Entry | tuple[str, str]  # or its project and name, where the sources do not hold it
    comment: Quote | None  # None where the tracker says so


def stated_duplicates(entries: Sequence[Entry]) -> dict[Entry, Stated]:
    named: dict[tuple[str, str], list[Entry]] = {}
    for entry in entries:
        for name in set(_names_of(entry)):
            named.setdefault((entry.project, name), []).append(entry)
    stated = {}
    for entry in entries:
        if called := (entry.thread.duplicate_of, None) if entry.thread.duplicate_of else _called_duplicate(entry):
            key = entry.project, called[0].lstrip("#").casefold()
            found = named.get(key, [])
            if len(found) > 1:  # files that name no project share their ids
                found = [other for other in found if other.thread.source == entry.thread.source]
            if key not in named or (len(found) == 1 and found[0] is not entry):
                stated[entry] = Stated(found[0] if found else key, called[1])
    return stated


def with_duplicates(asks: Sequence[Member], stated: Mapping[Entry, Stated]) -> Iterator[Member]:
    """A request's duplicate asks for the same, whatever it was judged to be."""
    asking = {member.entry for member in asks if member.is_the_thread}
    yield from asks
    for entry in stated:
        if entry not in asking and not asking.isdisjoint(originals_of(entry, stated)):
            yield Member.of(entry)


def originals_of(entry: Entry, stated: Mapping[Entry, Stated]) -> list[Entry | tuple[str, str]]:
    """Its original, that one's, and so on."""
    chain: dict[Entry | tuple[str, str], None] = {entry: None}
    last: Entry | tuple[str, str] = entry
    while isinstance(last, Entry) and last in stated and (last := stated[last].original) not in chain:
        chain[last] = None
    return list(chain)[1:]


def _called_duplicate(entry: Entry) -> tuple[str, Quote] | None:
    """The other thread's name, and the sentence. A thread that is still open was not closed as anything."""
    if entry.thread.is_closed is False or not any("dup" in (c.body or "").lower() for c in entry.thread.comments):
        return None
    for line in reversed(entry.lines):
        if line.part in ("title", 0):
            break
        text = line.text.lower()
        if "dup" not in text and "open" not in text:
            continue
        if _REOPENS.search(text):
            break
        if (called := _CALLED.search(text)) and not _DOUBT.search(text):
            return called["target"], Quote(entry, line.part, line.start, line.end, line.text)
    return None


def _names_of(entry: Entry) -> Iterator[str]:
    """What a comment in the same project would call the thread."""
    for name in filter(None, [entry.thread.id, entry.thread.url]):
        yield name.casefold()
        if "://" in name or "#" in name:
            yield re.split(r"[/=#]", name.rstrip("/"))[-1].casefold()

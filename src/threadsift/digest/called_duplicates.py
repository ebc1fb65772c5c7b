"""Finds the comment that closes a thread as a duplicate of another."""

import re
from collections.abc import Iterator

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


def called_duplicate(entry: Entry) -> tuple[str, Quote] | None:
    """The other thread's name, and the sentence. A thread that is still open was not closed as anything."""
    if entry.thread.is_closed is False:
        return None
    for line in reversed(entry.lines):
        if line.part in ("title", 0) or _REOPENS.search(line.text):
            break
        if (called := _CALLED.search(line.text)) and not _DOUBT.search(line.text):
            return called["target"].lstrip("#").casefold(), Quote(entry, line.part, line.start, line.end, line.text)
    return None


def names_of(entry: Entry) -> Iterator[str]:
    """What a comment in the same project would call the thread."""
    for name in filter(None, [entry.thread.id, entry.thread.url]):
        yield name.casefold()
        if "://" in name or "#" in name:
            yield re.split(r"[/=#]", name.rstrip("/"))[-1].casefold()

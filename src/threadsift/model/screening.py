"""Reads a thread into units, or says why the model will not judge it."""

from collections.abc import Collection

from threadsift.core.limits import LARGEST_POST_BYTES, MOST_SENTENCES
from threadsift.core.threads import OPENING_PARTS, Thread
from threadsift.model.inputs import Unit, read_units
from threadsift.model.language import language_of


class Abstention(Exception):
    """Its message is the reason."""


def screened(thread: Thread, languages: Collection[str], nearby: Collection[str]) -> tuple[list[Unit], str]:
    """Its units, and its language."""
    for text in [thread.title, thread.body, *(comment.body for comment in thread.comments)]:
        if text and len(text.encode(errors="surrogatepass")) > LARGEST_POST_BYTES:
            raise Abstention("over a limit: a post is larger than 10 MB")

    units = []
    headings = 0
    for unit in read_units(thread):
        units.append(unit)
        headings += unit.segment.is_heading
        if headings > MOST_SENTENCES or len(units) - headings > MOST_SENTENCES:
            raise Abstention(f"over a limit: the thread has more than {MOST_SENTENCES:,} sentences")

    opening = [unit.segment for unit in units if unit.part in OPENING_PARTS and not unit.segment.is_heading]
    if not any(character.isalpha() for segment in opening for character in segment.masked):
        raise Abstention("no text: the title and body hold no prose")
    if (language := language_of(opening, languages, nearby)) not in languages:
        raise Abstention(f"unknown language: it reads as '{language}', and the model knows '{', '.join(languages)}'")
    return units, language

"""Finds a project's own template text, which no rule knows, by its standing in unrelated threads."""

import re
from collections.abc import Sequence
from dataclasses import replace

from threadsift.digest.entries import Entry, Line

_FEWEST_TITLES = 3


def with_templates_marked(entries: Sequence[Entry]) -> list[Entry]:
    """Copies of a thread share a title, and people who ask in the same words share a body. Neither is a template."""
    # By the hash of a sentence, hashes of the first few titles and bodies that it stands with.
    titles_of: dict[int, tuple[int, ...]] = {}
    first_body: dict[int, int] = {}
    in_several_bodies: set[int] = set()
    for entry in entries:
        keys = tuple(_key(entry, line) for line in entry.lines if line.part == 0)
        title, body = hash(entry.thread.title), hash(keys)
        for key in keys:
            titles = titles_of.get(key, ())
            if title not in titles and len(titles) < _FEWEST_TITLES:
                titles_of[key] = (*titles, title)
            if first_body.setdefault(key, body) != body:
                in_several_bodies.add(key)
    template = {key for key in in_several_bodies if len(titles_of[key]) == _FEWEST_TITLES}

    def marked(entry: Entry) -> Entry:
        lines = (
            replace(line, is_template=True) if line.part == 0 and _key(entry, line) in template else line
            for line in entry.lines
        )
        return replace(entry, lines=tuple(lines))

    return list(map(marked, entries))


def is_only_template(entry: Entry) -> bool:
    opening = [line for line in entry.lines if line.part in ("title", 0)]
    own_text = "".join(line.text for line in opening if not line.is_template)
    return any(line.is_template for line in opening) and not any(map(str.isalpha, own_text))


def _key(entry: Entry, line: Line) -> int:
    """By its words alone, since a template's punctuation and emoji change over the years."""
    return hash((entry.project, *re.findall(r"\w+", line.text)))

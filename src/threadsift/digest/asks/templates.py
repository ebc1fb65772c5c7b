"""Finds a project's own template text, which no rule knows, by its standing in unrelated threads."""

import re
from collections.abc import Sequence
from dataclasses import replace

from threadsift.digest.entries import Entry

_FEWEST_TITLES = 3
_WORD = re.compile(r"\w+")


def with_templates_marked(entries: Sequence[Entry]) -> list[Entry]:
    """Copies of a thread share a title, and people who ask in the same words share a body. Neither is a template."""
    # By the hash of a sentence, hashes of the first few titles and bodies that it stands with.
    titles_of: dict[int, tuple[int, ...]] = {}
    first_body: dict[int, int] = {}
    in_several_bodies: set[int] = set()
    keys_by_start = [_keys(entry) for entry in entries]
    for entry, (_, keys) in zip(entries, keys_by_start, strict=True):
        title, body = hash(entry.thread.title), hash(keys)
        for key in keys:
            titles = titles_of.get(key, ())
            if title not in titles and len(titles) < _FEWEST_TITLES:
                titles_of[key] = (*titles, title)
            if first_body.setdefault(key, body) != body:
                in_several_bodies.add(key)
    template = {key for key in in_several_bodies if len(titles_of[key]) == _FEWEST_TITLES}

    def marked(entry: Entry, starts: Sequence[int], keys: Sequence[int]) -> Entry:
        own = frozenset(start for start, key in zip(starts, keys, strict=True) if key in template)
        return replace(entry, template_starts=own) if own else entry

    return [marked(entry, *own) for entry, own in zip(entries, keys_by_start, strict=True)]


def is_only_template(entry: Entry) -> bool:
    opening = entry.opening_lines if entry.template_starts else ()
    own_text = "".join(line.text for line in opening if not line.is_template)
    return any(line.is_template for line in opening) and not any(map(str.isalpha, own_text))


def _keys(entry: Entry) -> tuple[list[int], tuple[int, ...]]:
    """Where each sentence starts, and a hash of its words: a template's punctuation and emoji change over the years."""
    project, sentences = entry.project, entry.body_sentences()
    return [start for start, _ in sentences], tuple([hash((project, *_WORD.findall(text))) for _, text in sentences])

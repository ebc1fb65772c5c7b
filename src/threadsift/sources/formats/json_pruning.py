"""Cuts out of a JSON value what Python's decoder cannot take, so that one odd record does not end its file."""

import re

DEEPEST_KEPT = 500
LONGEST_NUMBER = 4000

_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"?|\n\{|[\[\]{}]|-?[0-9][0-9.eE+-]*+')


def pruned(text: str, start: int) -> tuple[str, int] | None:
    """The value at `start` with null for each such part, and its end. None if it may go on beyond `text`."""
    kept, copied, depth = [], start, 0
    for found in _TOKEN.finditer(text, start):
        token = found[0]
        if token == "\n{" and depth > DEEPEST_KEPT:  # the next record: do not read the whole file in search of an end
            raise ValueError("it never closes")
        if token in ("[", "{", "\n{"):
            depth += 1
            if depth == DEEPEST_KEPT + 1:
                kept.append(text[copied : found.start()] + "null")
        elif token in ("]", "}"):
            depth -= 1
            if depth == DEEPEST_KEPT:
                copied = found.end()
        elif token[0] != '"' and len(token) > LONGEST_NUMBER and depth <= DEEPEST_KEPT:
            kept.append(text[copied : found.start()] + "null")
            copied = found.end()
        if not depth and (token in ("]", "}") or found.end() < len(text)):
            return "".join([*kept, text[copied : found.end()]]), found.end()
    return None

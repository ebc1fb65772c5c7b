"""What the network reads. Training and inference both build their inputs here, so they cannot drift."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, groupby

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from threadsift.core.threads import OPENING_PARTS, Part, Thread
from threadsift.text import Segment, masks, split_post, split_title
from threadsift.text.bots import is_automatic

Tokens = tuple[int, ...]
Floats = NDArray[np.float32]

FEATURE_COUNT = 12
# Above what the longest sentence (`text.boundaries`) comes to in a language that the encoder knows.
MOST_TOKENS = 512

_LONGEST_CODE = 32
_LONGEST_HEADING = 80
# Addresses, names and hashes take many tokens and say nothing about what a sentence does.
_SIMPLIFICATIONS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"https?://(?:[^\s:]|:(?!//))*?/(pull|issues|commit)/[^\s\x00-\x04]*[\w/]", r"url \1"),
        (rf"{masks.URL}(?<![.,)?!:])|{masks.LINK}", " url"),
        (rf"\x01([^\x01\x02]{{{_LONGEST_CODE}}})[^\x01\x02]++\x02", r"`\1`"),
        (r"[\x01\x02]", "`"),
        (r"@(?<![\w`]@)[\w-]++", "@user"),
        (r"\b(?=[a-f]*+\d)[0-9a-f]{7,64}\b", "hash"),
        (r"(?<!\S)([!-~]{12})[!-~]{8,}([!-~]{16})(?!\S)", r"\1 \2"),
        (r"([^\w\s])\1{3,}", r"\1\1\1"),
        (r"👍|:\+1:|:thumbsup:", "+1"),
    ]
]
# One quick look spares most sentences all of those.
_MAY_BE_SIMPLIFIED = re.compile(r"[\x01-\x03@👍]|:[/+t]|[0-9a-f]{7}|[^\w\s]{4}")
_SHORTEST_SHORTENED_WORD = 36


@dataclass(frozen=True, slots=True)
class Unit:
    """One step of the network's pass over a thread: a sentence or a heading."""

    part: Part
    segment: Segment
    by_opener: bool


def read_units(thread: Thread) -> Iterator[Unit]:
    for segment in split_title(thread.text_of("title")):
        yield Unit("title", segment, by_opener=True)
    for part, post in enumerate([thread, *thread.comments]):
        if part == 0 or not is_automatic(post):
            by_opener = part == 0 or (bool(post.author) and post.author == thread.author)
            for segment in split_post(post.body or "", thread.markup):
                yield Unit(part, segment, by_opener)


def opening_length(units: Sequence[Unit]) -> int:
    return sum(unit.part in OPENING_PARTS for unit in units)


def encoder_text(segment: Segment) -> str:
    if segment.is_heading:
        return segment.text[:_LONGEST_HEADING]
    text = segment.masked.replace(masks.HIDDEN, "")
    words = text.split()
    if _MAY_BE_SIMPLIFIED.search(text) or max(map(len, words), default=0) >= _SHORTEST_SHORTENED_WORD:
        for pattern, replacement in _SIMPLIFICATIONS:
            text = pattern.sub(replacement, text)
        words = text.split()
    return " ".join(words)


def tokenize(tokenizer: Tokenizer, units: Sequence[Unit]) -> list[Tokens]:
    return [tuple(encoded.ids) for encoded in tokenizer.encode_batch_fast([encoder_text(u.segment) for u in units])]


def position_features(units: Sequence[Unit]) -> Floats:
    """Where each unit stands in its post and its thread, and how it is set."""
    rows: list[tuple[float, ...]] = []
    for part, group in groupby(units, key=lambda unit: unit.part):
        post = list(group)
        is_title, is_opening, length = part == "title", part in OPENING_PARTS, _saturating(len(post), 40)
        for place, unit in enumerate(post):
            rows.append(
                (
                    is_title,
                    is_opening,
                    unit.by_opener,
                    unit.segment.is_heading,
                    unit.segment.in_list,
                    unit.segment.leads_into_code,
                    place == 0,
                    place == len(post) - 1,
                    place / len(post),
                    len(rows) / len(units),
                    length,
                    _saturating(len(rows), 200),
                )
            )
    return np.fromiter(chain.from_iterable(rows), np.float32).reshape(-1, FEATURE_COUNT)


@lru_cache(maxsize=1000)
def _saturating(count: int, full: int) -> float:
    """A count on a log scale that stops at 1, so that a huge thread looks like a long one."""
    return min(1.0, math.log1p(count) / math.log1p(full))

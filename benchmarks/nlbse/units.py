"""What the network reads of an issue: our splitter's sentences, and the start of what it drops between them."""

import re
from collections.abc import Iterator
from itertools import islice

from threadsift import Thread
from threadsift.model.inputs import Unit, read_units
from threadsift.text import Segment

_LINE = re.compile(r"^[ \t]*(?P<text>[^\r\n]*?[A-Za-z]{2}[^\r\n]*)", re.MULTILINE)


def units_of(issue: Thread, lines_per_gap: int) -> list[Unit]:
    """A form's answer ("Bug"), a checkbox or a stack trace is no sentence, but says much about the kind."""
    units = list(read_units(issue))
    title = [unit for unit in units if unit.part == "title"]
    body = [unit.segment for unit in units if unit.part != "title"]
    text = issue.body or ""
    gaps = zip([0, *(segment.end for segment in body)], [*(segment.start for segment in body), len(text)], strict=True)
    dropped = [line for start, end in gaps for line in islice(_whole_lines(text, start, end), lines_per_gap)]
    return title + [Unit(0, segment, by_opener=True) for segment in sorted(body + dropped, key=lambda one: one.start)]


def _whole_lines(text: str, start: int, end: int) -> Iterator[Segment]:
    for line in _LINE.finditer(text, start, end):
        if line.end() == len(text) or text[line.end()] in "\r\n":
            # As a heading, it is read as it stands.
            yield Segment(line.start("text"), line["text"], is_heading=True)

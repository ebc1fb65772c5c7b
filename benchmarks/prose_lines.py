"""How well prose is kept and artifacts are dropped, on the lines that Hirsch and Hofer's raters labelled."""

import gzip
import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from benchmarks.command import analyze
from threadsift import Thread
from threadsift.core.overlap import best_overlaps
from threadsift.core.records import from_record

_LINE = re.compile(r"([^\r\n]*)(?:\r\n|\r|\n|$)")
_HEADING_OR_CHECKBOX = re.compile(r"\s*(?:#{1,6}\s|\*\*.*\*\*:?\s*$|[-*+] \[[ xX]?\])")
_COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)
_FENCED = re.compile(r"^\s*```[^`\n]*$.*?```", re.DOTALL | re.MULTILINE)
_LONG_LINE_WORDS = 8


def measure(data: Path) -> dict[str, list[bool]]:
    with gzip.open(data / "prose-lines.jsonl.gz") as lines:
        records = list(map(json.loads, lines))
    return outcomes(records, analyze([from_record(record) for record in records]))


def outcomes(records: Sequence[dict[str, Any]], analyses: Sequence[Thread]) -> dict[str, list[bool]]:
    """For each class of line, whether each was handled right. A line is kept if any sentence overlaps it."""
    issues_with = Counter(line.strip() for record in records for line in set(record["body"].splitlines()))
    results = defaultdict(list)
    for record, analysis in zip(records, analyses, strict=True):
        comments, fences = (list(pattern.finditer(record["body"])) for pattern in (_COMMENT, _FENCED))
        for line, label in _labelled_lines(record):
            kept = next(best_overlaps(analysis.sentences, [(0, *line.span(1))])) is not None
            text = line[1].strip()
            if label == "artifact":
                results["Artifact lines dropped"].append(not kept)
                if not _within(line, fences):
                    results["Artifact lines outside fences dropped"].append(not kept)
            # Template text is told by its form or by standing in several issues, not by the product's own rules.
            elif label == "prose" and not (
                _HEADING_OR_CHECKBOX.match(text) or _within(line, comments) or issues_with[text] > 1
            ):
                length = (
                    "Prose lines of eight words or more"
                    if len(text.split()) >= _LONG_LINE_WORDS
                    else "Shorter prose lines"
                )
                results[f"{length} kept"].append(kept)
    return dict(results)


def _labelled_lines(record: dict[str, Any]) -> Iterator[tuple[re.Match[str], str | None]]:
    return zip(_LINE.finditer(record["body"]), record["line_labels"], strict=False)


def _within(line: re.Match[str], blocks: Sequence[re.Match[str]]) -> bool:
    return any(block.start() < line.end(1) and line.start() < block.end() for block in blocks)

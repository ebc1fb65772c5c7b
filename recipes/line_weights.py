"""Fits the weights that tell prose from pasted code and logs (`threadsift.text.artifacts`)."""

import argparse
import json
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from recipes.datasets import corpus, labelled
from threadsift.core.labels import Kind, Markup
from threadsift.core.records import from_record
from threadsift.core.threads import Thread
from threadsift.text import artifacts
from threadsift.text.lines import Form, Line, read_lines

_CODE_BLOCK = re.compile(r"^```\w*\s*$(.*?)^```|\{(?:code|noformat)[^}]*\}(.*?)\{(?:code|noformat)\}", re.M | re.S)
_PLAIN_SENTENCE = re.compile(r"[A-Z][a-z']*(?:,? [A-Za-z']+){2,}[.?!]")  # prose, wherever it stands
_LINES_PER_BLOCK = 4
_FENCED_LINES = 50_000
_FENCED_WEIGHT = 0.25  # a fence is a weaker label: people also put comments and messages there
_TITLE_WEIGHT = 0.3
_CASUAL_ENDINGS = ("", "", ";", ",", " :)", ": \x01code\x02", " \x01code\x02")
_VARIED_SHARE = 0.4
_VARIED_WEIGHT = 0.5
_KNOWN_WORDS = 1500
_FEWEST_PROJECTS_PER_FEATURE = 4
_SMALLEST_WEIGHT = 0.03


@dataclass(frozen=True)
class LabelledLine:
    line: Line
    previous: Line | None
    project: str | None
    is_prose: bool
    weight: float = 1.0


def annotated_lines(threads: Iterable[Thread]) -> Iterator[LabelledLine]:
    """A line is prose if labelled sentences cover much of it. Lines after a post's last span are unknown."""
    for thread in threads:
        for part in range(len(thread.comments) + 1):
            spans = [sentence for sentence in thread.sentences if sentence.part == part]
            for previous, line in _text_lines(thread.text_of(part), thread.markup):
                if not spans or line.start > spans[-1].end:
                    break
                end = line.start + len(line.masked)
                covered = sum(max(0, min(end, s.end) - max(line.start, s.start)) for s in spans if s.info_type)
                yield LabelledLine(line, previous, thread.project, covered > len(line.masked) / 3)


def fenced_lines(threads: Iterable[Thread], seed: int) -> list[LabelledLine]:
    """Lines that their writers put into code blocks, read as if they had been pasted bare."""
    rng = random.Random(seed)
    found: dict[str, LabelledLine] = {}
    for thread in threads:
        for block in _CODE_BLOCK.finditer(thread.text_of(0)[:20_000]):
            lines = list(_text_lines(block[1] or block[2] or "", thread.markup))
            for previous, line in rng.sample(lines, min(len(lines), _LINES_PER_BLOCK)):
                if not _PLAIN_SENTENCE.fullmatch(line.masked):
                    found[line.masked] = LabelledLine(line, previous, thread.project, False, _FENCED_WEIGHT)
    return rng.sample(list(found.values()), min(len(found), _FENCED_LINES))


def title_lines(threads: Iterable[Thread]) -> Iterator[LabelledLine]:
    """Titles of requests and questions, which teach that a terse "Add dark mode" is prose."""
    for thread in threads:
        if thread.kind in (Kind.FEATURE, Kind.QUESTION):
            for _, line in _text_lines(thread.text_of("title"), thread.markup):
                yield LabelledLine(line, None, thread.project, True, _TITLE_WEIGHT)


def with_casual_variants(lines: Iterable[LabelledLine], seed: int) -> Iterator[LabelledLine]:
    """Some prose lines again as hastier people type them, so that no single mark makes a line code."""
    rng = random.Random(seed)
    for row in lines:
        yield row
        text = row.line.masked
        if row.is_prose and text.endswith(".") and rng.random() < _VARIED_SHARE:
            first = rng.choice([text[0], text[0].lower()])
            varied = replace(row.line, masked=first + text[1:-1] + rng.choice(_CASUAL_ENDINGS))
            yield replace(row, line=varied, weight=_VARIED_WEIGHT)


def fit(lines: Sequence[LabelledLine], path: Path) -> None:
    word_projects = {(word, row.project) for row in lines for word in re.findall(r"[a-z']+", row.line.masked.lower())}
    counts = Counter(word for word, _ in word_projects)
    words = set(sorted(counts, key=lambda word: (-counts[word], word))[:_KNOWN_WORDS])

    vectors: list[dict[str, float]] = []
    projects: defaultdict[str, set[str | None]] = defaultdict(set)
    for row in lines:
        whole, averaged = artifacts.features(row.line, row.previous, words)
        vector = {name: count * artifacts.share(averaged) for name, count in Counter(averaged).items()}
        vectors.append(vector | dict.fromkeys(whole, 1.0))
        for name in vectors[-1]:
            projects[name].add(row.project)
    common = {name for name, seen_in in projects.items() if len(seen_in) >= _FEWEST_PROJECTS_PER_FEATURE}

    vectorizer = DictVectorizer()
    matrix = vectorizer.fit_transform({name: v[name] for name in v if name in common} for v in vectors)
    model = LogisticRegression(C=1.0, fit_intercept=False, max_iter=1000)
    model.fit(matrix, [row.is_prose for row in lines], sample_weight=[row.weight for row in lines])
    weights = {
        name: round(float(weight), 2)
        for name, weight in zip(vectorizer.feature_names_, model.coef_[0], strict=True)
        if abs(weight) >= _SMALLEST_WEIGHT
    }
    path.write_text(json.dumps({"words": sorted(words), "weights": weights}, separators=(",", ":")) + "\n")


def _text_lines(source: str, markup: Markup) -> Iterator[tuple[Line | None, Line]]:
    lines = (line if line.form in (Form.TEXT, Form.ITEM) else None for line in read_lines(source, markup))
    return ((previous, line) for previous, line in pairwise([None, *lines]) if line)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder with corpus/")
    data = parser.parse_args().data
    by_model = {record["id"]: record for record in corpus.read_records(data, "annotated-train")}
    annotated, trackers = [], []
    for record in corpus.read_records(data, "issues-train"):
        if "tensorflow" in record["project"].lower() or labelled.one_in(labelled.ONE_PROJECT_IN, record["project"]):
            continue
        if record["id"] in by_model:
            annotated.append(from_record(by_model[record["id"]]))
        elif not record.get("non_latin") and record["source"] != "herzig":
            trackers.append(from_record(record))
    lines = [*with_casual_variants(annotated_lines(annotated), 0), *title_lines(trackers), *fenced_lines(trackers, 0)]
    fit(lines, Path(artifacts.__file__).with_name(artifacts.WEIGHTS_FILE))


if __name__ == "__main__":
    main()

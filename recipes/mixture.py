"""Which threads the bundled model learns from, how much each counts, and which are held back."""

import random
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

from recipes.datasets import arya, labelled, shi
from recipes.datasets.labelled import Record
from recipes.examples import LANGUAGES, TITLE, UNKNOWN, Example, to_example

_HELD_BACK_TRACKER = "xmrig/xmrig"
_WITHOUT_HINTS, _WITHOUT_PREFIX = 0.55, 0.65  # so that the network reads the text, yet profits from a "[Feature]"
_UNITS_READ, _UNITS_OF_OPENING, _UNITS_PER_WINDOW = 50, 30, 45
_LONGEST_TITLE = 16  # words

# People's review labels count only explicit asks, and two sets are right for about half of their requests.
_REVIEW_WEIGHTS = {
    "jha": 0.4,
    "maalej": 0.3,
    "manchester": 0.3,
    "panichella": 0.5,
    "shah": 0.6,
    "surf-students": 0.4,
    "tizard": 0.4,
}


def is_held_back(project: str) -> bool:
    return project == _HELD_BACK_TRACKER or labelled.one_in(labelled.ONE_PROJECT_IN, project)


def read_mixture(data: Path) -> list[Example]:
    rng = random.Random(0)
    whole = chain(_trackers(data), _by_people(data), _reviews(data), _written())
    examples = [_shortened(_hiding_hints(example, rng)) for example in whole]
    return [example for example in examples if example.opening_length and example.has_labels]


def _trackers(data: Path) -> Iterator[Example]:
    """Trackers' own labels teach no kinds, since they disagree with the text for a sixth of threads."""
    for name in [labelled.CORPUS, *(f"trackers/{tracker}" for tracker in labelled.TRACKERS)]:
        for record in labelled.with_labels(data, name):
            language = _script_of(record) if record.get("non_latin") else "en"
            settings: dict[str, Any] = {"language": language, "is_held_back": is_held_back(record["project"])}
            if language in LANGUAGES:
                yield to_example(record, register="issues", **settings)
            if record.get("source") == "herzig" and record["given_kind"]:
                theirs: Record = record | {"kind": record["given_kind"], "sentences": [], "card": {}}
                yield to_example(
                    theirs, register="people's issues", is_held_back=labelled.one_in(10, record["id"]), weight=1.5
                )


def _by_people(data: Path) -> Iterator[Example]:
    """People labelled few sentences, and the model-labelled ones would drown their conventions."""
    for thread in shi.read_shi(data):
        if thread.project not in shi.TEST_PROJECTS:
            held_back = labelled.one_in(10, thread.id)
            yield to_example(
                thread.to_dict(),
                register="people's roles",
                coarse_roles=True,
                repeats=2,
                weight=1.5,
                is_held_back=held_back,
            )
    for thread in arya.read_arya(data):
        if thread.id not in arya.TEST_THREADS:
            example = to_example(thread.to_dict(), register="people's types", repeats=2, weight=1.5)
            opening, count = example.opening_length, len(example.texts)
            for start in range(opening, count, _UNITS_PER_WINDOW):
                lead = range(opening if start == opening else min(3, opening))
                yield example.only([*lead, *range(start, min(count, start + _UNITS_PER_WINDOW))])


def _reviews(data: Path) -> Iterator[Example]:
    for name in labelled.names_in(data, "feedback/unlabelled"):
        for record in labelled.with_labels(data, name):
            if record["language"] == "en" or "kind" in record:
                held_back = is_held_back(record["project"])
                yield _carded(record, register="reviews", language=record["language"], is_held_back=held_back)
    seen = set()  # the sets overlap
    for name, weight in _REVIEW_WEIGHTS.items():
        for record in labelled.read_records(data, f"feedback/train/{name}"):
            letters = re.sub(r"\W", "", f"{record.get('title') or ''}{record['body']}".lower())
            if letters not in seen:
                seen.add(letters)
                kind = None if name == "maalej" and record["kind"] != "other" else record.get("kind")
                held_back = labelled.one_in(labelled.ONE_PROJECT_IN, letters)
                yield to_example(
                    record | {"kind": kind}, register="people's reviews", weight=weight, is_held_back=held_back
                )


def _written() -> Iterator[Example]:
    for record in labelled.read_labels("written"):
        register = "chat" if "/chat-" in record["project"] else "boards" if record.get("comments") else "plain"
        settings = {"language": record.get("language", "en"), "is_held_back": is_held_back(record["project"])}
        example = _carded(record, register=register, **settings)
        yield example
        if example.parts == [0] and len(example.texts[0].split()) <= _LONGEST_TITLE:  # a board takes it as a title
            yield replace(example, parts=[TITLE], lines=[0], judged=[0])
    for record in labelled.read_labels("written-reviews"):  # there are no real French ones to learn from
        held_back = is_held_back(record["project"])
        yield to_example(record, register="reviews", language=record["language"], is_held_back=held_back)


def _carded(record: Record, **settings: Any) -> Example:
    """An empty card says that nothing belongs on it, which is more than no card says."""
    return to_example(record | ({"card": {"voice": []} | record["card"]} if "card" in record else {}), **settings)


def _script_of(record: Record) -> str:
    text = f"{record.get('title')} {record.get('body')}"
    scripts = {"ja": "[\u3040-\u30ff]", "zh": "[\u4e00-\u9fff]", "ru": "[\u0400-\u04ff]"}
    return next((language for language, letters in scripts.items() if re.search(letters, text)), "")


def _hiding_hints(example: Example, rng: random.Random) -> Example:
    draw = 0.6 if example.is_held_back else rng.random()
    return example.without_hints(headings=draw < _WITHOUT_HINTS) if draw < _WITHOUT_PREFIX else example


def _shortened(example: Example) -> Example:
    """Every labelled unit stays, and so does a thread's end, where its outcome is told."""
    count, opening = len(example.texts), example.opening_length
    comments = range(opening, count)
    has_label = (any(labels) for labels in zip(example.roles, example.types, example.judged, strict=True))
    kept = {place for place, is_labelled in enumerate(has_label) if is_labelled} | {
        *range(min(opening, _UNITS_OF_OPENING))
    }
    room = max(0, _UNITS_READ - len(kept)) // (2 if example.outcome == UNKNOWN else 1)
    return example.only(sorted(kept.union(comments[:room], comments[::-1][:room])))

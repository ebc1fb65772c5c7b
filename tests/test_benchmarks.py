from dataclasses import replace

import pytest

from benchmarks import prose_lines, scoring
from benchmarks.command import analyze
from threadsift import InfoType, Kind, Role, Sentence, Thread


def test_a_span_that_no_sentence_overlaps_is_a_miss():
    title = Sentence(part="title", start=0, end=4, role=Role.INTENT, info_type=InfoType.EXPECTED_BEHAVIOR)
    first = Sentence(part=0, start=0, end=10, role=Role.INTENT, info_type=InfoType.MOTIVATION)
    right = Thread(id="1", sentences=(title, first, replace(first, start=11, end=20)))
    predicted = Thread(id="1", sentences=(title, replace(first, start=2, end=11)))
    assert scoring.roles([right], [predicted]) == [("intent", "intent"), ("intent", scoring.MISSED)]
    assert scoring.accuracy(scoring.info_types([right], [predicted])) == pytest.approx(2 / 3)


def test_an_abstention_is_never_right():
    pairs = [(Kind.FEATURE, Kind.FEATURE), (Kind.FEATURE, scoring.MISSED), (Kind.BUG, scoring.MISSED)]
    assert scoring.requirement_f1(pairs) == 0.5


def test_title_spans_follow_the_removed_prefix():
    thread = Thread(id="1", title="[Bug] It hangs", sentences=(Sentence(part="title", start=0, end=14),))
    bare = scoring.without_title_prefix(thread)
    assert bare.title == bare.text_of_sentence(bare.sentences[0]) == "It hangs"


def test_lines_are_scored_through_the_command():
    body = (
        "### Summary\r\nIt would be great if notes could be exported.\r\n```\r\nx = 1\r\n```\r\nrun(x, y=2);\r\nThanks!"
    )
    record = {"body": body, "line_labels": ["prose", "prose", None, "artifact", None, "artifact", "prose"]}
    assert prose_lines.outcomes([record], analyze([Thread(id="1", body=body)])) == {
        "Prose lines of eight words or more kept": [True],
        "Artifact lines dropped": [True, True],
        "Artifact lines outside fences dropped": [True],
        "Shorter prose lines kept": [True],
    }

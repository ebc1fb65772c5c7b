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


def test_calibration_error_is_the_weighted_gap_within_bins():
    sure, unsure = [(1.0, True)] * 2, [(0.6, True), (0.6, False)]
    assert scoring.calibration_error(sure + unsure) == pytest.approx(0.05)
    # Errors in opposite directions do not cancel between bins.
    assert scoring.calibration_error([(0.9, False), (0.3, True)]) == pytest.approx(0.8)


def test_the_interval_draws_whole_threads():
    right, wrong = [("bug", "bug")] * 50, [("bug", "other")] * 50
    assert scoring.interval([right, wrong], scoring.accuracy) == (0.0, 1.0)

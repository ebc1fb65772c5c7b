"""A guard on the shipped weights: a new model must still read every register."""

from collections import defaultdict
from pathlib import Path

import pytest

from threadsift import Kind


def registers():
    found = defaultdict(list)
    for line in Path(__file__).with_name("reference_texts.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("## "):
            register = line[3:]
        elif line and not line.startswith("#"):
            kind, text = line.split(" ", 1)
            title, _, body = text.rpartition("::")
            found[register].append((Kind(kind), {"title": title.strip(), "body": body.strip()}))
    return found


def test_each_register_is_read(analyzer):
    wrong, counts = {}, {}
    for register, cases in registers().items():
        judged = zip(cases, analyzer.analyze([thread for _, thread in cases]), strict=True)
        wrong[register] = [(thread, ours.kind) for (kind, thread), ours in judged if ours.kind != kind]
        counts[register] = len(cases)
    assert all(len(wrong[register]) <= count / 5 for register, count in counts.items()), wrong
    assert sum(map(len, wrong.values())) <= sum(counts.values()) / 20, wrong


@pytest.mark.parametrize(
    ("title", "body", "kind"),
    [
        ("Dark mode", "", Kind.FEATURE),
        ("Comments on photos", "It would be nice to leave comments on photos.", Kind.FEATURE),
        ("", "Why can't I sort playlists by date added?", Kind.FEATURE),
        ("", "Love the app but I really miss the old widget", Kind.FEATURE),
        ("", "Please let me edit on the train.", Kind.FEATURE),
        ("Offline editing", "Please allow notes to be edited offline and synced later.", Kind.FEATURE),
        ("Tags", "Please allow notes to be tagged.", Kind.FEATURE),
        ("", "Nice simple layout and add free!!!!!", Kind.OTHER),
    ],
)
def test_plain_cases(analyzer, title, body, kind):
    assert next(analyzer.analyze({"title": title, "body": body})).kind == kind

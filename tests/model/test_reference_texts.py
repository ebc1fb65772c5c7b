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


@pytest.mark.parametrize(("register", "cases"), registers().items(), ids=registers())
def test_nine_in_ten_of_each_register_get_their_kind(analyzer, register, cases):
    analyses = analyzer.analyze([thread for _, thread in cases])
    wrong = [(thread, ours.kind) for (kind, thread), ours in zip(cases, analyses, strict=True) if ours.kind != kind]
    assert len(wrong) <= max(1, len(cases) / 10), wrong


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

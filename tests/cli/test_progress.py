import pytest

import threadsift
from threadsift.cli import progress
from threadsift.sources import Watcher


class Listener(Watcher):
    def __init__(self):
        self.steps = {}

    def counting(self, items, task, total):
        for item in items:
            self.steps.setdefault(task, []).append(total())
            yield item


def test_each_phase_of_a_digest_knows_its_length(demo, tmp_path):
    (other := tmp_path / "other.jsonl").write_text('{"id": "a", "title": "Please add tabs"}\n')
    threadsift.sift(demo, other, watcher=(listener := Listener()))
    assert listener.steps["Reading threads"] == [12] * 12
    assert all(listener.steps["Comparing"] + listener.steps["Writing cards"])


def test_the_length_of_one_file_is_told_from_the_share_that_is_read(jsonl):
    source = jsonl(*({"id": str(n), "title": "1234", "unused": "x" * 3000} for n in range(1000, 3000)))
    threadsift.search("tabs", source, watcher=(listener := Listener()))
    assert listener.steps["Reading threads"][1000] == pytest.approx(2000, rel=0.2)


@pytest.mark.parametrize(("seconds_unshown", "is_shown"), [(0, True), (60, False)])
def test_a_long_task_shows_its_share_and_the_time_left(capsys, monkeypatch, seconds_unshown, is_shown):
    monkeypatch.setenv("TTY_COMPATIBLE", "1")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    monkeypatch.setattr(progress, "_SECONDS_UNSHOWN", seconds_unshown)
    counter = progress.Counter()
    assert [list(counter("ab", "Inner", lambda: 2)) for _ in counter(range(4), "Outer", lambda: 4)] == [["a", "b"]] * 4
    shown = capsys.readouterr().err
    assert all(text in shown for text in ("Outer", "75%", "left")) is is_shown
    assert "Inner" not in shown

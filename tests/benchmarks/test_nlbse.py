"""The NLBSE'24 benchmark in miniature, on made-up issues."""

import csv
import random
from itertools import pairwise
from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import f1_score

from benchmarks.nlbse import bundled, measures, results, trained
from benchmarks.nlbse.issues import KINDS, held_out, read_issues
from benchmarks.nlbse.network import Classifier, Recipe
from benchmarks.nlbse.units import units_of
from benchmarks.papers.folds import read_table
from benchmarks.papers.options import RESULTS
from tests.made_up_labels import THINGS
from threadsift import Analysis, Kind, Thread

TEXTS = {
    "bug": ("Crash when the {} opens", "The {} crashes with an error every time."),
    "feature": ("Add a better {}", "It would be nice to have a better {}."),
    "question": ("How do I use the {}?", "Can anyone tell me how to set up the {}?"),
}


def write_split(data, split, things):
    with (data / "nlbse24" / f"issues_{split}.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["repo", "created_at", "label", "title", "body"])
        for repository in results.REPOSITORIES:
            for label, texts in TEXTS.items():
                writer.writerows([repository, "2023-01-02", label, *(t.format(one) for t in texts)] for one in things)


@pytest.fixture
def data(tmp_path):
    (tmp_path / "nlbse24").mkdir()
    write_split(tmp_path, "train", THINGS[:3])
    write_split(tmp_path, "test", THINGS[3:4])
    return tmp_path


@pytest.fixture
def train(data, tiny_encoder):
    flags = f"--data {data} --results {data}/results --runs {data}/runs --encoder {tiny_encoder} --epochs 1"
    return lambda *more: trained.main([*flags.split(), *more])


def test_each_command_keeps_the_answers_of_the_other(data, train, capsys):
    page = results.PAGE.read_bytes()
    train()
    bundled.main(["--data", str(data), "--results", str(data / "results")])
    rows = read_table(data / "results" / results.FILE_NAME)
    assert len(rows) == 15
    assert all(row[model] in KINDS for row in rows for model in ("bundled", "e5@0", "networks_and_words"))
    assert all(row["words"] == row["label"] for row in rows)
    assert "| TF-IDF and logistic regression | 1.000 | 1.000–1.000 |" in capsys.readouterr().out
    assert results.PAGE.read_bytes() == page


def test_choices_are_made_without_the_test_set(data, train, capsys):
    (data / "nlbse24" / "issues_test.csv").unlink()
    train("--held-out")
    assert "Our network" in capsys.readouterr().out
    assert not (data / "results").exists()
    kept, scored = held_out(read_issues(data, "train"))
    assert len({(issue.project, issue.kind) for issue in scored}) == len(scored) == 15
    assert len(kept) == 30
    assert not {issue.id for issue in kept} & {issue.id for issue in scored}


def test_a_finished_network_is_used_again_until_the_issues_change(data, train):
    train()
    finished = {path: path.stat().st_mtime_ns for path in data.glob("runs/*/*.npy")}
    train()
    assert {path: path.stat().st_mtime_ns for path in data.glob("runs/*/*.npy")} == finished
    write_split(data, "train", THINGS[4:7])
    train()
    assert len(list(data.glob("runs/*/*.npy"))) == 2 * len(finished) == 6


def test_repositories_may_label_the_same_text_differently(tiny_encoder):
    meanings = {"one": KINDS, "two": KINDS[::-1]}
    issues = [
        Thread(id=thing, project=project, title=title.format(thing), kind=kind)
        for project, kinds in meanings.items()
        for (title, _), kind in zip(TEXTS.values(), kinds, strict=True)
        for thing in THINGS
    ]
    scores = Classifier(issues, Recipe(encoder=tiny_encoder, epochs=8, reader_rate=1e-2)).scores(issues)
    assert [KINDS[best] for best in scores.argmax(axis=1)] == [issue.kind for issue in issues]


@pytest.mark.parametrize(
    ("kind", "scores", "expected"),
    [
        (Kind.BUG, {"feature": 0.1, "bug": 0.7, "question": 0.1, "other": 0.1}, Kind.BUG),
        (Kind.OTHER, {"feature": 0.3, "bug": 0.1, "question": 0.1, "other": 0.5}, Kind.FEATURE),
        (None, {}, Kind.QUESTION),
    ],
)
def test_the_bundled_model_always_gives_one_of_the_three_labels(kind, scores, expected):
    assert bundled.answer(Analysis(id="1", model="m", kind=kind, scores=scores)) == expected


def test_the_first_lines_that_the_splitter_drops_are_read_in_their_place():
    body = "### Steps\r\n\r\n```shell\r\nmake all\r\nmake install\r\n```\r\n\r\nIt stops at once. I lose my work."
    units = units_of(Thread(id="1", title="Crash", body=body), lines_per_gap=2)
    expected = ["Crash", "Steps", "```shell", "make all", "It stops at once.", "I lose my work."]
    assert [unit.segment.text for unit in units] == expected


@given(st.lists(st.sampled_from(["### Type", "- [x] I read it", "```", "<!-- a", "-->", "It fails.", "\n", "\r\n"])))
def test_no_text_is_read_twice(pieces):
    segments = [unit.segment for unit in units_of(Thread(id="1", body=" ".join(pieces)), lines_per_gap=2)]
    assert all(one.end <= after.start for one, after in pairwise(segments))


def test_the_score_and_its_interval_agree_with_drawing_threads():
    rng = random.Random(0)
    cells = [
        [{"repository": name, "label": kind, "m": rng.choice([kind, *KINDS])} for _ in range(40)]
        for name in "ab"
        for kind in KINDS
    ]
    rows = [row for cell in cells for row in cell]
    right, said = ([str(row[key]) for row in rows[:120]] for key in ("label", "m"))
    assert measures.by_repository(rows, "m")["a"] == pytest.approx(f1_score(right, said, average="macro"))
    draws = ([row for cell in cells for row in rng.choices(cell, k=40)] for _ in range(800))
    scores = sorted(fmean(measures.by_repository(draw, "m").values()) for draw in draws)
    assert measures.interval(rows, "m") == pytest.approx((scores[20], scores[-20]), abs=0.01)


def test_the_committed_page_agrees_with_the_committed_answers():
    page = results.PAGE.read_text(encoding="utf-8")
    assert "| SetFit, published | 0.827 |" in page
    assert results.with_table(page, read_table(RESULTS / results.FILE_NAME)) == page

import json
import shutil
import subprocess
import sys

import pytest

import threadsift
from threadsift import Analyzer, ThreadsiftError


def test_sift_gives_what_the_command_gives(run, demo, tmp_path):
    digest = threadsift.sift(demo, top=2, since="2001", jobs=1)
    printed = run("digest", demo, "--top", 2, "--since", 2001, "--format", "json").stdout
    assert isinstance(digest, threadsift.Digest)
    assert len(digest.requests) == 2
    assert digest.to_dict() == json.loads(printed)
    digest.save(tmp_path / "digest.json")
    assert (tmp_path / "digest.json").read_text(encoding="utf-8") == printed
    assert digest._repr_html_().startswith("<iframe")
    assert "<script" not in digest._repr_html_()
    assert len(repr(digest)) < 200


@pytest.mark.parametrize(("name", "message"), [("threads.json", "it is the source"), ("digest.pdf", "ends in none")])
def test_save_refuses_a_source_and_an_unknown_ending(demo, tmp_path, name, message):
    digest = threadsift.sift(shutil.copy(demo, tmp_path / "threads.json"))
    with pytest.raises(ThreadsiftError, match=message):
        digest.save(tmp_path / name)


def test_wrong_arguments_are_named(demo):
    with pytest.raises(TypeError, match="one or more sources"):
        threadsift.sift([demo])
    with pytest.raises(ValueError, match="neither a date"):
        threadsift.sift(demo, since="lately")


def test_evaluate_reads_labels_by_a_map(jsonl):
    wish = {"id": "1", "title": "Add a dark mode", "body": "It would be great to have one.", "labels": ["Wunsch"]}
    assert threadsift.evaluate(jsonl(wish), map={"Wunsch": "feature"})["kind"].accuracy == 1


def test_the_analyzer_takes_strings_and_dicts():
    analyzer, wish = Analyzer(), "Please add a dark mode. It would be great to have one."
    analyses = list(analyzer.analyze([wish, {"body": wish}, {"id": "x", "body": wish}]))
    assert [(analysis.id, analysis.kind) for analysis in analyses] == [(name, "feature") for name in "12x"]
    assert list(analyzer.analyze(wish)) == analyses[:1]
    with pytest.raises(TypeError, match="Item 2 must be"):
        list(analyzer.analyze([wish, 3]))


def test_the_import_and_the_help_load_no_model():
    program = "import sys, threadsift.cli; threadsift.cli.parser(); sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0

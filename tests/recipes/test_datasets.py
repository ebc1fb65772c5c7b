import gzip
import json

from recipes import mixture
from recipes.datasets import arya
from recipes.datasets.shi import read_shi
from threadsift import Kind, Role


def write_shi(data, project):
    (data / "fra").mkdir(exist_ok=True)
    text = "title=Tabs\nwnat=Add tabs.\nsuggestion=Use Qt.\nexplanation2 =I have a=b set.\n\ntitle=Themes\n"
    (data / "fra" / f"{project}.txt").write_text(text, encoding="utf-8-sig")


def test_shis_typos_are_mended_and_rare_labels_left_out(tmp_path):
    write_shi(tmp_path, "editor")
    first, second = read_shi(tmp_path)
    assert (first.title, second.title, first.kind) == ("Tabs", "Themes", None)
    assert [(first.text_of_sentence(s), s.role) for s in first.sentences] == [
        ("Add tabs.", Role.INTENT),
        ("I have a=b set.", Role.EXPLANATION),
    ]


def test_held_out_data_stays_out_of_the_mixture(tmp_path, monkeypatch):
    projects = ["made-up/notes", "made-up/notes", "tensorflow/tensorflow", "jupyter/notebook"]
    records = [
        {"id": str(number), "project": project, "source": "x", "title": "Add tabs", "kind": "bug"}
        for number, project in enumerate(projects)
    ]
    (tmp_path / "corpus").mkdir()
    for name, rows in {"issues-train": records, "annotated-train": records[2:]}.items():
        (tmp_path / "corpus" / f"{name}.jsonl.gz").write_bytes(gzip.compress("\n".join(map(json.dumps, rows)).encode()))
    added = b'{"id": "1", "kind": "feature", "spans": [["title", 0, 8, "intent", null]]}'
    (tmp_path / "added.jsonl.gz").write_bytes(gzip.compress(added))
    for project in ["log4j", "swt", "editor"]:
        write_shi(tmp_path, project)
    monkeypatch.setattr(arya, "read_arya", lambda _: [mixture.Thread(id="spaCy#15")])

    found = mixture.read_mixture(tmp_path, tmp_path / "added.jsonl.gz")
    assert [thread.id for thread in found.validation] == ["3"]
    assert found.arya == []
    assert {thread.project for thread in found.shi} == {"editor"}
    assert [(thread.id, thread.kind) for thread in found.model_labelled] == [("1", Kind.FEATURE)]
    assert [(thread.id, thread.kind) for thread in found.trackers] == [("0", Kind.BUG), ("1", Kind.BUG)]
    assert {example.id for example in found.closing_examples(seed=0)} == {"1", "editor#1"}

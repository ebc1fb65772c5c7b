import gzip
import json

from recipes import mixture, products
from recipes.datasets import arya, labelled
from recipes.datasets.shi import read_shi
from threadsift import Role, Thread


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


def test_test_projects_stay_out_and_validation_projects_are_marked(tmp_path, monkeypatch):
    def write(name, *records):
        (path := tmp_path / f"{name}.jsonl.gz").parent.mkdir(exist_ok=True, parents=True)
        path.write_bytes(gzip.compress("\n".join(map(json.dumps, records)).encode()))

    def issue(project):
        return {"id": project, "project": project, "title": f"Tabs for {project}", "kind": "bug"}

    write("corpus/issues-train", *map(issue, ["made-up/notes", "tensorflow/tensorflow", "jupyter/notebook"]))
    write("marked-duplicates/neovim", issue("neovim"))
    write("marked-duplicates/editor", issue("editor"))
    write("labels/sentences", *({"id": name, "kind": "feature"} for name in ["made-up/notes", "jupyter/notebook"]))
    empty = [f"labels/{name}" for name in ("cards", "reviews", "written", "written-reviews", "pairs")]
    for name in [*empty, "corpus/annotated-train", *(f"trackers/{tracker}" for tracker in labelled.TRACKERS)]:
        write(name)
    write_shi(tmp_path, "log4j")
    monkeypatch.setattr(labelled, "LABELS_FOLDER", tmp_path / "labels")
    monkeypatch.setattr(mixture, "_REVIEW_WEIGHTS", {})
    monkeypatch.setattr(arya, "read_arya", lambda _: [Thread(id="spaCy#15", title="Held out", body="For the test.")])

    found = {(example.texts[0], example.kind, example.is_held_back) for example in mixture.read_mixture(tmp_path)}
    assert found == {("Tabs for made-up/notes", 0, False), ("Tabs for jupyter/notebook", 0, True)}
    assert {product.name for product in products.gather(tmp_path)} == {"made-up/notes", "jupyter/notebook", "editor"}

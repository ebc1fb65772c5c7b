import json
import os
import shutil

import pytest

from threadsift.cluster.places import Place
from threadsift.model.encoders import Encoder
from threadsift.model.manifest import BUNDLED_FOLDER, FILES


@pytest.fixture
def own_model(tmp_path):
    """Other bytes under the bundled model's id."""
    (folder := tmp_path / "model").mkdir()
    for name in FILES:
        shutil.copy(BUNDLED_FOLDER / name, folder)
    with (folder / "manifest.json").open("a") as manifest:
        manifest.write("\n")
    return folder


def contents(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def test_a_second_run_does_only_what_is_unfinished(sharded, call, write, lines, out):
    source = write(lines)
    first = sharded(source, pick=lambda _: [0, 1, 3])
    assert first.returncode == 1
    assert "lacks 1 of 4 shards" in first.stderr
    next(out.glob("part-0000001-*")).unlink()
    (out / ".threadsift-0123.tmp").write_text("left by a worker that was killed")
    second = sharded(source)
    assert (second.returncode, second.done) == (0, [4, 7])
    assert "read 11 threads" in second.stderr
    assert "4 shards, 2 of them from an earlier run" in second.stderr
    assert second.parts == call("analyze", source).stdout
    assert not list(out.glob(".*"))


def test_a_shard_that_is_done_twice_is_there_once(sharded, write, lines):
    assert sharded(write(lines[:4]), pick=lambda _: [0, 1, 0]).parts.count("\n") == 4


def test_changed_input_is_told_by_content_and_only_that_is_redone(sharded, call, write, lines, out):
    source = write([*lines[:4], b"{" * (len(lines[4]) - 1) + b"\n", *lines[5:]])
    assert sharded(source.parent).returncode == 1
    before = source.stat()
    os.utime(write(lines), ns=(before.st_atime_ns, before.st_mtime_ns))
    write(b'{"id": "new", "title": "Add tabs"}', "comes-first.jsonl")
    result = sharded(source.parent)
    assert (result.returncode, result.done) == (0, [1, 4])
    assert result.parts == call("analyze", source.parent).stdout
    assert not (out / "_problems.txt").exists()


def test_results_of_another_job_are_neither_taken_nor_lost(sharded, write, lines, out, own_model):
    sharded(source := write(lines[:4]))
    before = contents(out)
    for arguments, cause in [
        ([source, "--model", own_model], "another model"),
        ([source, "--state", "open"], "another --state (all)"),
        ([write(lines[:4], "other.jsonl")], f"other inputs, such as {source}"),
    ]:
        result = sharded(*arguments)
        assert (result.returncode, result.done) == (1, [])
        assert cause in result.stderr
        assert contents(out) == before


def test_a_folder_with_other_files_is_left_alone(sharded, write, lines, out):
    out.mkdir()
    (out / "notes.txt").write_text("mine")
    assert "holds other files, such as notes.txt" in sharded(write(lines)).stderr
    assert "is a file" in sharded(write(lines), output=out / "notes.txt").stderr
    assert contents(out) == {out / "notes.txt": b"mine"}


def test_a_worker_needs_no_model_folder(sharded, write, lines, own_model):
    manifest = json.loads((own_model / "manifest.json").read_text())
    (own_model / "manifest.json").write_text(json.dumps(manifest | {"id": "ours"}))
    result = sharded(write(lines[:1]), "--model", own_model, before=lambda _: shutil.rmtree(own_model))
    assert json.loads(result.parts)["model"] == "ours"


def test_a_node_that_sees_other_files_writes_nothing(sharded, write, lines, out):
    result = sharded(write(lines[:3]), before=lambda _: write(lines[3:6]))
    assert (result.returncode, result.parts) == (1, "")
    assert "changed during the run" in result.stderr
    result = sharded(write(lines[:3]), before=lambda _: (out / "_threadsift.json").unlink())
    assert (result.returncode, result.parts) == (1, "")
    assert "a folder that all the nodes share" in result.stderr


def test_a_file_appears_whole_or_not_at_all(tmp_path):
    def chunks():
        yield b"x" * (4 << 20)
        assert not (tmp_path / "part").exists()
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        (Place.of(str(tmp_path)) / "part").write(chunks())
    assert not list(tmp_path.iterdir())


def test_digest_and_show_read_the_result_as_they_would_its_sources(sharded, call, write, lines, out):
    namesake = json.dumps(json.loads(lines[0]) | {"url": "https://example.com/other", "title": "Add tabs"}).encode()
    write(lines, "a.jsonl")
    folder = write([lines[1], namesake], "b.jsonl").parent
    sharded(folder)
    for command, *rest in ["digest", "--format", "csv"], ["show", "45"]:
        result = call(command, out, *rest)
        assert result.returncode == 0
        assert result.stdout == call(command, folder, *rest).stdout
        assert "read 12 threads" in result.stderr


def test_digest_runs_no_encoder_again(sharded, call, write, lines, out, monkeypatch):
    sharded(source := write(lines))
    expected = call("digest", source, "--no-cache", "--format", "csv").stdout
    with monkeypatch.context() as without_encoders:
        without_encoders.delattr(Encoder, "encode")
        assert call("digest", out, "--no-cache", "--format", "csv").stdout == expected
    for vectors in (out / "_vectors").iterdir():
        vectors.write_bytes(vectors.read_bytes()[:-100])
    assert call("digest", out, "--format", "csv").stdout == expected


def test_no_cache_spares_the_vectors_and_the_result_reads_the_same(sharded, call, write, lines, out):
    assert sharded(source := write(lines), "--no-cache").returncode == 0
    assert not list(out.glob("_vectors/*"))
    assert call("digest", out, "--format", "csv").stdout == call("digest", source, "--format", "csv").stdout
    assert sharded(source).done == []


def test_a_result_that_is_not_whole_is_refused(sharded, call, write, lines, out, tmp_path):
    sharded(source := write(lines), pick=lambda _: [0, 2])
    (tmp_path / "above").mkdir()
    shutil.copytree(out, tmp_path / "above" / "out")
    for result in call("digest", out), call("show", out, "47"), call("digest", tmp_path / "above"):
        assert (result.returncode, result.stdout) == (1, "")
        assert "is unfinished: it has 2 of 4 shards" in result.stderr
    assert "Unpack it" in call("digest", shutil.make_archive(tmp_path / "packed", "zip", out)).stderr
    assert "read 6 threads" in call("digest", *out.glob("part-*.jsonl")).stderr

    sharded(source)
    part = next(out.glob("part-0000001-*"))
    part.write_text(part.read_text().partition("\n")[2])
    result = call("digest", out)
    assert (result.returncode, result.stdout) == (1, "")
    assert f"{part} has 2 of the 3 threads" in result.stderr


@pytest.mark.parametrize("content", ['{"threads": "3"}', '{"problems": 1}', '{"treads": 3}', "[]", '{"thr'])
def test_a_receipt_of_the_wrong_shape_is_told_as_damaged(sharded, call, write, lines, out, content):
    sharded(write(lines))
    next((out / "_receipts").iterdir()).write_text(content)
    result = call("digest", out)
    assert result.returncode == 1
    assert "is damaged. Delete it" in result.stderr


def test_a_run_with_named_columns_can_be_run_again(sharded, write, lines):
    arguments = write(lines), "--column", "body=body", "--column", "labels=state", "--column", "labels=project"
    assert sharded(*arguments).done
    again = sharded(*arguments)
    assert (again.returncode, again.done) == (0, [])

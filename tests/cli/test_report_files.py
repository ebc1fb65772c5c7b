import json
import os
import shutil
import subprocess

import pytest

from threadsift import ThreadsiftError
from threadsift.reports.targets import check_target, replace_file


@pytest.fixture
def source(tmp_path, demo):
    (tmp_path / "exports").mkdir()
    return shutil.copy(demo, tmp_path / "exports" / "issues.json")


def test_the_ending_picks_the_format(run, demo, tmp_path):
    result = run("digest", demo, "-o", tmp_path / "Digest.CSV", "--top", 1)
    assert (result.returncode, result.stdout) == (0, "")
    assert "Digest.CSV: 1 of 5 requests and 1 buried request in 11 threads. Hidden by --top 1" in result.stderr
    assert (tmp_path / "Digest.CSV").read_bytes().startswith(b"\xef\xbb\xbflist,rank,")
    assert [path.name for path in tmp_path.iterdir()] == ["Digest.CSV"]


@pytest.mark.parametrize("name", ["html", "md", "json"])
def test_a_saved_report_says_which_threads_were_read(run, demo, name):
    text = run("digest", demo, "--format", name, "--state", "open", "--since", "2025-03-01", "--limit", 4).stdout
    if name == "json":
        assert {"state": "open", "since": "2025-03-01", "limit": 4}.items() <= json.loads(text)["summary"][
            "filters"
        ].items()
    else:
        assert "pass --state open, --since 2025-03-01 and --limit 4 are counted" in text.replace("\\", "")


@pytest.mark.parametrize("arguments", [["digest"], ["analyze", "--similar", 1], ["show"]])
def test_half_a_character_in_any_field_does_no_harm(run, jsonl, arguments):
    fields = {"title": "Add PDF \ud83d export", "body": "Please add \udc00 PDF export.\n```\nError \ud83d\n```"}
    fields |= dict.fromkeys(["id", "author", "project", "url", "state_reason"], "a\ud83d")
    result = run(arguments[0], jsonl(fields | {"comments": [fields]}), *arguments[1:])
    assert result.returncode == 0
    assert "Add PDF" in result.stdout


def test_standard_output_is_utf_8_whatever_the_locale(run, jsonl, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    request = {"id": "1", "title": "Café menu export", "body": "It would be great if menus could be exported as PDF."}
    document = json.loads(run("digest", jsonl(request), "--format", "json").stdout)
    assert document["requests"][0]["title"] == "Café menu export"


@pytest.mark.parametrize("name", ["digest.pdf", "-"])
def test_another_ending_is_wrong_usage(run, demo, name):
    result = run("digest", demo, "-o", name)
    assert result.returncode == 2
    assert ".html, .md, .csv, .json" in result.stderr


def test_the_target_is_checked_before_anything_is_loaded(run, source):
    result = run("digest", source, "-o", source, "--model", "missing")
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert "it is the source" in result.stderr


@pytest.mark.parametrize("link", [os.symlink, os.link])
@pytest.mark.parametrize("is_folder", [False, True])
def test_a_source_is_not_overwritten_through_a_link(source, tmp_path, link, is_folder):
    link(source, tmp_path / "other.json")
    with pytest.raises(ThreadsiftError, match="Will not write"):
        check_target(tmp_path / "other.json", [str(source.parent if is_folder else source)])


def test_a_file_that_a_source_folder_links_to_is_a_source(source, tmp_path):
    (tmp_path / "links").mkdir()
    (tmp_path / "links" / "a.json").symlink_to(source)
    with pytest.raises(ThreadsiftError, match=r"it is the source .*a\.json"):
        check_target(source, [str(tmp_path / "links")])


def test_nothing_is_written_where_the_next_run_would_read_it(source):
    with pytest.raises(ThreadsiftError, match="outside that folder"):
        check_target(source.with_name("new.md"), [str(source.parent)])
    check_target(source.with_name("new.md"), [str(source), "https://example.com/" + "a" * 5000])


@pytest.mark.parametrize("line", ['"$0" digest - -o "$1" < "$1"', 'cat "$1" | "$0" digest - -o "$1"'])
def test_standard_input_is_a_source_too(command, source, demo, line):
    result = subprocess.run(["sh", "-c", line, command, source], capture_output=True, text=True)
    assert "it is the source on standard input" in result.stderr
    assert source.read_bytes() == demo.read_bytes()


def test_a_pipe_can_replace_an_earlier_digest(run, demo, tmp_path):
    (target := tmp_path / "digest.json").write_text('{"format_version": 1}')
    run("digest", "-", "-o", target, stdin=demo.read_text(encoding="utf-8"))
    assert json.loads(target.read_bytes())["summary"]["threads"] == 11


def test_a_target_that_cannot_be_written_is_named(tmp_path):
    (tmp_path / "folder.md").mkdir()
    (tmp_path / "loop.md").symlink_to("loop.md")
    for name, cause in [("no/a.md", "does not exist"), ("folder.md", "not a file"), ("loop.md", "not a file")]:
        with pytest.raises(ThreadsiftError, match=f"{name}: .*{cause}"):
            check_target(tmp_path / name, [])


def test_replacing_keeps_the_link_and_the_permissions(tmp_path):
    (real := tmp_path / "real.md").write_text("old")
    real.chmod(0o600)
    (tmp_path / "link.md").symlink_to(real)
    with real.open() as reader:
        replace_file(tmp_path / "link.md", b"new")
        assert reader.read() == "old"
    assert (real.read_text(), real.stat().st_mode & 0o777, (tmp_path / "link.md").is_symlink()) == ("new", 0o600, True)


def test_a_full_disk_leaves_the_old_file(tmp_path, monkeypatch):
    def fail(descriptor):
        raise OSError(28, "No space left on device")

    (target := tmp_path / "digest.md").write_text("old")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(ThreadsiftError, match="No space left"):
        replace_file(target, b"new")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]

import gc
import gzip
import io
import tracemalloc

import pytest

from benchmarks.reading import WRITERS
from threadsift import ThreadsiftError, read
from threadsift.cli.arguments import parser
from threadsift.cli.inputs import inputs_of


def test_equal_ids_are_told_apart(write):
    paths = [write({"id": 1, "title": "Crash", "body": name}, name) for name in ("a.json", "b.json", "c/a.json")]
    assert [(thread.project, thread.id, thread.body) for thread in read(*paths)] == [
        (None, "1", "a.json"),
        (None, "b.json:1", "b.json"),
        (None, f"{paths[2]}:1", "c/a.json"),
    ]


def test_one_thread_in_two_exports_comes_once_as_its_newest(write, tally):
    old = {"id": 1, "url": "u", "title": "Old", "updated_at": "2024-01-01", "comments": [{"body": "+1"}]}
    new = {"id": 1, "url": "u", "title": "New", "updated_at": "2024-02-01"}
    (thread,) = read(write(old, "old"), write(new, "new"), tally=tally)
    assert (thread.title, len(thread.comments), tally.skips()) == ("New", 1, "1 repeat")


def test_a_folder_is_read_in_order_and_strangers_are_named(write, tally):
    write(gzip.compress(b"Title,Body\nb,b\n"), "all/page10.csv.gz")
    for name, content in {
        "README.md": "About",
        ".git/x": "x",
        "logo.png": b"\x89PNG\0\0\0",
        "z/c.md": "# c\n\nc",
    }.items():
        write(content, f"all/{name}")
    folder = write({"title": "a"}, "all/page2.json").parent
    assert [thread.title for thread in read(folder, tally=tally)] == ["a", "b", "c"]
    assert tally.summary().startswith("read 3 threads and 0 comments from 3 files; skipped 2 files.")
    assert "logo.png" in tally.warnings[1]


def test_a_damaged_file_in_a_folder_is_an_error_after_what_came_before(write):
    write({"title": "a"}, "all/1.json")
    threads = read(write('[{"title": "cut', "all/2.json").parent)
    assert next(threads).title == "a"
    with pytest.raises(ThreadsiftError, match=r"2\.json, line 1.*cut short"):
        next(threads)


def test_the_command_takes_hints_and_closes_with_a_count(monkeypatch, capsys, write):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"No,Wish\n1,Tabs\nx,\n")))
    options = parser().parse_args(["analyze", "-", str(write("Title,Body\nZoom,Yes\n")), "--title-column", "wish"])
    assert [thread.title for thread in inputs_of(options).threads()] == ["Tabs", "Zoom"]
    output = capsys.readouterr()
    assert '2 files; skipped 1 row with no text. Columns of standard input: title="Wish", id="No".' in output.err
    assert not output.out


def test_only_pull_requests_is_an_error_that_says_so(write):
    options = parser().parse_args(["analyze", str(write([{"number": 1, "pull_request": {"url": "u"}}]))])
    with pytest.raises(ThreadsiftError, match=r"found no threads.*skipped 1 pull request"):
        list(inputs_of(options).threads())


@pytest.mark.parametrize("name", WRITERS)
def test_memory_does_not_grow_with_the_file(tmp_path, name):
    def peak(count):
        with (tmp_path / "export").open("w", newline="") as file:
            WRITERS[name](file, count)
        next(read(tmp_path / "export"))
        gc.collect()
        tracemalloc.start()
        try:
            assert sum(1 for _ in read(tmp_path / "export")) == count
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    # The extra threads are 600,000 bytes. Until 2,000, Python fills its own list of spare tuples.
    assert peak(3200) < peak(2000) + 300_000

import gzip
import io
import json
import random
import sys
from datetime import UTC, datetime
from decimal import Decimal
from pkgutil import resolve_name

import fsspec
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from threadsift import read
from threadsift.cluster import lines as line_shards
from threadsift.cluster.places import Place
from threadsift.sources import Hints, Tally
from threadsift.sources.reading import Origin, Run

ODD = [
    b'{"id": "half", "title": "Please add \\ud83d export", "body": "A\\u0000B\\r\\nnext\xe2\x80\xa8line"}\r\n',
    b"\n",
    b'{"title": "It has no id", "body": "It would be nice to have tabs."}\n',
    b'{"number": 7, "title": "A pull request", "node_id": "x", "pull_request": {"url": "u"}}\n',
    b'{"key": "APP-1", "fields": {"summary": "From Jira", "description": "h1. Wish\\nAdd *bold* text."}}',
]


def parquet(table, **options):
    pq.write_table(table, content := io.BytesIO(), **options)
    return content.getvalue()


def shuffled(indexes):
    return random.Random(0).sample(list(indexes), len(indexes))


@pytest.mark.parametrize("pick", [list, shuffled])
def test_the_parts_are_the_local_output_byte_for_byte(sharded, call, write, lines, pick):
    records = [json.loads(line) | {"project": "rows"} for line in lines]
    write(gzip.compress(b"".join(lines[:5])) + gzip.compress(b"".join(lines[5:])), "2.jsonl.gz")
    write([b"\xef\xbb\xbf", *ODD], "10.json")
    write(b"", "_SUCCESS")
    folder = write(parquet(pa.Table.from_struct_array(pa.array(records)), row_group_size=7), "0/rows").parent.parent
    result, local = sharded(folder, pick=pick), call("analyze", folder)
    assert (result.returncode, len(result.done)) == (0, 10)
    assert result.parts == local.stdout
    assert result.parts.count("\n") == 25
    assert result.stderr.splitlines()[0] == local.stderr.strip()


def test_filters_and_hints_act_as_in_a_local_run(sharded, call, write):
    rows = [{"id": n, "wish": f"Un café numéro {n}, s'il vous plaît, très tôt", "state": "open"} for n in range(5)]
    rows[3]["state"] = "closed"
    source = write([json.dumps(row, ensure_ascii=False).encode("cp1252") + b"\n" for row in rows])
    arguments = source, "--state", "open", "--body-column", "wish"
    result = sharded(*arguments)
    assert result.parts == call("analyze", *arguments).stdout
    assert "caf\\u00e9" in result.parts
    assert "is not UTF-8" in result.stderr
    assert "Left out 1 by --state" in result.stderr


@given(st.lists(st.sampled_from([b"\n", b" \r\n", b"thread"]), max_size=12), st.integers(1, 5), st.booleans())
def test_every_line_is_in_one_shard_wherever_the_cuts_fall(kinds, size, is_packed):
    content = [b'{"id": %d, "title": "t"}\n' % n if kind == b"thread" else kind for n, kind in enumerate(kinds, 1)]
    text = b"".join(content).removesuffix(b"\n")
    fsspec.filesystem("memory").pipe("/cuts/a.jsonl", gzip.compress(text) if is_packed else text)
    file = Place.of("fsspec+memory:///cuts/a.jsonl")
    reader, origin = line_shards.Lines(file), Origin("a", None, "a", Run(Hints(), Tally()))
    shards = line_shards.cut_lines(file, size, None).shards
    backwards = [[int(thread.id) for thread in reader.threads(shard, origin, [])] for shard in reversed(shards)]
    assert [n for ids in reversed(backwards) for n in ids] == [n for n, k in enumerate(kinds, 1) if k == b"thread"]


def test_long_records_make_shorter_shards(sharded, write, lines, monkeypatch):
    monkeypatch.setattr(line_shards, "LARGEST_SHARD_BYTES", 10)
    assert sharded(write(lines[:4])).done == [1, 2, 3, 4]


def test_bad_records_are_named_and_the_rest_goes_on(sharded, call, write, lines, out, monkeypatch):
    monkeypatch.setattr(line_shards, "LONGEST_LINE_BYTES", 5000)
    bad = {
        1: (b"Exported on Monday\n", "not valid JSON"),
        5: (b'{"id": 1, "title": \n', "cut short"),
        6: (b'{"id": 1, "title": ["\x1b[2J"]}\n', "not valid JSON"),
        8: (b'{"id": 1, "title": 5}\n', '"title" must be text'),
        9: (b'{"id": 1, "title": "%s"}\n' % (b"x" * 12_000), "Put a thread on each"),
        12: (b'{"id": 1, "title": "\xff"}\n', "not UTF-8"),
        13: (b'{"issue_url": "https://example.com/a/b/issues/1", "body": "+1"}\n', "a piece of a thread"),
        14: (b"[" * 3000 + b"\n", "nested too deeply"),
    }
    mixed = list(lines)
    for number, (line, _) in bad.items():
        mixed.insert(number - 1, line)
    source = write(gzip.compress(b"".join(mixed)), "mixed.jsonl.gz")
    for _ in range(2):  # a run that has nothing left to do still says so
        result = sharded(source, "--encoding", "utf-8")
        assert result.returncode == 1
        assert "read 11 threads" in result.stderr
        assert "left out 8 bad records" in result.stderr
    assert result.parts == call("analyze", write(lines)).stdout
    problems = (out / "_problems.txt").read_text().splitlines()
    for number, (_, cause) in bad.items():
        (problem,) = [said for said in problems if said.startswith(f"{source}, line {number}: ")]
        assert cause in problem
        assert problem in result.stderr
    assert "skipped 8 bad records" in call("digest", out).stderr


def test_damaged_files_lose_only_what_is_damaged(sharded, write, lines):
    write(gzip.compress(b"".join(lines), compresslevel=0)[:-30], "a.jsonl.gz")
    write(parquet(pa.table({"id": [1], "title": ["Add tabs"]}))[:-20], "b.parquet")
    titles = pa.array([b"Add tabs", b"half \xed\xa0\xbd", b"Add a menu"]).view(pa.string())
    folder = write(parquet(pa.table({"id": [1, 2, 3], "title": titles})), "c.parquet").parent
    result = sharded(folder)
    assert (result.returncode, result.parts.count("\n")) == (1, 12)
    assert "a.jsonl.gz, line 11: the gzip file is damaged" in result.stderr
    assert "b.parquet is a Parquet file that is cut short" in result.stderr
    assert "c.parquet, row 2: a value is unreadable" in result.stderr


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        (b'[\n{"id": 1, "title": "a"}\n]', "a.json", "neither JSON Lines"),
        (b'{\n  "id": 1,\n  "title": "a"\n}\n', "a.jsonl", "neither JSON Lines"),
        (b"id,title\n1,a\n", "a.csv", "neither JSON Lines"),
        ('{"id": 1, "title": "a"}\n'.encode("utf-16"), "a.jsonl", "Save it as UTF-8"),
        (b"\n", "a.jsonl", "found no threads"),
    ],
)
def test_other_files_are_refused_before_anything_is_written(sharded, write, out, content, name, cause):
    result = sharded(write(content, name))
    assert (result.returncode, out.exists()) == (1, False)
    assert cause in result.stderr


def test_other_files_in_a_folder_are_counted_and_a_file_named_twice_is_read_once(sharded, write, lines):
    write(b"id,title\n1,a\n", "a.csv")
    result = sharded(source := write(lines[:2]), source.parent)
    assert (result.returncode, result.parts.count("\n")) == (0, 2)
    assert "a.csv is neither" in result.stderr
    assert "skipped 1 file" in result.stderr


def test_input_and_output_may_be_on_another_file_system(sharded, call, write, lines):
    memory = fsspec.filesystem("memory")
    memory.pipe("/bucket/in/deep/a.jsonl.gz", gzip.compress(b"".join(lines)))
    for expected in ([1, 4, 7, 10], []):
        assert sharded("fsspec+memory:///bucket/in/", output="fsspec+memory:///bucket/out").done == expected
    parts = b"".join(map(memory.cat, sorted(memory.glob("/bucket/out/part-*"))))
    assert parts.decode() == call("analyze", write(lines)).stdout


@pytest.mark.parametrize(
    "uri", ["nosuch://ann:hunter2%2B@host/a", "nosuch://ann:hun/ter2 x@host/a", "nosuch://host/a?sig=hunter2&b=1"]
)
def test_no_message_has_a_uris_credentials(sharded, call, write, lines, uri):
    for result in sharded(uri), sharded(write(lines), output=uri), call("digest", uri):
        assert result.returncode == 1
        assert "nosuch://host/a" in result.stderr
        assert "ter2" not in result.stderr


def test_no_file_has_a_uris_credentials(sharded, write, lines, out):
    result = sharded(write([lines[0], b"{\n"]).as_uri() + "?sig=hunter2")
    assert "line 2" in result.stderr
    assert not any(b"hunter2" in file.read_bytes() for file in out.rglob("*") if file.is_file())


def test_parquets_types_are_read_as_json_would_have_them(write):
    moment = datetime(2025, 3, 1, 12, tzinfo=UTC)
    columns = {
        "id": [Decimal(41), Decimal(42)],
        "title": pa.array(["Add tabs", None]).dictionary_encode(),
        "body": [b"caf\xc3\xa9", b"x"],
        "reactions": [3.0, float("nan")],
        "created_at": pa.array([moment, None], pa.timestamp("ns", "Europe/Paris")),
        "comments": [[{"body": "+1", "author": None}], None],
    }
    first, second = read(write(parquet(pa.table(columns))))
    assert (first.id, first.title, first.body, first.reactions) == ("41", "Add tabs", "café", 3)
    assert (first.created_at, first.comments[0].body) == ("2025-03-01T12:00:00Z", "+1")
    assert (second.title, second.reactions, second.comments) == (None, None, ())


@pytest.mark.parametrize(
    "columns",
    [
        {"review": ["Add tabs", None, "Add zoom"], "rating": [5, 4, 1]},
        {"Key": ["A-1", "A-2", "A-3"], "Summary": ["Add tabs", None, "Add zoom"]},
        {"title": ["Tabs", "Zoom"], "body": ["Add it.", None], "rating": [5, 4], "app": ["Notes", "Notes"]},
    ],
)
def test_an_empty_cell_of_parquet_is_as_a_null_in_json(write, jsonl, columns):
    table = pa.table(columns)
    assert list(read(write(parquet(table)))) == list(read(jsonl(*table.to_pylist())))


def test_parquet_made_from_csv_has_its_labels_as_text(write):
    table = pa.table({"id": [1, 2], "title": ["Tabs", "Zoom"], "body": ["Add it.", None], "Labels": ["ui, big", None]})
    assert list(read(write(parquet(table)))) == list(
        read(write(b'id,title,body,labels\n1,Tabs,Add it.,"ui, big"\n2,Zoom,,\n', "a.csv"))
    )


@pytest.mark.parametrize("is_parquet", [False, True])
@pytest.mark.parametrize(
    ("place", "written"), [("sources.trackers.github.graphql.node_thread", 2), ("model.analyzer.screened", 3)]
)
def test_a_fault_of_ours_costs_one_thread_and_fails_the_command(
    sharded, call, write, monkeypatch, is_parquet, place, written
):
    sound = resolve_name(f"threadsift.{place}")
    monkeypatch.setattr(
        f"threadsift.{place}", lambda given, *rest: 1 / 0 if "Odd" in repr(given) else sound(given, *rest)
    )
    records = [{"id": title, "title": f"Add {title}", "body": ""} for title in ("tabs", "Odd", "zoom")]
    source = write(
        parquet(pa.Table.from_pylist(records)) if is_parquet else "\n".join(map(json.dumps, records)).encode()
    )
    local, on_ray = call("analyze", source), sharded(source)
    assert (local.returncode, on_ray.returncode) == (1, 1)
    assert len(local.stdout.splitlines()) == written
    assert on_ray.parts == local.stdout
    assert "could not analyze 1 thread" in local.stderr
    assert "threadsift failed on it (ZeroDivisionError" in on_ray.stderr


def test_a_bad_piece_does_not_spoil_the_next_record(sharded, write, lines, monkeypatch):
    monkeypatch.setattr("threadsift.sources.parsing.loose.LooseComments.add_post", lambda *_: 1 / 0)
    piece = b'{"issue_url": "https://example.com/a/b/issues/1", "body": "+1"}\n'
    assert len(sharded(write([piece, *lines[:2]])).parts.splitlines()) == 2


def test_warnings_about_written_threads_outlive_an_error(call, write, lines):
    result = call("analyze", write([lines[0], '{"title": "Déjà vu à Noël"}\n'.encode("cp1252"), b"broken\n"]))
    assert "is not UTF-8" in result.stderr
    assert "line 3" in result.stderr


def test_without_the_extra_parquet_and_ray_say_how_to_get_it(call, write, out, monkeypatch):
    source = write(parquet(pa.table({"id": [1], "title": ["Add tabs"]})))
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    monkeypatch.setitem(sys.modules, "ray", None)
    for result in call("digest", source), call("analyze", source, "--ray", "-o", out):
        assert result.returncode == 1
        assert 'pip install ".[ray]"' in result.stderr


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        ("a --ray", 2, "-o DIR"),
        ("a -o out", 2, "goes with --ray"),
        ("a --ray -o out --similar 3", 2, "--similar compares"),
        ("a --ray -o out --limit 3", 2, "--limit compares"),
        ("--ray a.jsonl b.jsonl -o out", 2, "Put the sources before --ray"),
        ("a --ray ray://127.0.0.1:10001 -o out", 2, "ray job submit"),
        ("owner/repo --ray -o out", 1, "no file or folder"),
        ("a --ray -o out", 1, "no such file"),
        (". --ray -o out", 1, "overlaps the source"),
    ],
)
def test_misuse_is_explained(call, tmp_path, monkeypatch, arguments, status, cause):
    monkeypatch.chdir(tmp_path)
    result = call("analyze", *arguments.split())
    assert result.returncode == status
    assert cause in result.stderr

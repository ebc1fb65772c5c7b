import gzip
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from threadsift import Analysis, Kind, Markup, Post, Thread, ThreadsiftError, read
from threadsift.core.records import to_record
from threadsift.sources import Hints, Tally
from threadsift.sources.formats.json_cursor import Cursor
from threadsift.sources.formats.json_records import json_records
from threadsift.sources.reading import Origin, Run

GH_ISSUE = {
    "id": "I_kwDOAbc",
    "number": 12,
    "title": "Café mode",
    "body": "Add it.\r\n",
    "url": "https://github.com/made-up/notes/issues/12",
    "author": {"login": "mara", "is_bot": False},
    "state": "CLOSED",
    "stateReason": "NOT_PLANNED",
    "createdAt": "2025-01-02T03:04:05Z",
    "labels": [{"name": "ui", "color": "ffffff"}],
    "reactionGroups": [
        {"content": "THUMBS_UP", "users": {"totalCount": 3}},
        {"content": "HEART", "users": {"totalCount": 1}},
        {"content": "THUMBS_DOWN", "users": {"totalCount": 9}},
    ],
    "comments": [{"author": None, "authorAssociation": "OWNER", "body": "No.", "reactionGroups": []}],
}
THREAD = Thread(
    id="12",
    title="Café mode",
    body="Add it.\r\n",
    url="https://github.com/made-up/notes/issues/12",
    project="made-up/notes",
    author="mara",
    is_bot=False,
    state="closed",
    state_reason="not_planned",
    created_at="2025-01-02T03:04:05Z",
    labels=("ui",),
    reactions=4,
    comments=(Post(body="No.", author_association="OWNER", reactions=0),),
)


@pytest.fixture
def read_bytes(tmp_path):
    def read_bytes(content, name="issues.json"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return list(read(tmp_path / name))

    return read_bytes


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        json.dumps([GH_ISSUE] * 2, ensure_ascii=False),
        json.dumps([GH_ISSUE], indent=2) * 2,
        json.dumps([[GH_ISSUE], [GH_ISSUE]]),
        json.dumps({"data": {"repository": {"name": "notes", "issues": {"edges": [{"node": GH_ISSUE}] * 2}}}}),
        json.dumps({"title": "My export", "issues": [GH_ISSUE] * 2}),
        f"\r\n{json.dumps(GH_ISSUE)}\r\n\r\n{json.dumps(GH_ISSUE)}",
        (json.dumps(to_record(THREAD), ensure_ascii=False) + "\n") * 2,
    ],
    ids=["gh", "two pages", "slurped", "graphql", "wrapped", "gh lines", "ours"],
)
def test_every_layout_gives_the_same_threads(read_bytes, text, encoding, pack):
    assert read_bytes(pack(text.encode(encoding)), name="no-ending") == [THREAD] * 2


@given(st.sets(st.sampled_from(sorted(GH_ISSUE)), min_size=1))
def test_any_subset_of_gh_fields(tmp_path_factory, keys):
    path = tmp_path_factory.getbasetemp() / "subset.json"
    path.write_text(json.dumps([{key: GH_ISSUE[key] for key in keys}]))
    (thread,) = read(path)
    assert thread.title == (THREAD.title if "title" in keys else None)
    assert (thread.id == "12") == bool({"number", "url"} & keys)


def test_our_format_is_lenient_where_the_meaning_is_plain(read_bytes):
    (thread,) = read_bytes('{"ID": 7, "number": 9, "Title": null, "body": NaN, "kind": "Bug", "reactions": "2"}')
    assert thread == Thread(id="7", kind=Kind.BUG, reactions=2)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"id": "2", "title": "a",', "not valid JSON"),
        ('{"id": "2", "title": "cut', "not valid JSON"),
        ("not json", "not valid JSON"),
        ("42", "must be a JSON object"),
        ('{"id": "2", "title": ["a"]}', '"title" must be text'),
        ('{"id": "2", "markup": "html"}', "markdown, jira, plain"),
        ('{"id": "2", "sentences": [{"part": 0, "start": 0}]}', "each sentence needs"),
        ('{"name": "a"}', 'It has: "name"'),
        ('{"a":' * 100_000, "nested too deeply"),
    ],
    ids=lambda value: value[:30],
)
def test_a_broken_line_is_named(read_bytes, line, cause):
    with pytest.raises(ThreadsiftError, match=rf"a\.jsonl, line 3\b.*{cause}"):
        read_bytes(f'{{"id": "1"}}\n\n{line}\n{{"id": "3"}}\n', name="a.jsonl")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a", 'Showing 1 of 1 issues\n\n[{"number": 1}]', "line 1.*not valid JSON"),
        ("a.json", '[{"id": 1},\n{"id": 2}', "line 2.*cut short"),
        ("a.json", '[{"id": 1},\n{"id": "2', "line 2.*cut short"),
        ("a.jsonl.gz", gzip.compress(b'{"id": 1}\n' * 50)[:-9], "damaged gzip"),
        ("a.py", "print('hello')\n", "does not read"),
        ("a.json", '{"message": "Not Found", "documentation_url": "x"}', "server's refusal.*Not Found"),
        ("a.json", '{"total": 2, "issues": [\n{"title": "a"},\n{"title": "b"}]', "cut short.*line 3"),
        ("a.md", "Café\n\nna".encode() + b"\xff" + "ïve".encode(), "line 3.*not UTF-8"),
        ("a.md", b"Add\n" + bytes(range(14, 256)), "line 2.*--encoding"),
        ("a.md", "Café é".encode()[:-1], "line 1.*cut short"),
        ("a.txt", "12\tOPEN\tDark mode\n", "--json"),
        ("a", b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR\x81\x8d", "not text"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(read_bytes, name, content, cause):
    with pytest.raises(ThreadsiftError, match=cause):
        read_bytes(content, name)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_markdown_file_is_one_thread(read_bytes, encoding):
    threads = read_bytes("# Café mode\r\n\r\nIt’s a naïve idea.\r\n".encode(encoding), name="idea.md")
    assert threads == [Thread(id="idea.md", title="Café mode", body="It’s a naïve idea.\n")]


@pytest.mark.parametrize(
    "text",
    [
        "[Feature] Add a dark theme.",
        "Hi,all\nAdd A,B and C.",
        "From what I see it runs at 10:30.",
        "{name} is not filled in.",
    ],
)
def test_a_text_file_is_not_taken_for_another_format(read_bytes, text):
    assert read_bytes(text, name="idea.txt") == [Thread(id="idea.txt", body=text, markup=Markup.PLAIN)]


@pytest.mark.parametrize(
    ("kind", "is_requirement", "meant"),
    [("feature", False, "feature"), ("bug", True, "feature"), ("question", False, "question")],
)
def test_a_correction_to_either_key_stands(jsonl, kind, is_requirement, meant):
    scores = {"feature": 0.1, "bug": 0.9}
    (thread,) = read(jsonl({"id": 1, "model": "m", "scores": scores, "kind": kind, "is_requirement": is_requirement}))
    assert isinstance(thread, Analysis)
    assert thread.kind == meant


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=3),
    max_leaves=6,
)


@given(st.lists(VALUES, max_size=5), st.integers(1, 9), st.sampled_from(["lines", "array", "wrapped"]))
def test_records_stream_alike_wherever_the_buffer_ends(values, size, layout):
    records = [{"body": value} for value in values]
    text = {
        "lines": "\n".join(json.dumps(record, ensure_ascii=False) for record in records),
        "array": json.dumps(records, indent=1),
        "wrapped": json.dumps({"total": 1.25e30, "issues": records, "next": None}),
    }[layout]
    chunks = (text[start : start + size] for start in range(0, len(text), size))
    found = list(json_records(Cursor(chunks, Origin("test", None, "test", Run(Hints(), Tally())))))
    assert [record for _, record, _ in found] == records
    assert layout != "lines" or [line for line, _, _ in found] == list(range(1, len(records) + 1))


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1251", "Добавьте тёмную тему, пожалуйста"),
        ("cp932", "ダークモードを追加してください"),
        ("cp1252", "Le résumé coûte £5, déjà très cher"),
        ("cp1252", "It’s a good idea"),
        ("cp1250", "Proszę dodać ciemny motyw, dziękuję"),
        ("cp1254", "Lütfen karanlık mod ekleyin, teşekkürler"),
    ],
)
def test_a_code_page_is_read_and_named(tmp_path, encoding, text):
    (path := tmp_path / "idea.txt").write_bytes(("ASCII at first.\n" * 9000 + text).encode(encoding))
    (thread,) = read(path, tally=(tally := Tally()))
    assert thread.body.endswith(f"\n{text}")
    assert encoding in tally.warnings[0]


def test_the_user_can_name_the_encoding(tmp_path):
    (path := tmp_path / "idea.txt").write_bytes("тема".encode("koi8_r"))
    assert next(read(path, hints=Hints(encoding="koi8_r"))).body == "тема"


@pytest.mark.parametrize(("name", "content"), [("a.json", ""), ("a.json", "[]\n"), ("a.md", " \n")])
def test_an_empty_file_has_no_threads(read_bytes, name, content):
    assert read_bytes(content, name) == []


def test_stale_or_foreign_keys_do_not_stop_a_fresh_analysis(jsonl, analyzer):
    stale = [{"part": "title", "start": 0, "end": 99}, {"part": 4, "start": 0, "end": 9}]
    path = jsonl({"id": 1, "title": "Add a dark theme", "model": "Phone 12", "summary": "x", "sentences": stale})
    (analysis,) = analyzer.analyze(read(path), keep_analyzed=True)
    assert [sentence.text for sentence in analysis.sentences] == ["Add a dark theme"]

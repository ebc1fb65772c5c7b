"""The cache: the same results, sooner, with no text in it, and never in the way."""

import json
import random
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

import threadsift
from threadsift import Post, Thread, read
from threadsift.core.memory import Memory, remembering_in
from threadsift.digest import Entry
from threadsift.digest.similarity.search import Searcher
from threadsift.model import analyzer as analyzing
from threadsift.model.encoders import Encoder
from threadsift.model.fingerprints import fingerprint
from threadsift.model.inputs import read_units
from threadsift.store import cache as caching
from threadsift.store.cache import Cache, cache_path

MARKED_UP = Thread(
    id="1",
    title="Export `notes`  as PDF",
    body="## Why\r\nI **print** [my notes](https://example.org/a) &amp; mail\r\nthem, as in ~~quokka~~ <b>2019</b>. 🙂",
    comments=(Post(body="Beep.", is_bot=True), Post(body="> quoted\n\nWe need this\u200b too, \ud83d please.\n- a_b")),
)


@pytest.fixture
def encoded(monkeypatch):
    """The sentences and texts that any encoder is run on."""
    seen, encode = [], Encoder.encode
    monkeypatch.setattr(Encoder, "encode", lambda self, batch: seen.extend(batch) or encode(self, batch))
    return seen


def judged(analyzer, threads, memory):
    return [analysis.to_dict() for analysis in analyzer.judge(threads, memory, keep_analyzed=False)]


def test_a_cached_analysis_is_a_fresh_one(analyzer, demo, encoded):
    threads = [*read(demo), MARKED_UP, Thread(id="empty", title="1234")]
    fresh = judged(analyzer, threads, Memory())
    assert not cache_path().exists()
    assert judged(analyzer, threads, Cache()) == fresh
    encoded.clear()
    assert json.dumps(judged(analyzer, threads, Cache())) == json.dumps(fresh)
    assert not encoded


def test_sentences_are_cut_from_the_thread_as_the_parser_gave_them(analyzer):
    (analysis,) = analyzer.judge(MARKED_UP, Memory(), keep_analyzed=False)
    units = [unit for unit in read_units(MARKED_UP) if not unit.segment.is_heading]
    assert [(s.part, s.start, s.text) for s in analysis.sentences] == [
        (unit.part, unit.segment.start, unit.segment.text) for unit in units
    ]
    assert Entry.of(analysis).lines == Entry.of(replace(analysis, sentences=tuple(analysis.sentences))).lines


@pytest.mark.parametrize(
    ("change", "is_read_again"),
    [
        ({"id": "2", "project": "other", "state": "closed", "reactions": 5, "labels": ("wanted",)}, False),
        ({"title": "Export as HTML"}, True),
        ({"markup": threadsift.Markup.PLAIN}, True),
        ({"comments": (Post(body="Beep."), MARKED_UP.comments[1])}, True),
    ],
)
def test_only_a_change_that_the_model_sees_counts(analyzer, encoded, change, is_read_again):
    judged(analyzer, MARKED_UP, Cache())
    encoded.clear()
    again = judged(analyzer, changed := replace(MARKED_UP, **change), Cache())
    assert bool(encoded) is is_read_again
    assert again == judged(analyzer, changed, Memory())


def test_a_short_thread_follows_its_neighbours_whatever_is_cached(analyzer):
    short, others = Thread(id="1", title="Super app"), ["Je voudrais pouvoir exporter mes données vers un fichier"] * 3
    for threads in [short], [short, *others], [short]:
        assert judged(analyzer, threads, Cache()) == judged(analyzer, threads, Memory())


def test_other_code_or_another_model_reads_afresh(analyzer, encoded, monkeypatch):
    judged(analyzer, MARKED_UP, Cache())
    for owner, name, value in (caching, "code_fingerprint", bytes), (analyzer._runtime, "fingerprint", b"other"):
        encoded.clear()
        monkeypatch.setattr(owner, name, value)
        judged(analyzer, MARKED_UP, Cache())
        assert encoded


@pytest.mark.parametrize("size", [100, 1_000_000])
def test_a_fingerprint_follows_content_and_not_time(tmp_path, size):
    weights, contents = tmp_path / "weights", random.Random(0).randbytes(size)
    found = []
    for written in contents, contents, contents[: size // 2] + bytes(size // 10) + contents[size * 6 // 10 :]:
        weights.write_bytes(written)
        found.append(fingerprint(weights))
    assert found[0] == found[1] != found[2]


def test_an_internal_error_is_not_remembered(analyzer, monkeypatch):
    with monkeypatch.context() as faulty:
        faulty.setattr(analyzing, "screened", lambda *_: 1 / 0)
        assert judged(analyzer, MARKED_UP, Cache())[0]["abstained"].startswith("internal error")
    assert judged(analyzer, MARKED_UP, Cache())[0]["kind"]


def test_a_second_digest_and_a_second_search_run_no_encoder(demo, encoded):
    def results(**options):
        return threadsift.sift(demo, **options).to_dict(), threadsift.search("dark theme", demo, **options)

    fresh = results(cache=False)
    assert not cache_path().exists()
    assert results() == fresh
    encoded.clear()
    assert results() == fresh
    assert not encoded


def test_a_search_after_a_digest_encodes_no_thread(demo, encoded):
    digest = threadsift.sift(demo)
    encoded.clear()
    with remembering_in(Cache()):
        (searcher := Searcher(1)).prepare(digest.entries)
    assert len(searcher.catalogue.places) >= len(digest.entries)
    assert not encoded


def test_it_holds_no_text_and_only_its_owner_can_read_it(jsonl):
    threadsift.search("wombat", source := jsonl(MARKED_UP.to_dict()))
    threadsift.sift(source)
    held = cache_path().read_bytes()
    words = "notes", "print", "example", "quokka", "please", "wombat"
    assert not any(word.encode(code) in held for word in words for code in ("utf-8", "utf-16-le", "utf-32-le"))
    assert {path.stat().st_mode & 0o077 for path in (cache_path(), cache_path().parent)} == {0}


def test_the_command_skips_it_shows_it_and_clears_it(run, jsonl):
    source = jsonl({"id": "1", "title": "Please add a dark mode"})
    fresh = run("analyze", source, "--no-cache").stdout
    assert not cache_path().parent.exists()
    assert run("analyze", source).stdout == fresh
    assert "cached analyses" in run("store").stdout
    assert run("store", "--clear").returncode == 0
    assert not list(cache_path().parent.iterdir())


def overwrite(path):
    path.write_bytes(b"Not a database. " * 100)


def cut_short(path):
    path.write_bytes(path.read_bytes()[:-20_000])


def change_a_result(path):
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute("UPDATE results SET result = CAST(replace(result, 'en', 'de') AS BLOB)")


@pytest.mark.parametrize("damage", [overwrite, cut_short, change_a_result])
def test_a_damaged_cache_heals(analyzer, encoded, damage):
    fresh = judged(analyzer, MARKED_UP, Cache())
    damage(cache_path())
    assert judged(analyzer, MARKED_UP, Cache()) == fresh
    encoded.clear()
    assert judged(analyzer, MARKED_UP, Cache()) == fresh
    assert not encoded


def test_a_locked_or_unwritable_cache_is_passed_over(analyzer, monkeypatch):
    fresh = judged(analyzer, MARKED_UP, Cache())
    monkeypatch.setattr(caching, "_BUSY_SECONDS", 0)
    with closing(sqlite3.connect(cache_path())) as other:
        other.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE")
        assert judged(analyzer, MARKED_UP, Cache()) == fresh
    monkeypatch.setenv("THREADSIFT_STORE", str(cache_path() / "under a file"))
    assert judged(analyzer, MARKED_UP, Cache()) == fresh


def test_a_full_cache_drops_what_was_not_used_for_longest(monkeypatch):
    monkeypatch.setattr(caching, "MOST_BYTES", 1_000_000)
    cache, worked_out = Cache(), []
    for turn in range(40):
        wanted = ["always", *(f"{turn} {n}" for n in range(10))]
        cache.results("test", wanted, lambda new: worked_out.extend(new) or [bytes(5000)] * len(new))
        cache.rest()
        assert cache_path().stat().st_size < 1_050_000
    assert worked_out.count("always") == 1
    assert [bool(kept) for kept in cache.recall([cache.key_of(("test", f"{n} 0")) for n in (0, 39)])] == [False, True]
    cache.rest()

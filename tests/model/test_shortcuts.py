"""What is done for speed changes no result."""

import random
import re
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import Tokenizer, pre_tokenizers

from threadsift import Analyzer, Post, Thread, read
from threadsift.model.encoders import equal_length_batches, sentence_encoder
from threadsift.model.manifest import BUNDLED_FOLDER, TOKENIZER_FILE
from threadsift.model.tokenizing import SentenceTokenizer
from threadsift.text import artifacts, inline, masks


def texts(*pieces):
    return st.lists(st.sampled_from(pieces) | st.characters(max_codepoint=127), max_size=12).map("".join)


@pytest.fixture(scope="module")
def encoder():
    return sentence_encoder(is_english=True)


@given(texts(" ", "Export", "getPDFs2", "don't", "[SEP]", "[", "a_b", "##ing", "é", "支持", "x" * 101, ". " * 300))
def test_remembered_words_give_the_tokenizers_own_tokens(encoder, text):
    assert encoder.tokens_of(text) == tuple(encoder.tokenizer.encode(text).ids)


@pytest.mark.parametrize(
    "change",
    [
        lambda tokenizer: tokenizer.add_tokens(["dark mode"]),
        lambda tokenizer: tokenizer.enable_truncation(5),
        lambda tokenizer: setattr(tokenizer, "pre_tokenizer", pre_tokenizers.WhitespaceSplit()),
        lambda tokenizer: setattr(tokenizer, "post_processor", None),
    ],
)
def test_so_do_the_tokenizers_of_other_models(change):
    tokenizer, text = Tokenizer.from_file(str(BUNDLED_FOLDER / TOKENIZER_FILE)), "Add a dark mode, please."
    change(tokenizer)
    assert SentenceTokenizer(tokenizer)(text) == tuple(tokenizer.encode(text).ids)


@pytest.mark.parametrize("length", [3, 8, 17, 33, 85, 86, 128])
def test_a_vector_is_the_same_to_the_bit_in_any_batch(encoder, length):
    draw = random.Random(length)
    sentences = [tuple(draw.choices(range(1000, 9000), k=length)) for _ in range(7)]
    alone = {tokens: encoder.encode([tokens])[tokens].tobytes() for tokens in sentences}
    for count in (2, 7):
        batches = map(encoder.encode, equal_length_batches(sentences[:count]))
        together = {tokens: vector.tobytes() for batch in batches for tokens, vector in batch.items()}
        assert together == {tokens: alone[tokens] for tokens in sentences[:count]}


@pytest.mark.parametrize("jobs", [1, 4])
def test_order_is_kept_and_neither_neighbours_nor_jobs_count(analyzer, demo, jobs):
    draw = random.Random(jobs)
    words = " ".join(thread.body or "" for thread in read(demo) if thread.id != "26").split()

    def text():
        return " ".join(draw.choices(words, k=draw.randint(1, 20)))

    threads = [
        Thread(id=str(number), title=text(), comments=tuple(Post(body=text()) for _ in range(draw.randint(0, 6))))
        for number in range(100)
    ]
    threads[40:40] = [Thread(id="empty"), threads[3]]
    assert list(Analyzer(jobs=jobs).analyze(threads)) == [next(analyzer.analyze([thread])) for thread in threads]


@given(texts(" ", "a b", "`x`", "*b*", "_i_", "+u+", "!a.png!", "{{m}}", "<br>", "&lt;", "~~", "\\*", "https://x.y"))
def test_the_quick_look_spares_only_lines_without_markup(line):
    quick = inline.markdown(line), inline.jira(line), inline.plain(line)
    with patch.object(inline, "_MAY_BE_MARKUP", re.compile("")):
        assert (inline.markdown(line), inline.jira(line), inline.plain(line)) == quick


@given(st.text("ab \t\xa0\u3000\x00\x01"))
def test_visible_text_has_single_spaces_and_no_marks(masked):
    assert masks.visible(masked) == " ".join(re.sub("[\x00\x01]", "", masked).split())


def test_analyzing_a_file_imports_nothing_that_it_does_not_use(run, demo, monkeypatch):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    imported = set(re.findall(r"\| +(\w+)$", run("analyze", demo).stderr, re.MULTILINE))
    assert "onnxruntime" in imported
    assert not imported & {"rich", "httpx", "jinja2", "torch"}


def test_no_printable_character_needs_masking():
    printable = "".join(filter(str.isprintable, map(chr, range(0x110000))))
    assert masks.prepare(printable + "\t") == masks.prepare(printable) + "\t"


@given(st.text("ab_.:(- "))
def test_glued_marks_are_those_between_two_letters(line):
    assert artifacts._GLUED.findall(line) == re.findall(r"\w([.:(-])\w", line)

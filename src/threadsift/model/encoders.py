"""Runs the encoders, which turn a text into a vector."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from threadsift.core.errors import ModelError
from threadsift.model.inputs import Floats, Tokens
from threadsift.model.manifest import (
    BUNDLED_FOLDER,
    ENCODER_FILE,
    MEANING_FILE,
    MULTILINGUAL_FILE,
    MULTILINGUAL_TOKENIZER_FILE,
    TOKENIZER_FILE,
)
from threadsift.model.tokenizing import SentenceTokenizer

WIDTH = 384  # of the bundled encoders' vectors
TOKENS_PER_BATCH = 256  # larger batches are no faster, and fall out of a small cache
_LONGEST_IN_COMPANY = TOKENS_PER_BATCH // 3  # a longer sentence always has a batch to itself


class Encoder:
    """Of a graph that gives several vectors end to end, it takes the `columns` of one."""

    def __init__(self, graph: Path, tokenizer: Path, columns: slice = slice(None)) -> None:
        self._session, self._columns = open_graph(graph), columns
        self.tokens_of = _sentence_tokenizer(tokenizer)
        self.tokenizer = self.tokens_of.tokenizer

    def encode(self, batch: list[Tokens]) -> dict[Tokens, Floats]:
        """The vector of each sentence in a batch from `equal_length_batches`."""
        # ONNX Runtime sums a batch of one in another order, so a sentence that is alone by chance goes in twice.
        rows = batch * 2 if len(batch) == 1 and len(batch[0]) <= _LONGEST_IN_COMPANY else batch
        (vectors,) = self._session.run(None, {"tokens": np.array(rows, dtype=np.int64)})
        return dict(zip(rows, vectors[:, self._columns], strict=True))


@cache
def sentence_encoder(*, is_english: bool) -> Encoder:
    """The bundled encoder whose vectors the readers take. Both give the same vector for the same thing said."""
    return _bundled(ENCODER_FILE) if is_english else _multilingual(slice(WIDTH))


@cache
def meaning_encoder(*, is_english: bool) -> Encoder:
    return _bundled(MEANING_FILE) if is_english else _multilingual(slice(WIDTH, None))


def unload_bundled() -> None:
    """The graphs and tokenizers take over 100 MB, and load again when they are needed."""
    for loaded in sentence_encoder, meaning_encoder, _bundled_graph, _bundled_tokenizer:
        loaded.cache_clear()


def english_tokenizer() -> Tokenizer:
    return _sentence_tokenizer(BUNDLED_FOLDER / TOKENIZER_FILE).tokenizer


def open_graph(path: Path) -> onnxruntime.InferenceSession:
    return _bundled_graph(path) if path.parent == BUNDLED_FOLDER else _graph(path)


def equal_length_batches(sentences: Iterable[Tokens]) -> Iterator[list[Tokens]]:
    """Each distinct sentence once. With no padding, no work is wasted and no sentence affects another."""
    by_length: defaultdict[int, list[Tokens]] = defaultdict(list)
    for tokens in dict.fromkeys(sentences):
        by_length[len(tokens)].append(tokens)
    for length, group in by_length.items():
        size = TOKENS_PER_BATCH // length if length <= _LONGEST_IN_COMPANY else 1
        count = math.ceil(len(group) / size)
        yield from (group[first::count] for first in range(count))  # dealt evenly, so that none is left alone


def _bundled(name: str) -> Encoder:
    return Encoder(BUNDLED_FOLDER / name, BUNDLED_FOLDER / TOKENIZER_FILE)


def _multilingual(columns: slice) -> Encoder:
    return Encoder(BUNDLED_FOLDER / MULTILINGUAL_FILE, BUNDLED_FOLDER / MULTILINGUAL_TOKENIZER_FILE, columns)


def _sentence_tokenizer(path: Path) -> SentenceTokenizer:
    return _bundled_tokenizer(path) if path.parent == BUNDLED_FOLDER else _tokenizer(path)


def _tokenizer(path: Path) -> SentenceTokenizer:
    try:
        return SentenceTokenizer(Tokenizer.from_file(str(path)))
    except Exception as error:  # the library has no narrower class
        raise _damaged(path, error) from None


def _graph(path: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_mem_pattern = False  # it would keep a plan for each of the many shapes
    options.log_severity_level = 3
    try:
        return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # the library's errors share no narrower class
        raise _damaged(path, error) from None


def _damaged(path: Path, error: Exception) -> ModelError:
    return ModelError(f"The model in {path.parent} is damaged ({error}). Install or export it again.")


# Other folders may be written anew while a program runs.
_bundled_tokenizer, _bundled_graph = cache(_tokenizer), cache(_graph)

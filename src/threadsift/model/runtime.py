"""Runs a model folder's two graphs on ONNX Runtime."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

from threadsift.core.errors import ModelError
from threadsift.core.labels import LABELS
from threadsift.model.inputs import Floats, Tokens
from threadsift.model.manifest import ENCODER_FILE, READER_FILE, TOKENIZER_FILE, Manifest
from threadsift.model.tokenizing import SentenceTokenizer

TOKENS_PER_BATCH = 256  # larger batches are no faster, and fall out of a small cache
_LONGEST_IN_COMPANY = TOKENS_PER_BATCH // 3  # a longer sentence always has a batch to itself
_LONGEST_STRETCH = 2000
_OVERLAP = 100


class Scores(NamedTuple):
    """Probabilities: of each kind, of each role for each unit of the opening post, of each type for each unit."""

    kind: Floats
    role: Floats
    info_type: Floats


class Runtime:
    """Each call runs on one core and releases the GIL, so that calls can run side by side."""

    def __init__(self, folder: Path) -> None:
        self.manifest = Manifest.load(folder)
        self.is_learned = [np.isin(LABELS[task], self.manifest.labels[task]) for task in Scores._fields]
        try:
            self.tokenizer: Tokenizer = Tokenizer.from_file(str(folder / TOKENIZER_FILE))
            self._encoder, self._reader = open_graph(folder / ENCODER_FILE), open_graph(folder / READER_FILE)
        except Exception as error:  # neither library has a narrower base class
            raise ModelError(f"The model in {folder} is damaged ({error}). Install or export it again.") from None
        self.tokens_of = SentenceTokenizer(self.tokenizer)

    def encode(self, batch: list[Tokens]) -> dict[Tokens, Floats]:
        """The vector of each sentence in a batch from `equal_length_batches`."""
        return encode(self._encoder, batch)

    def read(self, vectors: Floats, features: Floats, opening_features: Floats) -> Scores:
        """Kind and roles come from the opening post alone, so that they stay put when comments arrive."""
        opening = self._pass(vectors[: len(opening_features)], opening_features)
        if len(features) == len(opening_features) or not self.manifest.labels["info_type"]:
            return opening
        return opening._replace(info_type=self._pass(vectors, features).info_type)

    def _pass(self, vectors: Floats, features: Floats) -> Scores:
        """A huge thread is read in overlapping stretches, since the reader takes about 12 kB for each unit."""
        if len(vectors) <= _LONGEST_STRETCH:
            return self._run_reader(vectors, features)
        stretches = []
        for start in range(0, len(vectors), _LONGEST_STRETCH):
            lead = min(start, _OVERLAP)
            seen, own = slice(start - lead, start + _LONGEST_STRETCH + _OVERLAP), slice(lead, lead + _LONGEST_STRETCH)
            scores = self._run_reader(vectors[seen], features[seen])
            stretches.append(Scores(scores.kind, scores.role[own], scores.info_type[own]))
        kinds, roles, types = zip(*stretches, strict=True)
        kind = np.average(kinds, axis=0, weights=[len(role) for role in roles]).astype(np.float32)
        return Scores(kind, np.concatenate(roles), np.concatenate(types))

    def _run_reader(self, vectors: Floats, features: Floats) -> Scores:
        outputs = self._reader.run(list(Scores._fields), {"vectors": vectors[None], "features": features[None]})
        if self.manifest.labels == LABELS:
            return Scores(*(output[0] for output in outputs))
        return Scores(*(_among(output[0], known) for output, known in zip(outputs, self.is_learned, strict=True)))


def open_graph(path: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_mem_pattern = False  # it would keep a plan for each of the many shapes
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])


def encode(encoder: onnxruntime.InferenceSession, batch: list[Tokens]) -> dict[Tokens, Floats]:
    """ONNX Runtime sums a batch of one in another order, so a sentence that is alone by chance goes in twice."""
    rows = batch * 2 if len(batch) == 1 and len(batch[0]) <= _LONGEST_IN_COMPANY else batch
    (vectors,) = encoder.run(None, {"tokens": np.array(rows, dtype=np.int64)})
    return dict(zip(rows, vectors, strict=True))


def _among(probabilities: Floats, is_learned: NDArray[np.bool]) -> Floats:
    """A label that training never showed gets no share."""
    shares = probabilities * is_learned
    return shares / shares.sum(axis=-1, keepdims=True).clip(min=1e-30)  # type: ignore[no-any-return]


def equal_length_batches(sentences: Iterable[Tokens]) -> Iterator[list[Tokens]]:
    """Each distinct sentence once. With no padding, no work is wasted and no sentence affects another."""
    by_length: defaultdict[int, list[Tokens]] = defaultdict(list)
    for tokens in dict.fromkeys(sentences):
        by_length[len(tokens)].append(tokens)
    for length, group in by_length.items():
        size = TOKENS_PER_BATCH // length if length <= _LONGEST_IN_COMPANY else 1
        count = math.ceil(len(group) / size)
        yield from (group[first::count] for first in range(count))  # dealt evenly, so that none is left alone

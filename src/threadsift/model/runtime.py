"""Runs the readers, which turn a thread's sentence vectors into scores."""

import filecmp
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from onnxruntime import InferenceSession

from threadsift.core.labels import LABELS
from threadsift.model.encoders import Encoder, open_graph, sentence_encoder
from threadsift.model.fingerprints import fingerprint
from threadsift.model.inputs import Floats
from threadsift.model.manifest import (
    BUNDLED_FOLDER,
    CARDS_FILE,
    ENCODER_FILE,
    FILES,
    READER_FILE,
    TOKENIZER_FILE,
    Manifest,
)

_CARD_READER = BUNDLED_FOLDER / CARDS_FILE
_LONGEST_STRETCH = 2000
_OVERLAP = 200


class Scores(NamedTuple):
    """Probabilities: of each kind, of each role for each unit of the opening post, of each type for each unit."""

    kind: Floats
    role: Floats
    info_type: Floats


class CardScores(NamedTuple):
    """Probabilities: of each outcome and of none, and for each unit, of each line of a card."""

    outcome: Floats
    line: Floats


class Runtime:
    """A model folder. Each call runs on one core and releases the GIL, so that calls can run side by side."""

    def __init__(self, folder: Path) -> None:
        self.manifest = Manifest.load(folder)
        self.is_learned = [np.isin(LABELS[task], self.manifest.labels[task]) for task in Scores._fields]
        self.own_encoder: Encoder | None = None
        self.fingerprint = b""  # the bundled model's is part of the code's
        # The bundled graphs load on first use, which may never come. Another folder may be gone by then.
        if folder != BUNDLED_FOLDER:
            # An adapted model has the bundled encoder, and with it the bundled languages.
            if not filecmp.cmp(folder / ENCODER_FILE, BUNDLED_FOLDER / ENCODER_FILE, shallow=False):
                self.own_encoder = Encoder(folder / ENCODER_FILE, folder / TOKENIZER_FILE)
            self._reader = open_graph(folder / READER_FILE)
            self.fingerprint = fingerprint(*(folder / name for name in FILES))

    @property
    def encoder(self) -> Encoder:
        return self.own_encoder or sentence_encoder(is_english=True)

    @cached_property
    def _reader(self) -> InferenceSession:
        return open_graph(BUNDLED_FOLDER / READER_FILE)

    def read(self, vectors: Floats, features: Floats, opening_features: Floats) -> Scores:
        """Kind and roles come from the opening post alone, so that they stay put when comments arrive."""
        opening = self._pass(vectors[: len(opening_features)], opening_features)
        if len(features) == len(opening_features) or not self.manifest.labels["info_type"]:
            return opening
        return opening._replace(info_type=self._pass(vectors, features).info_type)

    def _pass(self, vectors: Floats, features: Floats) -> Scores:
        scores = _run_reader(self._reader, Scores._fields, vectors, features)
        return Scores(*(scores if self.manifest.labels == LABELS else map(_among, scores, self.is_learned)))


def read_card(vectors: Floats, features: Floats) -> CardScores:
    """Takes the vectors of a bundled encoder. Every model's cards are read by the bundled reader."""
    return CardScores(*_run_reader(open_graph(_CARD_READER), CardScores._fields, vectors, features))


def _run_reader(reader: InferenceSession, outputs: Sequence[str], vectors: Floats, features: Floats) -> list[Floats]:
    """A huge thread is read in overlapping stretches, since a reader takes about 12 kB for each unit."""
    if len(vectors) <= _LONGEST_STRETCH + _OVERLAP:
        return [output[0] for output in reader.run(outputs, {"vectors": vectors[None], "features": features[None]})]
    stretches = []
    for start in range(0, len(vectors), _LONGEST_STRETCH):
        lead = min(start, _OVERLAP // 2)
        seen, own = slice(start - lead, start + _LONGEST_STRETCH + _OVERLAP // 2), slice(lead, lead + _LONGEST_STRETCH)
        of_thread, *of_units = _run_reader(reader, outputs, vectors[seen], features[seen])
        stretches.append([of_thread, *(scores[own] for scores in of_units)])
    of_threads, *by_task = zip(*stretches, strict=True)
    mean = np.average(of_threads, axis=0, weights=[len(scores) for scores in by_task[0]]).astype(np.float32)
    return [mean, *map(np.concatenate, by_task)]


def _among(probabilities: Floats, is_learned: NDArray[np.bool]) -> Floats:
    """A label that training never showed gets no share."""
    shares = probabilities * is_learned
    return shares / shares.sum(axis=-1, keepdims=True).clip(min=1e-30)  # type: ignore[no-any-return]

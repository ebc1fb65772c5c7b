"""Our int8 encoder with nothing around it."""

import time
from collections import defaultdict
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from threadsift import Thread
from threadsift.model import inputs
from threadsift.model.encoders import TOKENS_PER_BATCH, english_tokenizer, open_graph
from threadsift.model.inputs import Tokens, Unit
from threadsift.model.manifest import BUNDLED_FOLDER, ENCODER_FILE
from threadsift.model.screening import Abstention, screened


def bare_encoder_seconds(threads: Sequence[Thread], cores: int) -> dict[str, float]:
    """For all that the command encodes, headings too. One single-threaded call runs on each core."""
    encoder = open_graph(BUNDLED_FOLDER / ENCODER_FILE)
    sentences = [tokens for units in _judged(threads) for tokens in inputs.tokenize(english_tokenizer(), units)]

    def encode(batch: NDArray[np.int64]) -> None:
        encoder.run(None, {"tokens": batch})

    def seconds(batches: list[NDArray[np.int64]]) -> float:
        with ThreadPoolExecutor(cores) as pool:
            list(pool.map(encode, batches[:20]))
            started = time.perf_counter()
            list(pool.map(encode, batches))
            return time.perf_counter() - started

    return {
        "encoding every repeat": seconds(_batches(sentences)),
        "encoding each distinct sentence once": seconds(_batches(dict.fromkeys(sentences))),
    }


def _judged(threads: Sequence[Thread]) -> list[list[Unit]]:
    judged = []
    for thread in threads:
        with suppress(Abstention):
            judged.append(screened(thread, ["en"], ())[0])
    return judged


def _batches(sentences: Iterable[Tokens]) -> list[NDArray[np.int64]]:
    """As the analyzer makes them, but over the whole file, and with any repeats."""
    by_length = defaultdict(list)
    for tokens in sentences:
        by_length[len(tokens)].append(tokens)
    batches = []
    for length, group in by_length.items():
        size = max(1, TOKENS_PER_BATCH // length)
        batches += np.split(np.array(group, dtype=np.int64), range(size, len(group), size))
    return batches

"""Our own network with nothing around it: the int8 encoder alone, and the whole of it in plain PyTorch."""

import time
from collections import defaultdict
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import numpy as np
import torch
from numpy.typing import NDArray

from threadsift import Thread
from threadsift.model import inputs
from threadsift.model.inputs import Tokens, Unit
from threadsift.model.manifest import BUNDLED_FOLDER, ENCODER_FILE
from threadsift.model.runtime import TOKENS_PER_BATCH, Runtime, open_graph
from threadsift.model.screening import Abstention, screened_units
from threadsift.training.data.examples import Example
from threadsift.training.data.instances import in_batches, to_instance
from threadsift.training.network.restoring import load_network

SENTENCES_PER_PYTORCH_BATCH = 64


def bare_encoder_seconds(threads: Sequence[Thread], cores: int) -> dict[str, float]:
    """For all that the command encodes, headings too. One single-threaded call runs on each core."""
    runtime, encoder = Runtime(BUNDLED_FOLDER), open_graph(BUNDLED_FOLDER / ENCODER_FILE)
    sentences = [tokens for units in _judged(threads, runtime) for tokens in inputs.tokenize(runtime.tokenizer, units)]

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


def pytorch_speed(threads: Sequence[Thread], cores: int) -> float:
    """Sentences a second through the encoder and the reader in fp32, from ready-made tokens."""
    torch.set_num_threads(cores)
    runtime, network = Runtime(BUNDLED_FOLDER), load_network(BUNDLED_FOLDER)
    judged = _judged(threads, runtime)
    examples = (Example("", units, None, [()] * len(units), [None] * len(units)) for units in judged)
    batches = in_batches([to_instance(example, runtime.tokenizer) for example in examples], SENTENCES_PER_PYTORCH_BATCH)
    with torch.inference_mode():
        network(batches[0])
        started = time.perf_counter()
        for batch in batches:
            network(batch)
        seconds = time.perf_counter() - started
    return sum(not unit.segment.is_heading for units in judged for unit in units) / seconds


def _judged(threads: Sequence[Thread], runtime: Runtime) -> list[list[Unit]]:
    judged = []
    for thread in threads:
        with suppress(Abstention):
            judged.append(screened_units(thread, runtime))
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

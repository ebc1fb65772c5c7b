"""What texts are about, as vectors. This encoder is the same whichever model labels the threads."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from threadsift.core.errors import ModelError
from threadsift.model.cores import default_jobs
from threadsift.model.inputs import Floats, Tokens
from threadsift.model.manifest import BUNDLED_FOLDER, TOKENIZER_FILE
from threadsift.model.runtime import encode, equal_length_batches, open_graph

MEANING_FILE = BUNDLED_FOLDER / "meaning.onnx"

_WIDTH = 384
_MOST_TOKENS = 128
_MOST_CHARACTERS = 8 * _MOST_TOKENS


def meaning_tokenizer() -> Tokenizer:
    tokenizer: Tokenizer = Tokenizer.from_file(str(BUNDLED_FOLDER / TOKENIZER_FILE))
    tokenizer.enable_truncation(_MOST_TOKENS)
    return tokenizer


def meanings_of(texts: Sequence[str], jobs: int | None = None) -> Floats:
    """A row of length 1 for the start of each text. The product of two rows is 1 for texts that say the same."""
    tokenizer, encoder = _loaded()
    rows: dict[Tokens, list[int]] = {}
    for row, text in enumerate(texts):
        whole = text[:_MOST_CHARACTERS].encode(errors="ignore").decode()  # the tokenizer refuses half a character
        rows.setdefault(tuple(tokenizer.encode(whole).ids), []).append(row)
    vectors = np.empty((len(texts), _WIDTH), np.float32)

    def fill(batch: list[Tokens]) -> None:
        for tokens, vector in encode(encoder, batch).items():
            vectors[rows[tokens]] = vector / np.linalg.norm(vector)

    with ThreadPoolExecutor(jobs or default_jobs()) as pool:
        list(pool.map(fill, equal_length_batches(rows)))
    return vectors


@cache
def _loaded() -> tuple[Tokenizer, onnxruntime.InferenceSession]:
    try:
        return meaning_tokenizer(), open_graph(MEANING_FILE)
    except Exception as error:  # neither library has a narrower base class
        raise ModelError(f"The model in {BUNDLED_FOLDER} is damaged ({error}). Install threadsift again.") from None

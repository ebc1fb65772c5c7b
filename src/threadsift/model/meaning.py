"""What texts are about, as vectors. These encoders are the same whichever model labels the threads."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from threadsift.model.cores import default_jobs
from threadsift.model.encoders import WIDTH, Encoder, equal_length_batches, meaning_encoder
from threadsift.model.inputs import Floats, Tokens
from threadsift.model.language import ENGLISH, language_of_text

_MOST_TOKENS = 96
_MOST_CHARACTERS = 5 * _MOST_TOKENS


def meanings_of(texts: Sequence[str], jobs: int | None = None, languages: Sequence[str | None] = ()) -> Floats:
    """A row of length 1 for the start of each text. The product of two rows is 1 for texts that say the same.

    That holds across languages. Where `languages` gives none for a text, it is told from the text.
    """
    rows: dict[Encoder, dict[Tokens, list[int]]] = {}
    for row, (text, language) in enumerate(zip(texts, languages or [None] * len(texts), strict=True)):
        start = " ".join(text[:_MOST_CHARACTERS].encode(errors="ignore").decode().split())  # no half characters
        encoder = meaning_encoder(is_english=(language or language_of_text(start)) == ENGLISH)
        *tokens, last = encoder.tokens_of(start)
        rows.setdefault(encoder, {}).setdefault((*tokens[: _MOST_TOKENS - 1], last), []).append(row)
    vectors = np.empty((len(texts), WIDTH), np.float32)

    def fill(work: tuple[Encoder, list[Tokens]]) -> None:
        encoder, batch = work
        for tokens, vector in encoder.encode(batch).items():
            vectors[rows[encoder][tokens]] = vector / np.linalg.norm(vector)

    with ThreadPoolExecutor(jobs or default_jobs()) as pool:
        list(pool.map(fill, ((encoder, batch) for encoder in rows for batch in equal_length_batches(rows[encoder]))))
    return vectors

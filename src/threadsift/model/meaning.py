"""What texts are about, as vectors. These encoders are the same whichever model labels the threads."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import starmap

import numpy as np

from threadsift.core.memory import memory_in_use
from threadsift.core.progress import in_parts
from threadsift.model.cores import default_jobs
from threadsift.model.encoders import WIDTH, Encoder, equal_length_batches, meaning_encoder
from threadsift.model.inputs import Floats, Tokens
from threadsift.model.language import ENGLISH, language_of_text

_MOST_TOKENS = 96
_MOST_CHARACTERS = 5 * _MOST_TOKENS
_TEXTS_AT_ONCE = 2048
VECTOR_BYTES = 4 * WIDTH

_Text = tuple[str, str | None]  # with its language


def meanings_of(texts: Sequence[str], jobs: int | None = None, languages: Sequence[str | None] = ()) -> Floats:
    """A row of length 1 for the start of each text. The product of two rows is 1 for texts that say the same.

    That holds across languages. Where `languages` gives none for a text, it is told from the text.
    """
    rows: dict[_Text, list[int]] = {}
    for row, (text, language) in enumerate(zip(texts, languages or [None] * len(texts), strict=True)):
        rows.setdefault((str(text[:_MOST_CHARACTERS]), language and str(language)), []).append(row)
    vectors, distinct = np.empty((len(texts), WIDTH), np.float32), list(rows)
    for some in in_parts(distinct, _TEXTS_AT_ONCE, "Comparing"):
        found = memory_in_use().results("meaning", some, lambda new: _encoded(new, jobs))
        table = np.frombuffer(b"".join(found), np.float32).reshape(-1, WIDTH)
        vectors[[row for text in some for row in rows[text]]] = table.repeat([len(rows[text]) for text in some], axis=0)
    return vectors


def _encoded(texts: Sequence[_Text], jobs: int | None) -> list[bytes]:
    inputs = list(starmap(_input, texts))
    by_encoder: dict[Encoder, list[Tokens]] = {}
    for encoder, tokens in inputs:
        by_encoder.setdefault(encoder, []).append(tokens)
    work = [(encoder, batch) for encoder, own in by_encoder.items() for batch in equal_length_batches(own)]
    with ThreadPoolExecutor(jobs or default_jobs()) as pool:
        results = (pool.map if len(work) > 1 else map)(Encoder.encode, *zip(*work, strict=True))
        vectors = {
            (encoder, tokens): (vector / np.linalg.norm(vector)).tobytes()
            for (encoder, _), batch in zip(work, results, strict=True)
            for tokens, vector in batch.items()
        }
    return [vectors[one] for one in inputs]


def _input(text: str, language: str | None) -> tuple[Encoder, Tokens]:
    start = " ".join(text.encode(errors="ignore").decode().split())  # no half characters
    encoder = meaning_encoder(is_english=(language or language_of_text(start)) == ENGLISH)
    *tokens, last = encoder.tokens_of(start)
    return encoder, (*tokens[: _MOST_TOKENS - 1], last)

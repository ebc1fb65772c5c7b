"""What grouping and search are compared with: BERTopic's defaults, BM25, and the pretrained MiniLM."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

_MINILM = "sentence-transformers/all-MiniLM-L6-v2"
_K1, _B = 1.2, 0.75


def bertopic_themes(texts: Sequence[str]) -> list[int | None]:
    """None for an outlier."""
    from bertopic import BERTopic

    np.random.seed(0)  # UMAP draws from it by default
    themes, _ = BERTopic().fit_transform(list(texts))
    return [None if theme < 0 else theme for theme in themes]


def bm25_scores(texts: Sequence[str], queries: Sequence[int]) -> NDArray[np.floating]:
    """For each query, which is one of the texts, a score for every text."""
    from sklearn.feature_extraction.text import CountVectorizer

    counts = CountVectorizer(stop_words="english").fit_transform(texts).astype(float).tocsr()
    spread, lengths = np.bincount(counts.indices), np.asarray(counts.sum(axis=1)).ravel()
    damping = _K1 * (1 - _B + _B * np.repeat(lengths, np.diff(counts.indptr)) / lengths.mean())
    weights = counts.copy()
    rarity = np.log1p((len(texts) - spread + 0.5) / (spread + 0.5))
    weights.data = rarity[counts.indices] * counts.data * (_K1 + 1) / (counts.data + damping)
    return np.asarray((counts[list(queries)] @ weights.T).toarray())


def minilm_scores(texts: Sequence[str], queries: Sequence[int]) -> NDArray[np.floating]:
    from sentence_transformers import SentenceTransformer

    vectors = SentenceTransformer(_MINILM).encode(list(texts), normalize_embeddings=True)
    return np.asarray(vectors[list(queries)] @ vectors.T)

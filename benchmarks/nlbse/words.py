"""Logistic regression on TF-IDF of the raw text, with weights in common and weights for each repository."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from benchmarks.nlbse.issues import KINDS, repositories_of
from threadsift import Thread
from threadsift.model.inputs import Floats

# The title, the start of the body, and the body as far as a template's last lines.
_WEIGHTS = (0.6, 0.7, 1.0)
_START, _WHOLE = 400, 5000


def word_scores(training: Sequence[Thread], issues: Sequence[Thread]) -> Floats:
    """For each of `issues`, the probability of each of `KINDS`."""
    everything = [*training, *issues]
    blocks = []
    for texts, weight in zip(zip(*map(_views, everything), strict=True), _WEIGHTS, strict=True):
        vectorizer = TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True, token_pattern=r"\w+|[^\w\s]")
        blocks.append(weight * vectorizer.fit(texts[: len(training)]).transform(texts))
    common = sparse.hstack(blocks)
    own = [sparse.diags([float(one.project == r) for one in everything]) @ common for r in repositories_of(training)]
    features = sparse.hstack([common, *own], format="csr")
    model = LogisticRegression(C=10, max_iter=300)
    model.fit(features[: len(training)], [KINDS.index(issue.kind) for issue in training])
    return np.asarray(model.predict_proba(features[len(training) :]), dtype=np.float32)


def _views(issue: Thread) -> tuple[str, str, str]:
    return issue.text_of("title"), issue.text_of(0)[:_START], issue.text_of(0)[:_WHOLE]

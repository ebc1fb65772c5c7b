from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import f1_score, precision_score

from threadsift import Sentence
from threadsift.core.overlap import best_overlaps
from threadsift.evaluation.scores import MISSED, Confusion

SPANS = st.tuples(st.sampled_from(["title", 0]), st.integers(0, 12), st.integers(0, 12))


@given(st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from([*"abcd", MISSED])), min_size=1, max_size=20))
def test_scores_agree_with_scikit_learn(pairs):
    confusion = Confusion("abcde", Counter(pairs))
    asked = {"labels": list(confusion.by_class), "zero_division": 0}
    right, answers = zip(*pairs, strict=True)
    assert confusion.weighted_f1 == pytest.approx(f1_score(right, answers, average="weighted", **asked))
    assert confusion.macro_f1 == pytest.approx(f1_score(right, answers, average="macro", labels=sorted(set(right))))
    precisions = [scores.precision for scores in confusion.by_class.values()]
    assert precisions == pytest.approx(precision_score(right, answers, average=None, **asked))


@given(st.lists(SPANS, max_size=8), SPANS)
def test_the_best_overlap_is_found_among_any_spans(others, span):
    sentences = [Sentence(part=part, start=start, end=end) for part, start, end in others]

    def shared(sentence):
        return len({*range(sentence.start, sentence.end)} & {*range(*span[1:])}) * (sentence.part == span[0])

    (found,) = best_overlaps(sentences, [span])
    most = max(map(shared, sentences), default=0)
    assert shared(found) == most > 0 if found else most == 0

"""The baseline: a linear SVM on TF-IDF of words and word pairs, with the same sentences and labels."""

from collections.abc import Sequence
from dataclasses import replace

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.svm import LinearSVC

from threadsift import InfoType, Kind, Role, Sentence, Thread
from threadsift.model.inputs import Unit, opening_length, read_units
from threadsift.training.data.examples import Example
from threadsift.training.data.instances import without_hints


class Baseline:
    def __init__(self, examples: Sequence[Example]) -> None:
        examples = [without_hints(example, headings=True) for example in examples]
        rows = [row for e in examples for row in zip(e.units, e.roles, e.info_types, strict=True)]
        self._kind = _fitted([(_opening_text(e.units), e.kind) for e in examples if e.kind])
        self._role = _fitted([(unit.segment.text, roles[0]) for unit, roles, _ in rows if len(roles) == 1])
        self._info_type = _fitted([(unit.segment.text, info_type) for unit, _, info_type in rows if info_type])

    def analyze(self, threads: Sequence[Thread]) -> list[Thread]:
        return [self._judged(thread) for thread in threads]

    def _judged(self, thread: Thread) -> Thread:
        units = [unit for unit in read_units(thread) if not unit.segment.is_heading]
        if not units:
            return replace(thread, kind=None, sentences=())
        texts = [unit.segment.text for unit in units]
        sentences = [
            Sentence(part=u.part, start=u.segment.start, end=u.segment.end, role=Role(role), info_type=InfoType(type_))
            for u, role, type_ in zip(units, self._role.predict(texts), self._info_type.predict(texts), strict=True)
        ]
        return replace(thread, kind=Kind(self._kind.predict([_opening_text(units)])[0]), sentences=tuple(sentences))


def _opening_text(units: Sequence[Unit]) -> str:
    return " ".join(unit.segment.text for unit in units[: opening_length(units)])


def _fitted(rows: Sequence[tuple[str, str]]) -> Pipeline:
    vectorizer = TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True)
    model = make_pipeline(vectorizer, LinearSVC(C=0.3, dual=True, random_state=0))
    return model.fit([text for text, _ in rows], [str(label) for _, label in rows])

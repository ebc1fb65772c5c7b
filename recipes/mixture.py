"""Which threads the bundled model learns from, by who labelled them, and which are held back."""

import random
import zlib
from dataclasses import dataclass, field
from pathlib import Path

from recipes.datasets import arya, corpus, shi
from threadsift.core.records import from_record
from threadsift.core.threads import Thread
from threadsift.training.data.examples import Example, to_examples

_ONE_PROJECT_IN = 12
# People labelled few sentences, and the model-labelled ones would drown their conventions.
_PEOPLE_WEIGHT = 2.0
_PEOPLE_REPEATS = 4
_REHEARSED_THREADS = 2500


@dataclass(frozen=True)
class Mixture:
    """Training threads by who labelled them. No validation project is among them."""

    arya: list[Thread]
    shi: list[Thread]
    annotated: list[Thread] = field(default_factory=list)
    added: list[Thread] = field(default_factory=list)
    # These two hold the added threads as well, with the kinds that they came with.
    researchers: list[Thread] = field(default_factory=list)
    trackers: list[Thread] = field(default_factory=list)
    validation: list[Thread] = field(default_factory=list)

    @property
    def model_labelled(self) -> list[Thread]:
        return self.annotated + self.added

    def closing_examples(self, seed: int) -> list[Example]:
        """People's labels, with enough of the others that they are not forgotten."""
        rehearsed = random.Random(seed).sample(self.model_labelled, min(_REHEARSED_THREADS, len(self.model_labelled)))
        return [
            *to_examples(self.arya, sentence_weight=_PEOPLE_WEIGHT) * _PEOPLE_REPEATS,
            *to_examples(self.shi, sentence_weight=_PEOPLE_WEIGHT, coarse_roles=True) * _PEOPLE_REPEATS,
            *to_examples(self.researchers),
            *to_examples(rehearsed),
        ]


def read_mixture(data: Path, added_labels: Path) -> Mixture:
    mixture = Mixture(
        arya=[thread for thread in arya.read_arya(data) if thread.id not in arya.TEST_THREADS],
        shi=[thread for thread in shi.read_shi(data) if thread.project not in shi.TEST_PROJECTS],
    )
    annotated = {record["id"]: record for record in corpus.read_records(data, "annotated-train")}
    added = corpus.read_added_labels(added_labels)
    for record in corpus.read_records(data, "issues-train"):
        # TensorFlow is one of NLBSE'24's projects, on which the model is tested.
        if "tensorflow" in record["project"].lower():
            continue
        labelled = annotated.get(record["id"]) or (record | added[record["id"]] if record["id"] in added else None)
        if _is_validation_project(record["project"]):
            mixture.validation.extend([from_record(labelled)] if labelled else [])
            continue
        if labelled:
            (mixture.annotated if record["id"] in annotated else mixture.added).append(corpus.for_training(labelled))
        if record["id"] not in annotated and not record.get("non_latin"):
            (mixture.researchers if record["source"] == "herzig" else mixture.trackers).append(from_record(record))
    return mixture


def _is_validation_project(project: str) -> bool:
    return zlib.crc32(project.encode()) % _ONE_PROJECT_IN == 0

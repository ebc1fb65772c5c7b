"""Which threads the bundled model learns from, how much each counts, and which are held back."""

import random
import zlib
from dataclasses import dataclass
from pathlib import Path

from threadsift.records import from_record
from threadsift.threads import Thread
from threadsift.training.datasets import arya, corpus, shi
from threadsift.training.examples import Example, to_examples

# Trackers' labels disagree with the text for a sixth of threads, so few are used, and they count for little.
_TRACKER_THREADS = 1000
_TRACKER_WEIGHT = 0.3
# People labelled few sentences, and the model-labelled ones would drown their conventions.
_PEOPLE_WEIGHT = 2.0
_REHEARSED_THREADS = 900
_REHEARSED_WEIGHT = 0.5
_ONE_PROJECT_IN = 12


@dataclass(frozen=True)
class Mixture:
    """Training threads by who labelled them. No validation project is among them."""

    annotated: list[Thread]
    added: list[Thread]
    researchers: list[Thread]
    trackers: list[Thread]
    arya: list[Thread]
    shi: list[Thread]
    validation: list[Thread]

    def examples(self, seed: int) -> list[Example]:
        with_kind = [thread for thread in self.trackers if thread.kind]
        sample = random.Random(seed).sample(with_kind, min(_TRACKER_THREADS, len(with_kind)))
        return [
            *to_examples(self.annotated + self.added + self.researchers),
            *to_examples(sample, kind_weight=_TRACKER_WEIGHT),
            *to_examples(self.arya, sentence_weight=_PEOPLE_WEIGHT),
            *to_examples(self.shi, sentence_weight=_PEOPLE_WEIGHT, coarse_roles=True),
        ]

    def closing_examples(self, seed: int) -> list[Example]:
        """Mostly people's labels, with enough of the others that they are not forgotten."""
        rehearsed = random.Random(seed).sample(self.annotated, min(_REHEARSED_THREADS, len(self.annotated)))
        return [
            *to_examples(rehearsed, sentence_weight=_REHEARSED_WEIGHT),
            *to_examples(self.researchers),
            *to_examples(self.arya * 3, sentence_weight=_PEOPLE_WEIGHT),
            *to_examples(self.shi, coarse_roles=True),
        ]


def read_mixture(data: Path, added_labels: Path) -> Mixture:
    mixture = Mixture(
        annotated=[],
        added=[],
        researchers=[],
        trackers=[],
        arya=[thread for thread in arya.read_arya(data) if thread.id not in arya.TEST_THREADS],
        shi=[thread for thread in shi.read_shi(data) if thread.project not in shi.TEST_PROJECTS],
        validation=[],
    )
    annotated = {record["id"]: record for record in corpus.read_records(data, "annotated-train")}
    added = corpus.read_added_labels(added_labels)
    for record in corpus.read_records(data, "issues-train"):
        # TensorFlow is one of NLBSE'24's projects, on which the model may be tested.
        if "tensorflow" in record["project"].lower():
            continue
        held_back = _is_validation_project(record["project"])
        if record["id"] in annotated or record["id"] in added:
            labelled = annotated.get(record["id"]) or record | added[record["id"]]
            if held_back:
                mixture.validation.append(from_record(labelled))
            else:
                group = mixture.annotated if record["id"] in annotated else mixture.added
                group.append(corpus.for_training(labelled))
        elif not held_back and not record.get("non_latin"):
            group = mixture.researchers if record["source"] == "herzig" else mixture.trackers
            group.append(from_record(record))
    return mixture


def _is_validation_project(project: str) -> bool:
    return zlib.crc32(project.encode()) % _ONE_PROJECT_IN == 0

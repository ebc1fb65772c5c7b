"""Rebuilds the bundled model: `make model`.

A fine-tuned MiniLM is slow on processors without VNNI, so it serves as the teacher of a pruned copy.
"""

import argparse
import sys
from functools import partial
from pathlib import Path

import torch
from tokenizers import Tokenizer

from threadsift.errors import ThreadsiftError
from threadsift.model.inputs import MOST_TOKENS
from threadsift.model.manifest import BUNDLED_FOLDER
from threadsift.text import artifacts
from threadsift.training import line_weights, validation
from threadsift.training.examples import to_examples
from threadsift.training.export import agreement, export
from threadsift.training.fitting import Schedule, fit
from threadsift.training.instances import Instance, epoch_batches, to_instance, without_hints
from threadsift.training.losses import Distillation
from threadsift.training.mixture import Mixture, read_mixture
from threadsift.training.network import Network, sentences_of
from threadsift.training.pruning import prune

BASE_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
SEED = 0
TEACHER = Schedule(epochs=2, seed=SEED)
STUDENT = Schedule(epochs=3, encoder_rate=2.5e-4, reader_rate=5e-4, seed=SEED + 1)
CLOSING = Schedule(epochs=1, encoder_rate=8e-5, reader_rate=5e-4, seed=SEED + 2)
STUDENT_LAYERS = 4
STUDENT_FEED_FORWARD = 768
CALIBRATION_BATCHES = 24
CONFIDENT_PRECISION = 0.92


def load_tokenizer(encoder_name: str) -> Tokenizer:
    tokenizer: Tokenizer = Tokenizer.from_pretrained(encoder_name)
    tokenizer.no_padding()
    tokenizer.enable_truncation(MOST_TOKENS)
    return tokenizer


def fit_line_weights(mixture: Mixture) -> None:
    lines = [
        *line_weights.with_casual_variants(line_weights.annotated_lines(mixture.annotated), SEED),
        *line_weights.title_lines(mixture.trackers),
        *line_weights.fenced_lines(mixture.trackers, SEED),
    ]
    line_weights.fit(lines, Path(artifacts.__file__).with_name(artifacts.WEIGHTS_FILE))


def rebuild(data: Path, added_labels: Path, checkpoints: Path) -> None:
    mixture = read_mixture(data, added_labels)
    # First, since it decides which sentences the network is shown.
    fit_line_weights(mixture)

    tokenizer = load_tokenizer(BASE_ENCODER)
    examples = mixture.examples(SEED)
    held_back = [to_instance(without_hints(e, headings=False), tokenizer) for e in to_examples(mixture.validation)]
    print(f"{len(examples):,} training threads, {len(held_back):,} for validation", file=sys.stderr)

    torch.manual_seed(SEED)
    teacher = Network.from_pretrained(BASE_ENCODER)
    report = partial(_report, "teacher", teacher, held_back)
    fit(teacher, examples, tokenizer, TEACHER, checkpoints / "teacher.pt", after_epoch=report)

    calibration = epoch_batches(examples, tokenizer, TEACHER.sentences_per_batch, SEED)[:CALIBRATION_BATCHES]
    student = prune(teacher, calibration, STUDENT_LAYERS, STUDENT_FEED_FORWARD)
    report = partial(_report, "student", student, held_back)
    fit(student, examples, tokenizer, STUDENT, checkpoints / "student.pt", Distillation(teacher), report)

    report = partial(_report, "closing", student, held_back)
    fit(student, mixture.closing_examples(SEED), tokenizer, CLOSING, checkpoints / "closing.pt", after_epoch=report)

    logits = validation.predict(student, held_back)
    export(
        student,
        tokenizer,
        BUNDLED_FOLDER,
        calibration=[tokens for batch in calibration for tokens in sentences_of(batch)],
        base_encoder=BASE_ENCODER,
        thresholds={"confident_request": validation.threshold_for_precision(logits, held_back, CONFIDENT_PRECISION)},
        languages=["en"],
    )
    _print("int8 agrees with PyTorch", agreement(BUNDLED_FOLDER, held_back, logits))


def _report(name: str, network: Network, held_back: list[Instance], epoch: int) -> None:
    _print(f"{name} after epoch {epoch}", validation.measure(validation.predict(network, held_back), held_back))


def _print(title: str, figures: dict[str, float]) -> None:
    print(f"{title}:", ", ".join(f"{name} {value:.3f}" for name, value in figures.items()), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder with corpus/, arya/ and fra/")
    parser.add_argument("--added-labels", type=Path, required=True)
    parser.add_argument("--checkpoints", type=Path, required=True)
    options = parser.parse_args()
    try:
        rebuild(options.data, options.added_labels, options.checkpoints)
    except (ThreadsiftError, OSError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()

"""Rebuilds the bundled model: `make model`.

A whole fine-tuned MiniLM is too slow, so it serves as the teacher of a pruned copy.
"""

import argparse
import sys
from functools import partial
from pathlib import Path

import torch
from tokenizers import Tokenizer

from recipes import line_weights
from recipes.mixture import Mixture, read_mixture
from recipes.pruning import prune
from threadsift.core.errors import ThreadsiftError
from threadsift.core.labels import LABELS
from threadsift.model.manifest import BUNDLED_FOLDER
from threadsift.text import artifacts
from threadsift.training.data.examples import Example, to_examples
from threadsift.training.data.instances import Instance, epoch_batches, to_instance, without_hints
from threadsift.training.export.folder import agreement, export
from threadsift.training.fit import validation
from threadsift.training.fit.calibration import calibrate
from threadsift.training.fit.checkpoints import Checkpoint
from threadsift.training.fit.fitting import Loss, Schedule, fit
from threadsift.training.network.encoders import SentenceEncoder, load_tokenizer, load_transformer, mixed_precision
from threadsift.training.network.losses import Distillation, label_loss
from threadsift.training.network.multitask import Network, ThreadReader, sentences_of

BASE_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
SEED = 0
BATCH = 160  # sentences
TEACHER = Schedule(epochs=2, encoder_rate=2e-4, seed=SEED)
STUDENT = Schedule(epochs=2, encoder_rate=2.5e-4, reader_rate=5e-4, seed=SEED + 1)
CLOSING = Schedule(epochs=1, encoder_rate=1e-4, seed=SEED)
STUDENT_LAYERS = 5
STUDENT_FEED_FORWARD = 640
CALIBRATION_BATCHES = 16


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
    examples = to_examples(mixture.model_labelled)
    held_back = [to_instance(without_hints(e, headings=False), tokenizer) for e in to_examples(mixture.validation)]
    print(f"{len(examples):,} training threads, {len(held_back):,} for validation", file=sys.stderr)

    def train(name: str, network: Network, taught: list[Example], schedule: Schedule, loss: Loss = label_loss) -> None:
        checkpoint = Checkpoint(checkpoints / f"{name}.pt", schedule, taught)
        fit(network, partial(epoch_batches, taught, tokenizer, BATCH), schedule, loss=loss, checkpoint=checkpoint)
        with mixed_precision(network.device):
            _print(name, validation.measure(validation.predict(network, held_back), held_back))

    torch.manual_seed(SEED)
    encoder = SentenceEncoder(load_transformer(BASE_ENCODER))
    encoder.requires_grad_()  # with this many sentences, the word embeddings gain too
    teacher = Network(encoder, ThreadReader(encoder.width))
    train("teacher", teacher, examples, TEACHER)

    calibration = epoch_batches(examples, tokenizer, BATCH, SEED)[:CALIBRATION_BATCHES]
    with mixed_precision(teacher.device):
        student = prune(teacher, calibration, STUDENT_LAYERS, STUDENT_FEED_FORWARD)
    train("student", student, examples, STUDENT, Distillation(teacher))
    train("closing", student, mixture.closing_examples(SEED), CLOSING)
    publish(student, tokenizer, held_back, calibration)


def publish(
    student: Network, tokenizer: Tokenizer, held_back: list[Instance], calibration: list[list[Instance]]
) -> None:
    logits = calibrate(student, held_back, may_sharpen=True)
    _print("final", validation.measure(logits, held_back))
    export(
        student,
        tokenizer,
        BUNDLED_FOLDER,
        calibration=[tokens for batch in calibration for tokens in sentences_of(batch)],
        base_encoder=BASE_ENCODER,
        labels=LABELS,
        thresholds=validation.thresholds(logits, held_back),
        languages=["en"],
    )
    _print("int8 agrees with PyTorch", agreement(BUNDLED_FOLDER, held_back, logits))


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

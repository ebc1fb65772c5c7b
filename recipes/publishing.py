"""Calibrates the trained networks, writes them into the package, and compares them with those that they replace."""

import hashlib
import random
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import torch
from sklearn.linear_model import LogisticRegression
from tokenizers import Tokenizer
from torch import Tensor, nn

from recipes import batches, conventions, english, examples, meaning, multilingual, validation
from recipes.batches import Batch, Encoded
from recipes.examples import LANGUAGES, OUTCOMES, Example
from recipes.loop import predict
from recipes.losses import unpacked, with_voices_by_post
from recipes.network import Logits, Network
from recipes.packing import PackedEncoder, tokenize
from recipes.pretrained import ENGLISH
from recipes.small_tables import halve_word_embeddings
from threadsift.core.labels import LABELS, CardLine, Kind, Role
from threadsift.model import manifest
from threadsift.model.encoders import WIDTH, Encoder, equal_length_batches, sentence_encoder
from threadsift.model.inputs import FEATURE_COUNT, MOST_TOKENS
from threadsift.model.manifest import BUNDLED_FOLDER, Manifest
from threadsift.model.runtime import CardScores, Runtime, read_card
from threadsift.training.export.folder import reader_to_onnx, to_onnx
from threadsift.training.export.quantization import quantize
from threadsift.training.fit.calibration import best_temperature

_CALIBRATION_TEXTS = 600
# Training is rich in requests. Without these, half of the held-back questions are missed.
_KIND_BIASES = {Kind.QUESTION: 1.0, Kind.OTHER: 0.5}
_BY_THE_MODEL = ("issues", "reviews", "plain")  # scores follow its conventions, on text of natural shares


class _CardProbabilities(nn.Module):
    def __init__(self, cards: nn.Module) -> None:
        super().__init__()
        self.cards = cards

    def forward(self, vectors: Tensor, features: Tensor) -> tuple[Tensor, Tensor]:
        lines, outcome = self.cards(vectors, features)
        return outcome.softmax(dim=-1), lines.sigmoid()


def publish(run: Path) -> None:
    held_back = [e for e in examples.load(run / "examples.xz") if e.is_held_back and e.has_labels]
    in_english, foreign = ([e for e in held_back if (e.language == "en") == wanted] for wanted in (True, False))
    network, tokenizer = english.restore(run)
    conventions.apply(run, network)
    _calibrate(network, batches.encode([e for e in in_english if e.register in _BY_THE_MODEL], tokenizer))
    (meanings, _), (others, their_tokenizer) = meaning.restore(run), multilingual.restore(run)

    inputs = {"vectors": torch.zeros(1, 3, WIDTH), "features": torch.zeros(1, 3, FEATURE_COUNT)}
    cards = to_onnx(_CardProbabilities(network.cards), inputs, CardScores._fields, {1: "units"})
    sentences = [text for example in in_english for text in example.texts]
    openings = [". ".join(example.texts[:4]) for example in in_english] + [example.texts[0] for example in in_english]
    files = {
        manifest.ENCODER_FILE: _int8(network.encoder, tokenizer, sentences),
        manifest.READER_FILE: reader_to_onnx(network.reader, WIDTH),
        manifest.CARDS_FILE: cards.SerializeToString(),
        manifest.MEANING_FILE: _int8(meanings, tokenizer, openings),
        manifest.MULTILINGUAL_FILE: _int8(others, their_tokenizer, [text for e in foreign for text in e.texts]),
        manifest.TOKENIZER_FILE: _saved(tokenizer),
        manifest.MULTILINGUAL_TOKENIZER_FILE: _saved(their_tokenizer),
    }
    shipped = Runtime(BUNDLED_FOLDER)
    _report("shipped", shipped, shipped.encoder, in_english, tokenizer)
    for name, content in files.items():
        (BUNDLED_FOLDER / name).write_bytes(content)
    identifier = "threadsift-" + hashlib.sha256(b"".join(files.values())).hexdigest()[:10]
    # The recipe's later steps derive the thresholds again.
    changes = {"id": identifier, "base_encoder": ENGLISH, "labels": LABELS, "languages": LANGUAGES}
    msgspec.structs.replace(Manifest.load(BUNDLED_FOLDER), **changes).save(BUNDLED_FOLDER)


def report_new(run: Path) -> None:
    """In a process that has not loaded the model that was there before."""
    held_back = [e for e in examples.load(run / "examples.xz") if e.is_held_back and e.has_labels]
    for is_english in (True, False):
        encoder = sentence_encoder(is_english=is_english)
        chosen = [example for example in held_back if (example.language == "en") == is_english]
        _report("new", Runtime(BUNDLED_FOLDER), encoder, chosen, Tokenizer.from_str(encoder.tokenizer.to_str()))


def _calibrate(network: Network, held_back: Sequence[Encoded]) -> None:
    """Makes a score mean what it says: a temperature for each task, and a line through each card line's logits."""
    logits, batch = predict(network, held_back), batches.collate(held_back)
    heads = [network.reader.kind, network.cards.outcome, network.reader.role, network.reader.info_type]
    for head, scores, targets in zip(heads, logits, _targets(logits, batch), strict=False):
        for parameter in head.parameters():
            parameter.data /= best_temperature(scores, targets, may_sharpen=True)
    network.reader.kind.bias.data += torch.tensor([_KIND_BIASES.get(kind, 0.0) for kind in Kind])
    lines, (right, judged) = with_voices_by_post(logits.line, batch.posts), batch.labels[:, 3:].T
    for place in range(len(CardLine)):
        known = (judged >> place) & 1 > 0
        fitted = LogisticRegression().fit(lines[known, place, None], (right[known] >> place) & 1)
        slope, head = float(fitted.coef_[0, 0]), network.cards.line
        head.weight.data[place] *= slope
        head.bias.data[place] = head.bias.data[place] * slope + float(fitted.intercept_[0])


def _targets(logits: Logits, batch: Batch) -> list[Tensor]:
    of_threads = [torch.where(labels < 0, 0, 1 << labels.clamp(min=0)) for labels in batch.thread_labels.T]
    return [
        unpacked(bits, scores.shape[1])
        for bits, scores in zip([*of_threads, *batch.labels.T[1:3]], logits, strict=False)
    ]


def _int8(encoder: PackedEncoder, tokenizer: Tokenizer, texts: Sequence[str]) -> bytes:
    tokens = [
        tuple(ids.tolist())
        for ids in tokenize(tokenizer, random.Random(0).sample(texts, min(len(texts), _CALIBRATION_TEXTS)))
    ]
    model = to_onnx(encoder, {"tokens": torch.tensor([tokens[0]] * 2)}, ["vectors"], {0: "texts", 1: "length"})
    quantize(model, tokens)
    halve_word_embeddings(model.graph)
    return bytes(model.SerializeToString())


def _saved(tokenizer: Tokenizer) -> bytes:
    tokenizer.enable_truncation(MOST_TOKENS)
    return tokenizer.to_str().encode()


def _report(title: str, runtime: Runtime, encoder: Encoder, held_back: Sequence[Example], tokenizer: Tokenizer) -> None:
    threads, vectors = batches.encode(held_back, tokenizer), {}
    for batch in equal_length_batches(encoder.tokens_of(text) for example in held_back for text in example.texts):
        vectors.update(encoder.encode(batch))
    rows: list[Any] = []
    for one in threads:
        own = np.array([vectors[encoder.tokens_of(text)] for text in one.example.texts])
        kind, roles, types = runtime.read(own, one.features, one.opening_features)
        nothing = np.zeros(len(OUTCOMES)), np.zeros((len(own), len(CardLine)))
        outcome, lines = read_card(own, one.features) if (BUNDLED_FOLDER / manifest.CARDS_FILE).exists() else nothing
        rows.append(
            (kind[None], outcome[None], np.vstack([roles, np.zeros((len(own) - len(roles), len(Role)))]), types, lines)
        )
    validation.report(
        title, Logits(*(torch.tensor(np.vstack(task)).float() for task in zip(*rows, strict=True))), threads
    )


if __name__ == "__main__":
    report_new(Path(sys.argv[1]))

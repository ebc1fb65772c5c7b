"""Writes a trained network as a model folder, and checks the folder against the network."""

import hashlib
import io
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from tokenizers import Tokenizer
from torch import Tensor, nn

from threadsift.model import manifest
from threadsift.model.encoders import equal_length_batches
from threadsift.model.inputs import FEATURE_COUNT, MOST_TOKENS, Tokens
from threadsift.model.runtime import Runtime, Scores
from threadsift.training.data.instances import Instance
from threadsift.training.export.quantization import quantize
from threadsift.training.network.multitask import Logits, Network, Reader, sentences_of


class _Probabilities(nn.Module):
    def __init__(self, reader: Reader) -> None:
        super().__init__()
        self.reader = reader

    def forward(self, vectors: Tensor, features: Tensor) -> tuple[Tensor, ...]:
        return tuple(logits.softmax(dim=-1) for logits in self.reader(vectors, features))


def export(
    network: Network,
    tokenizer: Tokenizer,
    folder: Path,
    *,
    calibration: Sequence[Tokens] | None,
    **described: Any,
) -> None:
    """With sentences for `calibration`, the encoder becomes int8. The reader is a hundredth of the work."""
    network.cpu()
    # As long as a sentence can be: tracing a short one would drop the sliding window of encoders that have one.
    tokens = torch.tensor([tokenizer.encode("word " * MOST_TOKENS).ids] * 2)
    encoder = to_onnx(network.encoder, {"tokens": tokens}, ["vectors"], {0: "sentences", 1: "length"})
    if calibration:
        quantize(encoder, calibration)
    reader = reader_to_onnx(network.reader, network.encoder.width)
    write_folder(folder, encoder.SerializeToString(), reader, tokenizer, **described)


def write_folder(folder: Path, encoder: bytes, reader: bytes, tokenizer: Tokenizer, **described: Any) -> None:
    """`described` are the manifest's fields."""
    contents = {
        manifest.ENCODER_FILE: encoder,
        manifest.READER_FILE: reader,
        manifest.TOKENIZER_FILE: tokenizer.to_str().encode(),
    }
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in contents.items():
        (folder / name).write_bytes(content)
    identifier = "threadsift-" + hashlib.sha256(b"".join(contents.values())).hexdigest()[:10]
    manifest.Manifest(id=identifier, **described).save(folder)


def reader_to_onnx(reader: Reader, width: int) -> bytes:
    inputs = {"vectors": torch.zeros(1, 3, width), "features": torch.zeros(1, 3, FEATURE_COUNT)}
    return bytes(to_onnx(_Probabilities(reader), inputs, Scores._fields, {1: "units"}).SerializeToString())


def agreement(folder: Path, instances: Sequence[Instance], expected: Logits) -> dict[str, float]:
    """For each task that it learned, the share of labels on which the exported model agrees with the network."""
    runtime = Runtime(folder)
    vectors = {}
    for batch in equal_length_batches(sentences_of(instances)):
        vectors.update(runtime.encoder.encode(batch))
    scores = [
        runtime.read(np.stack([vectors[tokens] for tokens in one.tokens]), one.features, one.opening_features)
        for one in instances
    ]
    tasks = zip(Scores._fields, zip(*scores, strict=True), expected, runtime.is_learned, strict=True)
    return {
        task: float((np.vstack(exported)[:, known].argmax(axis=1) == logits.numpy()[:, known].argmax(axis=1)).mean())
        for task, exported, logits, known in tasks
        if known.any()
    }


def to_onnx(
    module: nn.Module, inputs: dict[str, Tensor], outputs: Sequence[str], free_axes: dict[int, str]
) -> onnx.ModelProto:
    written = io.BytesIO()
    # The tracing exporter keeps the LSTM as one operator. It warns of each Python branch that it fixes.
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            module.eval(),
            tuple(inputs.values()),
            written,  # type: ignore[arg-type]
            input_names=list(inputs),
            output_names=list(outputs),
            dynamic_axes=dict.fromkeys(inputs, free_axes),
            opset_version=17,
            dynamo=False,
        )
    model = onnx.load_from_string(written.getvalue())
    for node in model.graph.node:
        node.doc_string = ""  # stack traces, with this machine's paths
    return model

"""The English network of release 0.1.0, which training goes on from. Its own recipe is in that commit."""

import subprocess
from pathlib import Path
from typing import Any

import onnx
import torch
from onnx import numpy_helper
from torch import Tensor, nn

from threadsift.training.network.multitask import ThreadReader
from threadsift.training.network.restoring import load_reader

COMMIT = "2b54bb2"
LAYERS = 5


def encoder_weights(transformer: Any) -> dict[str, Tensor]:
    """By the names that `transformer` gives them. They differ from the int8 graph only in not rounding activations."""
    graph = _graph("encoder.onnx")
    stored = {tensor.name: torch.tensor(numpy_helper.to_array(tensor)) for tensor in graph.initializer}
    found = {name.removeprefix("transformer."): value for name, value in stored.items()}
    table = "embeddings.word_embeddings.weight"
    found[table] = found[f"{table}.int8"] * found[f"{table}.scale"]
    layers = [name for name, layer in transformer.named_modules() if isinstance(layer, nn.Linear)]
    products = [node.input for node in graph.node if node.op_type == "MatMulIntegerToFloat"]
    for layer, (source, matrix, _, scales, _, _, bias) in zip(layers, products, strict=True):
        factors = stored[source.removesuffix("int8") + "factors"]
        found |= {f"{layer}.weight": (stored[matrix] * stored[scales]).T * factors, f"{layer}.bias": stored[bias]}
    return found


def reader() -> ThreadReader:
    return load_reader(_graph("reader.onnx"))


def _graph(name: str) -> onnx.GraphProto:
    command = ["git", "show", f"{COMMIT}:src/threadsift/model/bundled/{name}"]
    return onnx.load_from_string(subprocess.check_output(command, cwd=Path(__file__).parent)).graph

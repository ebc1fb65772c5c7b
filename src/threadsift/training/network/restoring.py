"""Reads the bundled model back into PyTorch, so that it can learn more. The package holds its weights only once."""

from collections.abc import Iterator
from pathlib import Path

import onnx
import torch
from onnx import numpy_helper
from torch import Tensor, nn
from transformers import BertConfig, BertModel

from threadsift.model.manifest import BUNDLED_FOLDER, ENCODER_FILE, READER_FILE
from threadsift.training.network.encoders import SentenceEncoder
from threadsift.training.network.multitask import Network, ThreadReader

_HEAD_WIDTH = 32  # MiniLM's
_PRODUCTS = ("MatMul", "Gemm", "MatMulIntegerToFloat")
_GATES = [0, 2, 3, 1]  # where ONNX keeps PyTorch's input, forget, cell and output gates


class _Graph:
    def __init__(self, path: Path) -> None:
        graph = onnx.load(path).graph
        self.nodes = list(graph.node)
        self.stored = {tensor.name: torch.tensor(numpy_helper.to_array(tensor)) for tensor in graph.initializer}
        # The exporter renames a linear layer's weights, but keeps the layers in order.
        self.linear = [
            self._linear(node) for node in self.nodes if node.op_type in _PRODUCTS and node.input[1] in self.stored
        ]

    def _linear(self, node: onnx.NodeProto) -> dict[str, Tensor]:
        matrix = self.stored[node.input[1]]
        if node.op_type != "MatMulIntegerToFloat":
            return {"weight": matrix if node.op_type == "Gemm" else matrix.T}
        factors = self.stored[node.input[0].removesuffix("int8") + "factors"]
        return {"weight": (matrix * self.stored[node.input[3]]).T * factors, "bias": self.stored[node.input[6]]}

    def fill(self, module: nn.Module, prefix: str, **others: Tensor) -> None:
        """Give `module` the graph's weights, whose names start with `prefix`."""
        layers = [name for name, layer in module.named_modules() if isinstance(layer, nn.Linear)]
        found = {name.removeprefix(prefix): value for name, value in self.stored.items()} | others
        for layer, weights in zip(layers, self.linear, strict=True):
            found |= {f"{layer}.{name}": value for name, value in weights.items()}
        module.load_state_dict({name: found[name] for name in module.state_dict()})


def load_network(folder: Path = BUNDLED_FOLDER) -> Network:
    """From the folder of an int8 MiniLM under a `ThreadReader`. It differs from that only by rounding activations."""
    encoder = SentenceEncoder(_transformer(_Graph(folder / ENCODER_FILE)))
    return Network(encoder, _reader(_Graph(folder / READER_FILE), encoder.width)).eval()


def _transformer(graph: _Graph) -> BertModel:
    table = "embeddings.word_embeddings.weight"
    words = graph.stored[f"transformer.{table}.int8"] * graph.stored[f"transformer.{table}.scale"]
    config = BertConfig(
        vocab_size=len(words),
        hidden_size=words.shape[1],
        num_attention_heads=words.shape[1] // _HEAD_WIDTH,
        num_hidden_layers=sum(node.op_type == "Softmax" for node in graph.nodes),
        intermediate_size=graph.linear[-1]["weight"].shape[1],
    )
    transformer = BertModel(config, add_pooling_layer=False)
    graph.fill(transformer, "transformer.", **{table: words})
    return transformer


def _reader(graph: _Graph, width: int) -> ThreadReader:
    (lstm,) = (node for node in graph.nodes if node.op_type == "LSTM")
    inputs, recurrent, biases = (graph.stored[name] for name in lstm.input[1:4])
    reader = ThreadReader(width, hidden=recurrent.shape[-1])
    graph.fill(reader, "reader.", **dict(_lstm_weights(inputs, recurrent, biases)))
    return reader


def _lstm_weights(inputs: Tensor, recurrent: Tensor, biases: Tensor) -> Iterator[tuple[str, Tensor]]:
    names = ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
    for name, both_ways in zip(names, (inputs, recurrent, *biases.chunk(2, dim=1)), strict=True):
        for suffix, gates in zip(("", "_reverse"), both_ways, strict=True):
            yield f"lstm.{name}_l0{suffix}", gates.unflatten(0, (4, -1))[_GATES].flatten(end_dim=1)

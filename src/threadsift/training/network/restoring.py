"""Reads the bundled reader back into PyTorch, so that it can learn more. The package holds its weights only once."""

from collections.abc import Iterator

import onnx
import torch
from onnx import numpy_helper
from torch import Tensor, nn

from threadsift.model.encoders import WIDTH
from threadsift.model.manifest import BUNDLED_FOLDER, READER_FILE
from threadsift.training.network.multitask import ThreadReader

_GATES = [0, 2, 3, 1]  # where ONNX keeps PyTorch's input, forget, cell and output gates


def load_reader(graph: onnx.GraphProto | None = None) -> ThreadReader:
    graph = graph or onnx.load(BUNDLED_FOLDER / READER_FILE).graph
    stored = {tensor.name: torch.tensor(numpy_helper.to_array(tensor)) for tensor in graph.initializer}
    (lstm,) = (node for node in graph.node if node.op_type == "LSTM")
    inputs, recurrent, biases = (stored[name] for name in lstm.input[1:4])
    reader = ThreadReader(WIDTH, hidden=recurrent.shape[-1])

    found = {name.removeprefix("reader."): value for name, value in stored.items()}
    found.update(_lstm_weights(inputs, recurrent, biases))
    # The exporter renames a linear layer's weights, but keeps the layers in order.
    products = [node for node in graph.node if node.op_type in ("MatMul", "Gemm") and node.input[1] in stored]
    layers = [name for name, layer in reader.named_modules() if isinstance(layer, nn.Linear)]
    for layer, node in zip(layers, products, strict=True):
        found[f"{layer}.weight"] = stored[node.input[1]] if node.op_type == "Gemm" else stored[node.input[1]].T
    reader.load_state_dict({name: found[name] for name in reader.state_dict()})
    return reader.eval()


def _lstm_weights(inputs: Tensor, recurrent: Tensor, biases: Tensor) -> Iterator[tuple[str, Tensor]]:
    names = ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
    for name, both_ways in zip(names, (inputs, recurrent, *biases.chunk(2, dim=1)), strict=True):
        for suffix, gates in zip(("", "_reverse"), both_ways, strict=True):
            yield f"lstm.{name}_l0{suffix}", gates.unflatten(0, (4, -1))[_GATES].flatten(end_dim=1)

"""Rewrites an exported encoder to int8, with activation ranges fixed in advance.

ONNX Runtime's dynamic quantization takes each range from the batch, so a sentence's scores would depend on
its neighbours. Weights use seven bits, because eight overflow on processors with AVX2 but no VNNI.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import onnx
import onnxruntime
from numpy.typing import NDArray
from onnx import helper, numpy_helper

from threadsift.model.encoders import equal_length_batches
from threadsift.model.inputs import Floats, Tokens

_LARGEST_WEIGHT = 63
_FEWEST_ROWS_IN_VOCABULARY = 1000
# A few channels of a transformer are far larger than the rest. Dividing each by this power of its size, and
# multiplying its weights by the same, shares the rounding error out (SmoothQuant, Xiao et al. 2023).
_SMOOTHING = 0.5
# The largest activations are rare, and worth less than a finer grid for all the others.
_CLIPPED_SHARE_OF_TOKENS = 0.001

_Weights = dict[str, NDArray[Any]]


@dataclass(frozen=True)
class _Grid:
    """How an activation becomes eight bits, and the mean of each channel before that."""

    divisors: Floats
    scale: float
    zero: int
    mean: Floats


def quantize(model: onnx.ModelProto, calibration: Sequence[Tokens]) -> None:
    """Change the model in place."""
    graph = model.graph
    weights: _Weights = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}
    products = [node for node in graph.node if node.op_type == "MatMul" and node.input[1] in weights]
    samples = _sample_activations(model, sorted({node.input[0] for node in products}), calibration)
    grids = {name: _fit_grid(values) for name, values in samples.items()}
    additions = _bias_additions(graph, products, weights)

    nodes: list[onnx.NodeProto] = []
    for node in graph.node:
        if node in products:
            source = node.input[0]
            if f"{source}.scale" not in weights:
                nodes += _int8_activation(source, grids[source], weights)
            nodes.append(_int8_product(node, additions.get(node.output[0]), grids[source], weights))
        elif node.op_type == "Gather" and len(weights.get(node.input[0], ())) >= _FEWEST_ROWS_IN_VOCABULARY:
            nodes += _int8_lookup(node, weights)
        elif node not in additions.values():
            nodes.append(node)

    used = {name for node in nodes for name in node.input}
    initializers = [numpy_helper.from_array(value, name) for name, value in weights.items() if name in used]
    graph.CopyFrom(helper.make_graph(nodes, graph.name, graph.input, graph.output, initializers))
    model.opset_import.append(helper.make_opsetid("com.microsoft", 1))


def _int8_activation(name: str, grid: _Grid, weights: _Weights) -> Iterator[onnx.NodeProto]:
    weights[f"{name}.factors"] = 1 / grid.divisors
    weights[f"{name}.scale"] = np.array(grid.scale, dtype=np.float32)
    weights[f"{name}.zero"] = np.array(grid.zero, dtype=np.uint8)
    yield helper.make_node("Mul", [name, f"{name}.factors"], [f"{name}.smooth"])
    yield helper.make_node("QuantizeLinear", [f"{name}.smooth", f"{name}.scale", f"{name}.zero"], [f"{name}.int8"])


def _int8_product(
    product: onnx.NodeProto, addition: onnx.NodeProto | None, grid: _Grid, weights: _Weights
) -> onnx.NodeProto:
    source, matrix = product.input
    values, scales = _to_int8(weights[matrix] * grid.divisors[:, None], axis=0, largest=_LARGEST_WEIGHT)
    # The bias takes up what rounding the weights changes on average.
    bias = grid.mean @ (weights[matrix] - values * scales / grid.divisors[:, None])
    bias += sum(weights[name] for name in (addition.input if addition else []) if name in weights)
    weights |= {f"{matrix}.int8": values, f"{matrix}.scale": scales.ravel(), f"{matrix}.bias": bias}
    operands = [f"{source}.int8", f"{matrix}.int8", f"{source}.scale", f"{matrix}.scale", f"{source}.zero"]
    return helper.make_node(
        "MatMulIntegerToFloat", [*operands, "", f"{matrix}.bias"], (addition or product).output, domain="com.microsoft"
    )


def _int8_lookup(gather: onnx.NodeProto, weights: _Weights) -> Iterator[onnx.NodeProto]:
    (table, ids), (output,) = gather.input, gather.output
    weights[f"{table}.int8"], weights[f"{table}.scale"] = _to_int8(weights[table], axis=1, largest=127)
    yield helper.make_node("Gather", [f"{table}.int8", ids], [f"{output}.int8"])
    yield helper.make_node("Gather", [f"{table}.scale", ids], [f"{output}.scale"])
    yield helper.make_node("Cast", [f"{output}.int8"], [f"{output}.float"], to=onnx.TensorProto.FLOAT)
    yield helper.make_node("Mul", [f"{output}.float", f"{output}.scale"], [output])


def _to_int8(matrix: Floats, axis: int, largest: int) -> tuple[NDArray[np.int8], Floats]:
    scales = (np.abs(matrix).max(axis=axis, keepdims=True).clip(min=1e-8) / largest).astype(np.float32)
    return np.round(matrix / scales).astype(np.int8), scales


def _bias_additions(
    graph: onnx.GraphProto, products: list[onnx.NodeProto], weights: _Weights
) -> dict[str, onnx.NodeProto]:
    """By a product's output, the node that adds its bias, which the int8 operator does on the way."""
    outputs = {node.output[0] for node in products}
    return {
        name: node
        for node in graph.node
        if node.op_type == "Add" and any(name in weights for name in node.input)
        for name in outputs.intersection(node.input)
    }


def _fit_grid(tokens: Floats) -> _Grid:
    divisors = np.abs(tokens).max(axis=0).clip(min=0.1) ** np.float32(_SMOOTHING)
    smooth = tokens / divisors
    low = min(0.0, float(np.quantile(smooth.min(axis=1), _CLIPPED_SHARE_OF_TOKENS)))
    high = max(0.0, float(np.quantile(smooth.max(axis=1), 1 - _CLIPPED_SHARE_OF_TOKENS)))
    return _Grid(divisors, (high - low) / 255, round(-low * 255 / (high - low)), tokens.mean(axis=0))


def _sample_activations(model: onnx.ModelProto, names: list[str], calibration: Sequence[Tokens]) -> dict[str, Floats]:
    """For each named activation, a row for each token of the calibration sentences."""
    probe = onnx.ModelProto()
    probe.CopyFrom(model)
    probe.graph.output.extend(helper.make_empty_tensor_value_info(name) for name in names)
    session = onnxruntime.InferenceSession(probe.SerializeToString(), providers=["CPUExecutionProvider"])
    runs = [session.run(names, {"tokens": np.array(batch)}) for batch in equal_length_batches(calibration)]
    return {
        name: np.concatenate([values.reshape(-1, values.shape[-1]) for values in batches])
        for name, batches in zip(names, zip(*runs, strict=True), strict=True)
    }

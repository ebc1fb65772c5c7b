"""Rewrites an exported encoder to int8, with activation ranges fixed in advance.

ONNX Runtime's dynamic quantization takes each range from the batch, so a sentence's scores would depend on
its neighbours. Weights use seven bits, because eight overflow on processors with AVX2 but no VNNI.
"""

from collections.abc import Sequence

import numpy as np
import onnx
import onnxruntime
from numpy.typing import NDArray
from onnx import helper, numpy_helper

from threadsift.model.inputs import Floats, Tokens
from threadsift.model.runtime import equal_length_batches

_LARGEST_WEIGHT = 63
_FEWEST_ROWS_IN_VOCABULARY = 1000
# The largest activations are rare, and worth less than a finer grid for all the others.
_CLIPPED_SHARE_OF_TOKENS = 0.001


def quantize(model: onnx.ModelProto, calibration: Sequence[Tokens]) -> None:
    """Change the model in place."""
    graph = model.graph
    weights = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}
    products = [node for node in graph.node if node.op_type == "MatMul" and node.input[1] in weights]
    ranges = _activation_ranges(model, sorted({node.input[0] for node in products}), calibration)
    biases = _bias_additions(graph, products, weights)

    def constant(name: str, value: NDArray[np.generic]) -> str:
        weights[name] = value
        return name

    nodes = []
    quantized: set[str] = set()
    for node in graph.node:
        if node in products:
            source, matrix = node.input
            activation = [f"{source}.int8", f"{source}.scale", f"{source}.zero"]
            if source not in quantized:
                quantized.add(source)
                low, high = ranges[source]
                constant(activation[1], np.array((high - low) / 255, dtype=np.float32))
                constant(activation[2], np.array(round(-low * 255 / (high - low)), dtype=np.uint8))
                nodes.append(helper.make_node("QuantizeLinear", [source, *activation[1:]], activation[:1]))
            values, scales = _to_int8(weights[matrix], axis=0, largest=_LARGEST_WEIGHT)
            operands = [activation[0], constant(f"{matrix}.int8", values), activation[1]]
            operands += [constant(f"{matrix}.scale", scales.ravel()), activation[2]]
            addition = biases.get(node.output[0])
            operands += ["", *(name for name in addition.input if name in weights)] if addition else []
            nodes.append(
                helper.make_node("MatMulIntegerToFloat", operands, (addition or node).output, domain="com.microsoft")
            )
        elif node.op_type == "Gather" and len(weights.get(node.input[0], ())) >= _FEWEST_ROWS_IN_VOCABULARY:
            (table, ids), (output,) = node.input, node.output
            values, scales = _to_int8(weights[table], axis=1, largest=127)
            nodes += [
                helper.make_node("Gather", [constant(f"{table}.int8", values), ids], [f"{output}.int8"]),
                helper.make_node("Gather", [constant(f"{table}.scale", scales), ids], [f"{output}.scale"]),
                helper.make_node("Cast", [f"{output}.int8"], [f"{output}.float"], to=onnx.TensorProto.FLOAT),
                helper.make_node("Mul", [f"{output}.float", f"{output}.scale"], [output]),
            ]
        elif node not in biases.values():
            nodes.append(node)

    used = {name for node in nodes for name in node.input}
    initializers = [numpy_helper.from_array(value, name) for name, value in weights.items() if name in used]
    graph.CopyFrom(helper.make_graph(nodes, graph.name, graph.input, graph.output, initializers))
    model.opset_import.append(helper.make_opsetid("com.microsoft", 1))


def _to_int8(matrix: Floats, axis: int, largest: int) -> tuple[NDArray[np.int8], Floats]:
    scales = (np.abs(matrix).max(axis=axis, keepdims=True).clip(min=1e-8) / largest).astype(np.float32)
    return np.round(matrix / scales).astype(np.int8), scales


def _bias_additions(
    graph: onnx.GraphProto, products: list[onnx.NodeProto], weights: dict[str, Floats]
) -> dict[str, onnx.NodeProto]:
    """By a product's output, the node that adds its bias, which the int8 operator does on the way."""
    outputs = {node.output[0] for node in products}
    return {
        name: node
        for node in graph.node
        if node.op_type == "Add" and any(name in weights for name in node.input)
        for name in outputs.intersection(node.input)
    }


def _activation_ranges(
    model: onnx.ModelProto, names: list[str], calibration: Sequence[Tokens]
) -> dict[str, tuple[float, float]]:
    probe = onnx.ModelProto()
    probe.CopyFrom(model)
    probe.graph.output.extend(helper.make_empty_tensor_value_info(name) for name in names)
    session = onnxruntime.InferenceSession(probe.SerializeToString(), providers=["CPUExecutionProvider"])
    lows: dict[str, list[float]] = {name: [] for name in names}
    highs: dict[str, list[float]] = {name: [] for name in names}
    for batch in equal_length_batches(calibration):
        for name, values in zip(names, session.run(names, {"tokens": np.array(batch)}), strict=True):
            lows[name] += values.min(axis=-1).ravel().tolist()
            highs[name] += values.max(axis=-1).ravel().tolist()
    return {
        name: (
            min(0.0, float(np.quantile(lows[name], _CLIPPED_SHARE_OF_TOKENS))),
            max(0.0, float(np.quantile(highs[name], 1 - _CLIPPED_SHARE_OF_TOKENS))),
        )
        for name in names
    }

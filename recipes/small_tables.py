"""Halves an int8 encoder's word embeddings, which are most of its file. Each value becomes one of 16 levels."""

import numpy as np
import onnx
from onnx import helper, numpy_helper

_FITTING_ROUNDS = 10


def halve_word_embeddings(graph: onnx.GraphProto) -> None:
    stored = {tensor.name: tensor for tensor in graph.initializer}
    table = next(name for name in stored if name.endswith("word_embeddings.weight.int8"))
    scale = table.removesuffix("int8") + "scale"
    values = numpy_helper.to_array(stored[table]).astype(np.float32)
    spreads = np.sqrt((values**2).mean(axis=1, keepdims=True))
    values /= spreads

    # Lloyd's algorithm: each level moves to the mean of the values nearest to it.
    levels, sample = np.linspace(-3, 3, 16), values[::20].ravel()
    for _ in range(_FITTING_ROUNDS):
        nearest = np.searchsorted((levels[1:] + levels[:-1]) / 2, sample)
        levels = np.bincount(nearest, sample) / np.bincount(nearest)
    codes = np.searchsorted((levels[1:] + levels[:-1]) / 2, values)

    stored[table].CopyFrom(numpy_helper.from_array((codes[:, ::2] * 16 + codes[:, 1::2]).astype(np.uint8), table))
    stored[scale].CopyFrom(numpy_helper.from_array(numpy_helper.to_array(stored[scale]) * spreads, scale))
    pairs = np.stack([levels.repeat(16), np.tile(levels, 16)], axis=1).astype(np.float32)
    graph.initializer.append(numpy_helper.from_array(pairs, "levels_of_byte"))
    graph.initializer.append(numpy_helper.from_array(np.array([0, 0, -1], np.int64), "flat_rows"))

    (packed,) = next(node.output for node in graph.node if table in node.input)
    place, cast = next((place, node) for place, node in enumerate(graph.node) if packed in node.input)
    unpacking = [
        helper.make_node("Cast", [packed], ["word_bytes"], to=onnx.TensorProto.INT32),
        helper.make_node("Gather", ["levels_of_byte", "word_bytes"], ["word_levels"]),
        helper.make_node("Reshape", ["word_levels", "flat_rows"], list(cast.output)),
    ]
    del graph.node[place]
    for node in reversed(unpacking):
        graph.node.insert(place, node)

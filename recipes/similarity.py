"""Rebuilds the encoder that compares threads: the pretrained MiniLM, untrained by us, in a fifth of the space.

The model that labels sentences is of no use for this. Its fine-tuning taught it to forget what a sentence is about.
"""

import argparse
import random
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper

from recipes.bundled import BASE_ENCODER, SEED
from recipes.datasets.corpus import read_records
from threadsift.model.meaning import MEANING_FILE, meaning_tokenizer, meanings_of
from threadsift.training.export.folder import to_onnx
from threadsift.training.export.quantization import quantize
from threadsift.training.network.encoders import SentenceEncoder, load_transformer

_CALIBRATION_THREADS = _CHECKED_THREADS = 64
_FITTING_ROUNDS = 10


def rebuild(data: Path) -> float:
    """Gives the mean cosine between the exported vectors and PyTorch's, on texts that calibration did not see."""
    # fieldtrip is the test set of the duplicates benchmark.
    records = [record for record in read_records(data, "annotated-train") if "fieldtrip" not in record["project"]]
    chosen = random.Random(SEED).sample(records, _CALIBRATION_THREADS + _CHECKED_THREADS)
    texts = [text for r in chosen for text in (r["title"] or "", f"{r['title'] or ''} {r['body'] or ''}")]
    tokenizer, split = meaning_tokenizer(), 2 * _CALIBRATION_THREADS
    tokens = [tuple(tokenizer.encode(text).ids) for text in texts]

    encoder = SentenceEncoder(load_transformer(BASE_ENCODER)).cpu()
    model = to_onnx(encoder, {"tokens": torch.tensor([tokens[0]] * 2)}, ["vectors"], {0: "texts", 1: "length"})
    quantize(model, tokens[:split])
    _halve_word_embeddings(model.graph)
    MEANING_FILE.write_bytes(model.SerializeToString())

    with torch.no_grad():
        exported = torch.from_numpy(meanings_of(texts[split:]))
        return float(torch.cosine_similarity(encoder.encode(tokens[split:]), exported).mean())


def _halve_word_embeddings(graph: onnx.GraphProto) -> None:
    """They are half of the file. Each value becomes one of 16 levels, and a byte holds two."""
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder with corpus/")
    print(f"cosine with PyTorch's vectors: {rebuild(parser.parse_args().data):.4f}")


if __name__ == "__main__":
    main()

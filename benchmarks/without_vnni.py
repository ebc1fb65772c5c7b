"""Checks that `analyze` gives the same labels on a processor with AVX2 and no VNNI, which valgrind emulates.

There, ONNX Runtime adds pairs of 8-bit products in 16 bits, which can saturate. A probe shows whether it does.
"""

import json
import random
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from benchmarks.command import THREADSIFT, data_folder
from threadsift import read
from threadsift.core.records import to_record

THREADS = 40
EMULATOR = ["valgrind", "--tool=none", "--quiet"]
PROBE_WIDTH = 64
RUN_PROBE = f"""
import sys, numpy, onnxruntime
session = onnxruntime.InferenceSession(sys.stdin.buffer.read())
print(session.run(None, {{"input": numpy.full((4, {PROBE_WIDTH}), 255, numpy.uint8)}})[0][0, 0])
"""


def saturates(prefix: list[str]) -> bool:
    """Whether the largest products come out wrong."""
    graph = helper.make_graph(
        [helper.make_node("MatMulInteger", ["input", "weights"], ["output"])],
        "probe",
        [helper.make_tensor_value_info("input", TensorProto.UINT8, [4, PROBE_WIDTH])],
        [helper.make_tensor_value_info("output", TensorProto.INT32, [4, PROBE_WIDTH])],
        [numpy_helper.from_array(np.full((PROBE_WIDTH, PROBE_WIDTH), 127, np.int8), "weights")],
    )
    probe = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8).SerializeToString()
    done = subprocess.run([*prefix, sys.executable, "-c", RUN_PROBE], input=probe, stdout=subprocess.PIPE, check=True)
    return int(done.stdout) != 255 * 127 * PROBE_WIDTH


def verdicts(prefix: list[str], source: Path) -> Iterator[tuple[str, dict[str, float]]]:
    """Every kind, role and type that the command gives, with its scores."""
    command = [*prefix, sys.executable, THREADSIFT, "analyze", source, "--jobs", "1", "--no-cache"]
    for line in subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout.splitlines():
        record: dict[str, Any] = json.loads(line)
        if record["kind"]:
            yield record["kind"], record["scores"]
        for sentence in record["sentences"]:
            yield from ((sentence[task], scores) for task, scores in sentence["scores"].items() if task in sentence)


def main() -> None:
    threads = list(read(data_folder(__doc__) / "corpus" / "issues-test.jsonl.gz"))
    if not shutil.which(EMULATOR[0]):
        sys.exit("This check needs valgrind. On Debian, run: apt-get install valgrind")
    if saturates([]) or not saturates(EMULATOR):
        sys.exit("Nothing to compare: the probe must be exact here and saturate under valgrind. Use an x86 with VNNI.")
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder) / "threads.jsonl"
        source.write_text("".join(json.dumps(to_record(t)) + "\n" for t in random.Random(0).sample(threads, THREADS)))
        pairs = list(zip(verdicts([], source), verdicts(EMULATOR, source), strict=True))
    same = sum(here == there for (here, _), (there, _) in pairs)
    gap = max(abs(here[label] - there[label]) for (_, here), (_, there) in pairs for label in here)
    print("The probe is exact on this processor, and saturates on the emulated one.")
    print(f"{same:,} of {len(pairs):,} labels in {THREADS} threads are the same. Scores differ by {gap:.4f} at most.")
    sys.exit(same != len(pairs))


if __name__ == "__main__":
    main()

"""Times the whole `analyze` command on `issues-test`, beside roberta-base in a `transformers` pipeline."""

import json
import random
import resource
import subprocess
import tempfile
import time
from pathlib import Path

from benchmarks.command import THREADSIFT, data_folder

# The pipeline would need over an hour for all the sentences.
PIPELINE_SAMPLE = 2000


def time_command(source: Path) -> tuple[list[str], float]:
    """The sentences that it labelled, and its seconds from start to exit."""
    with tempfile.TemporaryFile() as output:
        started = time.perf_counter()
        subprocess.run([THREADSIFT, "analyze", source], stdout=output, check=True)
        seconds = time.perf_counter() - started
        output.seek(0)
        return [sentence["text"] for line in output for sentence in json.loads(line)["sentences"]], seconds


def time_pipeline(sentences: list[str]) -> float:
    """Seconds in fp32, in length-sorted batches of 16, at 64 tokens at most. Loading is not counted."""
    # Only now: a child process starts with its parent's peak memory.
    from transformers import pipeline

    classify = pipeline("text-classification", model="FacebookAI/roberta-base", device="cpu", dtype="float32")
    by_length = sorted(sentences, key=lambda text: len(classify.tokenizer.tokenize(text)))
    classify(by_length[:32], batch_size=16)
    started = time.perf_counter()
    classify(by_length, batch_size=16, truncation=True, max_length=64)
    return time.perf_counter() - started


def main() -> None:
    sentences, seconds = time_command(data_folder(__doc__) / "corpus" / "issues-test.jsonl.gz")
    peak_megabytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
    ours = len(sentences) / seconds
    theirs = PIPELINE_SAMPLE / time_pipeline(random.Random(0).sample(sentences, PIPELINE_SAMPLE))
    print(f"threadsift analyze: {len(sentences):,} sentences in {seconds:.1f} s, {ours:,.0f} a second")
    print(f"peak memory: {peak_megabytes:.0f} MB")
    print(f"roberta-base pipeline: {theirs:.1f} a second")
    print(f"ratio: {ours / theirs:.1f}")


if __name__ == "__main__":
    main()

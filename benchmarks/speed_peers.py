"""The usual ways to do our work, each run as a process on a JSON list of texts. This imports nothing of threadsift."""

import json
import sys
import time
from pathlib import Path

from benchmarks.baselines import bertopic_themes


def roberta_speed(sentences: list[str]) -> float:
    """Sentences a second in fp32, in length-sorted batches of 16, at 64 tokens at most. Loading is not counted."""
    from transformers import logging, pipeline

    logging.set_verbosity_error()  # its head is untrained, which changes no timing
    classify = pipeline("text-classification", model="FacebookAI/roberta-base", device="cpu", dtype="float32")
    by_length = sorted(sentences, key=lambda text: len(classify.tokenizer.tokenize(text)))
    classify(by_length[:32], batch_size=16, truncation=True, max_length=64)
    started = time.perf_counter()
    classify(by_length, batch_size=16, truncation=True, max_length=64)
    return len(sentences) / (time.perf_counter() - started)


if __name__ == "__main__":
    peer = {"roberta": roberta_speed, "bertopic": bertopic_themes}[sys.argv[1]]
    print(peer(json.loads(Path(sys.argv[2]).read_text())))

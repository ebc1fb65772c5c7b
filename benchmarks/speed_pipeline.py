"""The 2022 paper's roberta-base, run the usual way. It imports nothing of ours, since its start-up is timed too."""

import time

import torch
from transformers import Pipeline, logging, pipeline


def load_pipeline() -> Pipeline:
    logging.set_verbosity_error()  # its head is untrained, which changes no timing
    logging.disable_progress_bar()
    return pipeline("text-classification", model="FacebookAI/roberta-base", device="cpu", dtype="float32")


def pipeline_speed(sentences: list[str], cores: int) -> float:
    """Sentences a second in fp32, in length-sorted batches of 16, at 64 tokens at most. Loading is not counted."""
    torch.set_num_threads(cores)
    classify = load_pipeline()
    by_length = sorted(sentences, key=lambda text: len(classify.tokenizer.tokenize(text)))
    classify(by_length[:32], batch_size=16, truncation=True, max_length=64)
    started = time.perf_counter()
    classify(by_length, batch_size=16, truncation=True, max_length=64)
    return len(sentences) / (time.perf_counter() - started)

"""Times the whole `analyze` command on `issues-test`, beside slower and faster ways to do its work, and at scale."""

import argparse
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from benchmarks.command import THREADSIFT
from threadsift import Thread, read
from threadsift.core.records import to_record
from threadsift.model.cores import default_jobs

# The pipeline would need half an hour for all the sentences.
SENTENCES_FOR_PIPELINE = 1000
THREADS_FOR_PYTORCH = 300
MOST_COMMENTS = 5000
COLD_STARTS = 3
LOAD_PIPELINE = "from benchmarks.speed_pipeline import load_pipeline; load_pipeline()"


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float
    output: Path

    def sentences(self) -> list[str]:
        with self.output.open() as lines:
            return [sentence["text"] for line in lines for sentence in json.loads(line)["sentences"]]


def timed(command: Sequence[str | Path], output: Path) -> Run:
    """From start to exit."""
    with output.open("wb") as results, tempfile.TemporaryFile("w+") as messages:
        started = time.perf_counter()
        process = subprocess.Popen(command, stdout=results, stderr=messages)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            messages.seek(0)
            sys.exit(messages.read() or f"{command[0]} ended with status {process.returncode}.")
    return Run(seconds, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10), output)


def analyzed(threads: Sequence[Thread], source: Path) -> Run:
    with source.open("w") as file:
        file.writelines(json.dumps(to_record(thread)) + "\n" for thread in threads)
    return timed([THREADSIFT, "analyze", source], source.with_suffix(".out"))


def report(name: str, figure: str, target: str = "") -> None:
    print(f"| {name} | {figure} | {target} |", flush=True)


def report_growth(name: str, small: Run, large: Run, start_up: float) -> None:
    net = (large.seconds - start_up) / (small.seconds - start_up)
    times = f"{large.seconds / small.seconds:.1f} times ({net:.1f} without start-up)"
    report(name, f"{small.seconds:.1f} s to {large.seconds:.1f} s: {times}", "at most 11")


def measure_commands(threads: Sequence[Thread], folder: Path) -> Run:
    """The rows that take a fresh process. Gives the run on all the threads."""
    ours = statistics.median(analyzed(threads[:1], folder / "one.jsonl").seconds for _ in range(COLD_STARTS))
    loading = [sys.executable, "-c", LOAD_PIPELINE]
    theirs = statistics.median(timed(loading, folder / "loading").seconds for _ in range(COLD_STARTS))
    report(
        "One issue from a cold start, against loading the pipeline",
        f"{ours:.2f} s against {theirs:.1f} s: {theirs / ours:.1f} times as fast",
        "5",
    )

    tenth, whole = analyzed(threads[::10], folder / "tenth.jsonl"), analyzed(threads, folder / "all.jsonl")
    report_growth(f"From {len(threads[::10]):,} threads to {len(threads):,}", tenth, whole, ours)
    memory = f"{tenth.megabytes:.0f} MB to {whole.megabytes:.0f} MB: {whole.megabytes / tenth.megabytes:.2f} times"
    report("Peak memory of those runs", memory, "under 600 MB; at most 1.3")

    comments = tuple(islice((comment for thread in threads for comment in thread.comments), MOST_COMMENTS))
    short, long = (
        analyzed([Thread(id="1", title="Export notes as PDF", comments=comments[::step])], folder / f"{step}.jsonl")
        for step in (10, 1)
    )
    report_growth(f"One thread, from {len(comments[::10]):,} comments to {len(comments):,}", short, long, ours)
    report("Peak memory of the longer thread", f"{long.megabytes:.0f} MB", "under 600 MB")
    return whole


def measure_speeds(threads: Sequence[Thread], whole: Run) -> None:
    # Only now: a child process starts with its parent's peak memory.
    from benchmarks.speed_networks import bare_encoder_seconds, pytorch_speed
    from benchmarks.speed_pipeline import pipeline_speed

    sentences, draw = whole.sentences(), random.Random(0)
    ours = len(sentences) / whole.seconds
    report(f"`analyze` on {len(sentences):,} sentences", f"{ours:,.0f} a second")

    for name, seconds in bare_encoder_seconds(threads, default_jobs()).items():
        figure = f"{len(sentences) / seconds:,.0f} a second: `analyze` has {seconds / whole.seconds:.0%} of that"
        report(f"The bare encoder, {name}", figure, "80%")

    theirs = pytorch_speed(draw.sample(threads, min(THREADS_FOR_PYTORCH, len(threads))), default_jobs())
    report("Our network in plain PyTorch", f"{theirs:,.0f} a second: `analyze` is {ours / theirs:.1f} times as fast")
    theirs = pipeline_speed(draw.sample(sentences, min(SENTENCES_FOR_PIPELINE, len(threads))), default_jobs())
    report("roberta-base in a pipeline", f"{theirs:.1f} a second: `analyze` is {ours / theirs:.1f} times as fast", "60")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the data folder, laid out as recipes/README.md says")
    parser.add_argument("--every", type=int, metavar="N", help="only every Nth thread, to try the benchmark out")
    options = parser.parse_args()
    if not (source := options.data / "corpus" / "issues-test.jsonl.gz").is_file():
        parser.error(f"{source} is missing")
    threads = list(islice(read(source), 0, None, options.every))
    print(f"| Cores: {default_jobs()} | Measured | Target |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        measure_speeds(threads, measure_commands(threads, Path(folder)))


if __name__ == "__main__":
    main()

"""Runs `analyze --ray` on a cluster of two nodes on this machine, one core each, beside the local run."""

import argparse
import gzip
import os
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

from benchmarks.command import THREADSIFT
from threadsift.cluster.session import LOOPBACK, discreet_ray, node_options
from threadsift.sources.results import PLAN_FILE, RECEIPTS_FOLDER, Plan, Receipt

CORES = 2
ROOM_FOR_THE_MODEL = 100 << 20


@contextmanager
def two_nodes() -> Iterator[tuple[str, Callable[[], None]]]:
    """The cluster's address, and a function that kills the node which is not its head."""
    with discreet_ray(own_nodes=True):
        from ray.cluster_utils import Cluster

        cluster = Cluster()
        try:
            for _ in range(CORES):
                node = cluster.add_node(node_ip_address=LOOPBACK, **node_options(1, ROOM_FOR_THE_MODEL))
            yield cluster.address, lambda: cluster.remove_node(node, allow_graceful=False)
        finally:
            cluster.shutdown()


def analyze(*arguments: Any, output: Any = None, meanwhile: Callable[[Any], None] | None = None) -> float:
    """Seconds from start to exit."""
    with tempfile.TemporaryFile("w+") as messages:
        started = time.perf_counter()
        with subprocess.Popen([THREADSIFT, "analyze", *arguments], stdout=output, stderr=messages) as process:
            if meanwhile:
                meanwhile(process)
        if process.returncode not in (0, 130):
            messages.seek(0)
            sys.exit(messages.read() or f"analyze ended with status {process.returncode}.")
    return time.perf_counter() - started


def receipts(folder: Path) -> dict[str, Receipt]:
    files = (folder / RECEIPTS_FOLDER).glob("[!.]*")
    return {file.name: Receipt.from_json(file.read_bytes(), str(file)) for file in files}


def shard_count(folder: Path) -> int:
    return len(Plan.from_json((folder / PLAN_FILE).read_bytes(), PLAN_FILE).parts)


def halfway(folder: Path, action: Callable[[Any], None]) -> Callable[[Any], None]:
    """Acts once half the shards are finished and both nodes are in the middle of one."""

    def wait(process: Any) -> None:
        while len(list(folder.glob(".*.tmp"))) < CORES or len(receipts(folder)) < shard_count(folder) // 2:
            if process.poll() is not None:
                sys.exit("The run ended before it could be disturbed. Give it more threads.")
            time.sleep(0.1)
        action(process)

    return wait


def compared(folder: Path, expected: list[bytes]) -> str:
    lines = [line for part in sorted(folder.glob("part-*")) for line in part.read_bytes().splitlines()]
    lacking, extra = Counter(expected) - Counter(lines), Counter(lines) - Counter(expected)
    verdict = "the local run's bytes" if lines == expected else "NOT the local run's bytes"
    return f"{len(lines):,} threads, {lacking.total()} missing or changed, {extra.total()} extra: {verdict}"


def report(name: str, figure: str, target: str = "") -> None:
    print(f"| {name} | {figure} | {target} |", flush=True)


def measure(records: list[bytes], work: Path) -> None:
    source, count = work / "issues.jsonl.gz", len(records)
    source.write_bytes(gzip.compress(b"".join(records)))
    (work / "one.jsonl").write_bytes(records[0])
    start_up = analyze(work / "one.jsonl", "--no-cache", output=subprocess.DEVNULL)
    with (work / "local").open("wb") as output:
        local = analyze(source, "--no-cache", "--jobs", str(CORES), output=output)
    expected = (work / "local").read_bytes().splitlines()
    report(f"The local run on {count:,} threads", f"{local:.1f} s: {count / local:.0f} a second")

    started = time.perf_counter()
    with two_nodes() as (address, kill_node):
        report("Starting the two nodes, which no other row includes", f"{time.perf_counter() - started:.1f} s")
        on_ray = source, "--no-cache", "--ray", address, "-o"  # the local run makes no vectors either
        whole = analyze(*on_ray, folder := work / "whole")
        shards = receipts(folder).values()
        working = max(shard.ended for shard in shards) - min(shard.began for shard in shards)
        actors = len({shard.worker for shard in shards})
        report(f"The output of {len(shards)} shards from {actors} actors", compared(folder, expected), "the same")
        report("Throughput against the local run, whole command", f"{whole:.1f} s: {local / whole:.0%}", "70%")
        report("The same, both without start-up", f"{working:.1f} s: {(local - start_up) / working:.0%}", "70%")
        report("Core-hours for a million issues", f"{CORES * working / count * 1e6 / 3600:.1f}")
        seconds = analyze(source, "--ray", address, "-o", work / "with-vectors")
        report("With the vectors for a digest, whole command", f"{seconds:.1f} s: {seconds / whole:.1f} times as long")

        folder = work / "resumed"
        analyze(*on_ray, folder, meanwhile=halfway(folder, lambda process: process.send_signal(signal.SIGINT)))
        before, seconds = receipts(folder), analyze(*on_ray, folder)
        if len(before) == shard_count(folder):
            sys.exit("Ctrl-C did not stop the run, so there was nothing to resume.")
        redone = sum(receipts(folder)[key] != receipt for key, receipt in before.items())
        figure = f"{seconds:.1f} s, {redone} of {len(before)} finished shards redone; {compared(folder, expected)}"
        report("A second run after Ctrl-C halfway", figure, "none redone")

        folder = work / "bereft"
        seconds = analyze(*on_ray, folder, meanwhile=halfway(folder, lambda _: kill_node()))
        report("The worker node killed halfway", f"{seconds:.1f} s; {compared(folder, expected)}", "each thread once")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the data folder, laid out as recipes/README.md says")
    parser.add_argument("--threads", type=int, metavar="N", help="only the first N (1,000 or more), to try it out")
    options = parser.parse_args()
    if not (source := options.data / "corpus" / "issues-test.jsonl.gz").is_file():
        parser.error(f"{source} is missing")
    # A background job ignores Ctrl-C, and its children would too.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    if hasattr(os, "sched_setaffinity"):  # Ray's own processes get no further core
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:CORES])
    print("| Two nodes, a core each | Measured | Target |\n|---|---|---|")
    with gzip.open(source) as lines, tempfile.TemporaryDirectory() as folder:
        measure(list(islice(lines, options.threads)), Path(folder))


if __name__ == "__main__":
    main()

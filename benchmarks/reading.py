"""Reads 10,000 and 100,000 made-up threads in each streamed format, and compares the time and the peak memory."""

import argparse
import csv
import json
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import TextIO
from xml.sax.saxutils import escape

from threadsift import read

MOST_TIME_RATIO = 12
MEMORY_NOISE_MEGABYTES = 1  # two runs on one file differ by less
BODY = "It would help if notes could be exported, since our auditors want PDF & nothing else. " * 5


def issues(count: int) -> Iterator[tuple[str, str, str, str]]:
    """Key, title, body and date. The dates leave open whether the day is first, which is the slowest case."""
    return ((f"APP-{n}", f"Export {n}", f"{BODY}({n})", f"0{n % 9 + 1}/11/2024 10:{n % 60:02}") for n in range(count))


def records(count: int) -> Iterator[str]:
    for key, title, body, _ in issues(count):
        yield json.dumps({"id": key, "title": title, "body": body, "comments": [{"body": "+1"}]})


def write_json_lines(file: TextIO, count: int) -> None:
    file.writelines(f"{record}\n" for record in records(count))


def write_json_array(file: TextIO, count: int) -> None:
    file.writelines(f"{',' if index else '['}{record}" for index, record in enumerate(records(count)))
    file.write("]")


def write_jira_search(file: TextIO, count: int) -> None:
    file.write('{"startAt": 0, "issues": [')
    for index, (key, title, body, _) in enumerate(issues(count)):
        file.write("," * bool(index) + json.dumps({"key": key, "fields": {"summary": title, "description": body}}))
    file.write("]}")


def write_csv(file: TextIO, count: int) -> None:
    writer = csv.writer(file)
    writer.writerow(["Issue key", "Summary", "Description", "Created"])
    writer.writerows(issues(count))


def write_xml(file: TextIO, count: int) -> None:
    file.write("<rss><channel>")
    for key, title, body, _ in issues(count):
        html = escape(f"<p>{escape(body)}</p>")
        file.write(f"<item><key>{key}</key><summary>{title}</summary><description>{html}</description></item>\n")
    file.write("</channel></rss>")


WRITERS = {
    "JSON Lines": write_json_lines,
    "JSON array": write_json_array,
    "Jira search": write_jira_search,
    "CSV": write_csv,
    "XML": write_xml,
}


def measure_here(path: Path) -> None:
    next(read(path))  # imports would flatter the ratio
    started = time.perf_counter()
    count = sum(1 for _ in read(path))
    seconds = time.perf_counter() - started
    print(json.dumps([count, seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024]))


def measure(name: str, count: int, runs: int) -> tuple[float, float]:
    """The least seconds and peak megabytes of some runs, each in a process of its own."""
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", newline="") as file:
        WRITERS[name](file.file, count)
        file.flush()
        command = [sys.executable, "-m", "benchmarks.reading", "--measure", file.name]
        counts, seconds, megabytes = zip(
            *(json.loads(subprocess.check_output(command)) for _ in range(runs)), strict=True
        )
    if set(counts) != {count}:
        sys.exit(f"{name}: read {counts[0]:,} of {count:,} threads")
    return min(seconds), min(megabytes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--threads", type=int, default=10_000, help="the smaller size; the larger is ten times that")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--measure", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.measure:
        measure_here(options.measure)
        return
    missed = False
    for name in WRITERS:
        short, small = measure(name, options.threads, options.runs)
        long, large = measure(name, 10 * options.threads, options.runs)
        misses = long / short > MOST_TIME_RATIO or large > small + MEMORY_NOISE_MEGABYTES
        missed |= misses
        times = f"{short:.2f} s and {long:.2f} s, ratio {long / short:.1f}"
        print(f"{name:12} {times}; {small:.1f} MB and {large:.1f} MB{'  MISSED' * misses}")
    sys.exit(missed)


if __name__ == "__main__":
    main()

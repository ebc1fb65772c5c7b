"""Runs `threadsift analyze` on each limit and each hard text, between two ordinary threads, under caps (Linux)."""

import argparse
import json
import os
import re
import resource
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from benchmarks.command import THREADSIFT
from benchmarks.stress_cases import AFTER, BEFORE, Case, as_json_lines, cases, repetitions

_NAME = "export.csv"  # the other formats are told by their content, but a table with a huge header is not
_MOST_MEGABYTES = 600
_MOST_IDLE_SECONDS = 600  # a process that waits for ever uses no CPU time
_MOST_GROWTH = 8  # for four times the text: 4 is linear, and 16 quadratic
_RESULTS = ("title", "body", "kind", "scores", "sentences", "abstained")


@dataclass
class Outcome:
    status: int
    seconds: float
    megabytes: float
    said: str
    ordinary: list[dict]  # the results of the ordinary threads
    abstained: list[str | None]  # of the others


def run(content: str, most_seconds: int) -> Outcome:
    """The kernel caps CPU time. It cannot cap resident memory without a control group, so that is watched."""
    with tempfile.TemporaryDirectory() as folder:
        source, output, errors = (Path(folder, name) for name in (_NAME, "output", "errors"))
        source.write_text(content, encoding="utf-8")
        with_empty_cache = os.environ | {"THREADSIFT_STORE": str(source.with_name("store"))}
        with output.open("w") as out, errors.open("w") as err:
            process = subprocess.Popen([THREADSIFT, "analyze", source], stdout=out, stderr=err, env=with_empty_cache)
        resource.prlimit(process.pid, resource.RLIMIT_CPU, (most_seconds, most_seconds))
        peak, deadline = 0.0, time.monotonic() + most_seconds + _MOST_IDLE_SECONDS
        while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
            # The high-water mark. The one that `wait4` gives would count this process's memory too.
            if mark := re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text()):
                peak = int(mark[1]) / 1024
            if peak > _MOST_MEGABYTES or time.monotonic() > deadline:
                os.kill(process.pid, 9)
            time.sleep(0.02)
        process.returncode = os.waitstatus_to_exitcode(ended[1])
        outcome = Outcome(process.returncode, ended[2].ru_utime + ended[2].ru_stime, peak, errors.read_text(), [], [])
        with output.open() as lines, suppress(ValueError):  # a process that was killed leaves half a line
            for record in map(json.loads, lines):
                if record["title"] in (BEFORE["title"], AFTER["title"]):
                    outcome.ordinary.append({key: record[key] for key in _RESULTS})
                else:
                    outcome.abstained.append(record["abstained"])
        return outcome


def problem(case: Case, outcome: Outcome, ordinary: list[dict]) -> str | None:
    if outcome.megabytes > _MOST_MEGABYTES or outcome.status < 0:
        return "over the cap on memory" if outcome.megabytes > _MOST_MEGABYTES else f"ended by signal {-outcome.status}"
    is_refused = case.outcome == "refused"
    if outcome.status != is_refused or "Traceback" in outcome.said or "failed on it" in outcome.said:
        return f"exit {outcome.status}: {outcome.said[-300:].strip()}"
    if outcome.ordinary != (ordinary[:1] if is_refused else ordinary):
        return "an ordinary thread's result is lost or changed"
    reasons = {(reason or "judged").partition(":")[0] for reason in outcome.abstained}
    if not is_refused and (not reasons or (case.outcome and reasons != {case.outcome})):
        return f"expected {case.outcome or 'a thread'}, not {sorted(reasons)}"
    return None


def stress(chosen: list[Case], most_seconds: int) -> int:
    ordinary = run(as_json_lines(), most_seconds).ordinary
    assert len(ordinary) == 2
    failures, seconds, megabytes = 0, 0.0, 0.0
    for case in chosen:
        outcome = run(case.content(), most_seconds)
        found = problem(case, outcome, ordinary)
        print(f"{case.name:44} {outcome.seconds:6.1f} s {outcome.megabytes:4.0f} MB  {found or 'ok'}", flush=True)
        failures += bool(found)
        seconds, megabytes = max(seconds, outcome.seconds), max(megabytes, outcome.megabytes)
    print(f"{len(chosen) - failures} of {len(chosen)} pass; at most {seconds:.0f} s of CPU and {megabytes:.0f} MB")
    return failures


def growth(count: int, only: str) -> int:
    """In this process and with no model, which takes seconds and finds what is quadratic."""
    from threadsift import read
    from threadsift.model.inputs import encoder_text, read_units

    def seconds(case: Case) -> float:
        with tempfile.TemporaryDirectory() as folder:
            (source := Path(folder, _NAME)).write_text(case.content(), encoding="utf-8")
            began = time.process_time()
            for thread in read(source):
                for unit in read_units(thread):
                    encoder_text(unit.segment)
            return time.process_time() - began

    failures = 0
    for small, large in zip(repetitions(count), repetitions(4 * count), strict=True):
        if re.search(only, small.name):
            first, second = seconds(small), seconds(large)
            is_steep = second > 0.02 and second > _MOST_GROWTH * first
            print(f"{small.name:44} {second:6.3f} s {second / first:5.1f} times  {'STEEP' if is_steep else 'ok'}")
            failures += is_steep
    return failures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", metavar="PATTERN", help="the cases whose names hold this")
    parser.add_argument("--seconds", type=int, default=120, help="the cap on each run's CPU time")
    parser.add_argument("--growth", action="store_true", help="only time the parsers on 2,000 and 8,000 repeats")
    options = parser.parse_args()
    if options.growth:
        sys.exit(bool(growth(2000, options.only)))
    sys.exit(bool(stress([case for case in cases(100_000) if re.search(options.only, case.name)], options.seconds)))


if __name__ == "__main__":
    main()

"""Fuzzes our parsers, guided by coverage. Stop it at any time: the next run goes on from there."""

import argparse
import hashlib
import json
import os
import random
import signal
import subprocess
import sys
import time
import traceback
from pathlib import Path

_NAMES = ["markdown", "jira-and-plain", "html", "records", "tables-and-mail", "sheets", "packed"]
_LONGEST_INPUT = 8192
_SLOW_SECONDS = 3  # of CPU time, with the instrumentation
_SAVE_EVERY_SECONDS = 5


class Slow(BaseException):
    """No parser's `except` may catch it."""


def _too_slow(*_: object) -> None:
    raise Slow


def _progress(folder: Path) -> dict[str, float]:
    path = folder / "progress.json"
    return json.loads(path.read_text()) if path.exists() else {"inputs": 0, "seconds": 0}


def _fuzz(name: str, folder: Path, seconds: float) -> None:
    """Never returns, since libFuzzer does not. The first input to show each fault is kept, and fuzzing goes on."""
    import atheris

    with atheris.instrument_imports(include=["threadsift"]):
        import threadsift.sources.gathering  # noqa: F401
        from benchmarks.fuzz_mutations import Mutator
        from benchmarks.fuzz_targets import TARGETS
    target, seeds = TARGETS[name]
    for number, seed in enumerate(seeds):
        (folder / "corpus" / f"seed-{number}").write_bytes(seed.encode())
    mutator, progress, saved_at = Mutator(seeds), _progress(folder), time.process_time()
    signal.signal(signal.SIGVTALRM, _too_slow)

    def attempt(data: bytes) -> None:
        nonlocal saved_at
        if fault := _fault_of(target, data):
            path = folder / "findings" / hashlib.sha256(fault.encode()).hexdigest()[:12]
            if not path.exists():
                path.write_bytes(data)
        progress["inputs"] += 1
        if (spent := time.process_time() - saved_at) > min(_SAVE_EVERY_SECONDS, seconds - progress["seconds"]):
            progress["seconds"], saved_at = progress["seconds"] + spent, saved_at + spent
            (folder / "progress.new").write_text(json.dumps(progress))
            (folder / "progress.new").replace(folder / "progress.json")
            if progress["seconds"] >= seconds:
                os._exit(0)

    def mutate(data: bytes, longest: int, seed: int) -> bytes:
        chance = random.Random(seed)
        return atheris.Mutate(data, longest) if chance.random() < 0.3 else mutator(data, chance)[:longest]

    flags = [f"-max_len={_LONGEST_INPUT}", f"-artifact_prefix={folder / 'findings'}/", "-rss_limit_mb=1500"]
    atheris.Setup([name, str(folder / "corpus"), *flags], attempt, custom_mutator=mutate)
    atheris.Fuzz()


def _fault_of(target, data: bytes) -> str | None:
    signal.setitimer(signal.ITIMER_VIRTUAL, _SLOW_SECONDS)
    try:
        target(data)
    except (Exception, Slow) as error:
        place = traceback.extract_tb(error.__traceback__)[-2 if isinstance(error, Slow) else -1]
        said = f": {error}" if isinstance(error, AssertionError) else ""
        return f"{type(error).__name__} at {Path(place.filename).name}:{place.lineno}{said}"
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    return None


def _open_findings(name: str, folder: Path) -> list[str]:
    """Those that have been mended join the corpus."""
    from benchmarks.fuzz_targets import TARGETS

    signal.signal(signal.SIGVTALRM, _too_slow)
    found = []
    for path in sorted((folder / "findings").iterdir()):
        if fault := _fault_of(TARGETS[name][0], path.read_bytes()):
            found.append(f"{path}: {fault}")
        else:
            path.replace(folder / "corpus" / path.name)
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=10, help="of CPU time for each target, earlier runs included")
    parser.add_argument("--targets", nargs="+", choices=_NAMES, default=_NAMES)
    parser.add_argument("--folder", type=Path, default=Path("runs/fuzz"))
    parser.add_argument("--here", action="store_true", help="fuzz the first target in this process, with its log")
    options = parser.parse_args()
    has_failed = False
    for name in options.targets:
        folder = options.folder / name
        for part in ("corpus", "findings"):
            (folder / part).mkdir(parents=True, exist_ok=True)
        if options.here:
            _fuzz(name, folder, 60 * options.minutes)
        faults = []
        if _progress(folder)["seconds"] < 60 * options.minutes:
            command = [sys.executable, "-m", "benchmarks.fuzz", *sys.argv[1:], "--here", "--targets", name]
            with (folder / "log").open("w") as log:
                if subprocess.run(command, stdout=log, stderr=log).returncode:
                    faults.append(f"the fuzzer stopped early: see {log.name}")
        faults += _open_findings(name, folder)
        done = _progress(folder)
        print(f"{name}: {done['inputs']:,} inputs, {done['seconds'] / 60:.1f} CPU minutes, {len(faults)} faults")
        print(*(f"  {fault}\n" for fault in faults), sep="", end="", flush=True)
        has_failed |= bool(faults)
    sys.exit(has_failed)


if __name__ == "__main__":
    main()

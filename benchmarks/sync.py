"""Times a whole command on a stand-in for GitHub twice: with an empty store, and again after one new comment."""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.command import THREADSIFT
from tests.standins import GitHub
from threadsift import read

LEAST_RATIO, MOST_REQUESTS = 10, 5
EXAMPLES = Path(__file__).parents[1] / "tests" / "fixtures" / "made-up-issues.jsonl"


def fill(github: GitHub, count: int, source: Path) -> None:
    """With the source's threads, over and over if it has too few."""
    threads, chance = list(read(source)), random.Random(0)
    words = sorted({word for t in threads for word in (t.body or "").split() if word.isalpha() and word.islower()})
    for number in range(count):
        thread = threads[number % len(threads)]
        texts = [thread.title or "", thread.body or "", *(comment.body or "" for comment in thread.comments)]
        if number >= len(threads):  # the analyzer encodes a repeated sentence once, so each copy gets other words
            texts = [
                " ".join(chance.choice(words) if chance.random() < 0.2 else w for w in t.split(" ")) for t in texts
            ]
        github.open(*texts, author=f"user{chance.randrange(count)}", votes=chance.randrange(5))


def timed(github: GitHub, command: str, environment: dict[str, str]) -> tuple[float, int]:
    """Its seconds from start to exit, and its requests."""
    github.requests.clear()
    started = time.perf_counter()
    subprocess.run([THREADSIFT, command, github.source], env=environment, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - started, len(github.requests)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--issues", type=int, default=5000)
    parser.add_argument("--command", choices=["analyze", "digest"], default="analyze")
    parser.add_argument("--texts", type=Path, default=EXAMPLES, help="a source of the issues' texts")
    options = parser.parse_args()
    with GitHub() as github, tempfile.TemporaryDirectory() as store:
        fill(github, options.issues, options.texts)
        environment = os.environ | github.environment(github.token)
        environment |= {"GH_TOKEN": "", "no_proxy": "127.0.0.1", "THREADSIFT_STORE": store}
        first, first_requests = timed(github, options.command, environment)
        github.comment(1, "We need this too, because our team works offline.")
        second, requests = timed(github, options.command, environment)
        megabytes = sum(file.stat().st_size for file in Path(store).iterdir()) / 1e6
    print(f"first {options.command}: {first:.1f} s, {first_requests} requests")
    print(f"second {options.command}: {second:.1f} s, {requests} requests (target: at most {MOST_REQUESTS})")
    print(f"ratio: {first / second:.1f} (target: at least {LEAST_RATIO})")
    print(f"store: {megabytes:.0f} MB")
    sys.exit(first / second < LEAST_RATIO or requests > MOST_REQUESTS)


if __name__ == "__main__":
    main()

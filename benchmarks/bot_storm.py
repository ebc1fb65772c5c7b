"""Sends `threadsift serve` repeated and shuffled deliveries, fails its writes, and kills it. Exits 1 on a violation."""

import argparse
import os
import random
import sqlite3
import sys
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from itertools import product
from pathlib import Path
from typing import Any

import httpx

from tests.standins import Chat, Reply, WritableGitHub
from tests.standins.webhooks import Served, event, eventually, signed
from threadsift import Analyzer, Thread

SLOWEST_ANSWER = 5  # half of what GitHub waits
PATIENCE = 600
SETTINGS = 'repositories = ["acme/notes"]\ncomment = true\nwrite_pause = 0\n'
VERBS = ["export", "print", "archive", "encrypt", "sort", "share", "merge", "translate", "pin", "rename"]
THINGS = ["notes", "tags", "folders", "images", "tables", "drafts", "reminders", "links", "templates", "bookmarks"]


class Storm:
    def __init__(self, github: WritableGitHub, served: Served, store: Path, failing_share: float) -> None:
        self.github, self.served, self.store, self.failing_share = github, served, store, failing_share
        self.chance, self.senders = random.Random(0), ThreadPoolExecutor(4)
        self.acknowledged: set[str] = set()
        self.answers: list[tuple[float, int]] = []  # the seconds, and the status
        self.echoes: list[Future[None]] = []
        self.writes = self.failed_writes = 0
        self.fatal_write: str | None = None  # how the path of the write ends in which the server is to die
        self.killed, self.is_over = threading.Event(), False
        github.intercept, github.after_write = self._before_write, self._after_write

    def send(self, delivery: dict[str, Any]) -> None:
        """Again and again while the server is down, as a person would redeliver it."""
        while not self.is_over:
            url, started = self.served.url, time.monotonic()
            try:
                if url:
                    status = self.served.client.post(url, **delivery).status_code
                    self.answers.append((time.monotonic() - started, status))
                    if status == 202:
                        self.acknowledged.add(delivery["headers"]["X-GitHub-Delivery"])
                    return
            except httpx.TimeoutException:
                self.answers.append((time.monotonic() - started, 0))
            except httpx.TransportError:
                pass
            time.sleep(0.05)

    def send_and_kill(self, deliveries: list[dict[str, Any]], fatal_write: str | None) -> None:
        """In a write that is carried out and never answered, or with none, in the midst of the deliveries."""
        sending = [self.senders.submit(self.send, delivery) for delivery in deliveries]
        sending[len(sending) // 2].result()
        self.killed.clear()
        self.fatal_write = fatal_write
        if not (fatal_write and self.killed.wait(30)):
            self.served.kill()
        self.fatal_write = None
        self.served.start()
        for sent in sending:
            sent.result()

    def handled(self) -> set[str]:
        with closing(sqlite3.connect(self.store / "store.sqlite")) as store:
            return {row[0] for row in store.execute("SELECT id FROM deliveries WHERE done_at NOTNULL")}

    def _is_failing(self, *, after: bool) -> bool:
        """Evenly spread, and by turns before and after the write is carried out."""
        is_due = self.failed_writes < self.writes * self.failing_share and self.failed_writes % 2 != after
        self.failed_writes += is_due
        return is_due

    def _before_write(self, request: Any) -> Reply | None:
        if not self.github.is_write(request):
            return None
        self.writes += 1
        return Reply({"message": "Server Error"}, 502) if self._is_failing(after=False) else None

    def _after_write(self, request: Any) -> Reply | None:
        if request.method == "POST":  # GitHub tells the bot of its own writes
            number, is_label = int(request.path.split("/")[-2]), request.path.endswith("/labels")
            comment = None if is_label else self.github.issues[number].comments[-1]
            echo = signed(event(self.github, number, "labeled" if is_label else "created", comment))
            self.echoes.append(self.senders.submit(self.send, echo))
        if self.fatal_write and request.path.endswith(self.fatal_write):
            self.fatal_write = None
            self.served.kill()
            self.killed.set()
        return (
            Reply({"message": "Server Error"}, self.chance.choice([0, 500])) if self._is_failing(after=True) else None
        )


def fill(github: WritableGitHub, count: int) -> set[int]:
    """Gives the issues that are off limits. All are too old for a sweep, so only a delivery gets them handled."""
    subjects, off_limits = list(product(THINGS, VERBS, ["at once", "by date"])), set()
    random.Random(0).shuffle(subjects)
    for place in range(count):
        thing, verb, how = subjects[place % len(subjects)]
        if place % 5 == 4:
            github.open(f"Crash when I {verb} {thing}", f"The app crashes when I {verb} my {thing} {how}.")
            continue
        body = f"Please add an option to {verb} all {thing} {how}. It would save our team hours of work on {thing}."
        number = github.open(f"Option to {verb} {thing} {how}", body).number
        if place % 10 == 3:
            github.add_label(number, label := "enhancement" if place % 20 == 3 else "bug")
            if label == "enhancement":
                github.remove_label(number, label)
            off_limits.add(number)
    github.now += 30 * 86_400
    return off_limits


def deliveries_for(github: WritableGitHub, count: int) -> list[dict[str, Any]]:
    """A fifth are repeats. They are shuffled only so far that new issues keep coming until the end."""
    chance, numbers = random.Random(0), list(github.issues)
    made: list[dict[str, Any]] = []
    for place in range(count):
        number = numbers[place * len(numbers) // count]
        action = ["opened", "edited", "edited", "reopened"][place % 5 % 4]
        made.append(chance.choice(made) if place % 5 == 4 else signed(event(github, number, action)))
    return [made[place] for place in sorted(range(count), key=lambda place: place + chance.uniform(0, count / 10))]


def run(folder: Path, count: int, kills: int, sentences: int, failing_share: float = 0.05) -> list[str]:
    """Prints its figures, and gives the violations."""
    with WritableGitHub() as github, Chat() as chat:
        off_limits = fill(github, count // 5)
        threads = [Thread(id=str(i.number), title=i.title, body=i.body) for i in github.issues.values()]
        analyzer = Analyzer()
        least = analyzer.thresholds["confident_request"]
        due = {int(a.id) for a in analyzer.analyze(threads) if a.scores["feature"] >= least} - off_limits
        deliveries = deliveries_for(github, count)
        environment = {name: value for name, value in os.environ.items() if not name.startswith(("THREADSIFT_", "GH_"))}
        environment |= github.environment(github.token) | {"no_proxy": "127.0.0.1"}
        environment |= {"THREADSIFT_STORE": str(folder / "store"), "THREADSIFT_ALERT_URLS": chat.address}
        with Served(folder, SETTINGS, "--apply", environment=environment) as served:
            storm = Storm(github, served, folder / "store", failing_share)
            try:
                for kill in range(kills):
                    part = deliveries[count * kill // kills : count * (kill + 1) // kills]
                    storm.send_and_kill(part, ["/comments", "/labels", None][kill % 3])
                served.settle(PATIENCE)
                huge, busy_answers = _beside_a_huge_issue(storm, deliveries[0], sentences)
                for echo in storm.echoes:
                    echo.result()
                served.settle(PATIENCE)
            finally:
                storm.is_over = True
            unhandled = storm.acknowledged - storm.handled()

    def added(number: int) -> int:
        return sum(actor == github.login for _, _, actor, _ in github.events[number])

    numbers, slowest = github.issues.keys() - {huge}, max(seconds for seconds, _ in storm.answers)
    alerted = Counter(int(alert.rpartition("/")[2]) for alert in chat.alerts)
    repeated_alerts = alerted.total() - len(alerted)
    print(f"{count:,} deliveries for {len(numbers)} issues, and {len(storm.echoes)} of the bot's own writes")
    print(f"{len(storm.acknowledged):,} different ones acknowledged, {len(unhandled)} not handled; {kills} kills")
    print(f"{storm.writes} writes, of which {storm.failed_writes} failed; {len(due)} requests to label")
    print(f"{sum(map(added, numbers))} labels, {sum(len(github.own_comments(n)) for n in numbers)} comments")
    print(f"{len(alerted.keys() - {huge})} alerts, {repeated_alerts} repeated")
    print(f"slowest answer: {slowest:.2f} s; of {len(busy_answers)} beside the huge issue: {max(busy_answers):.2f} s")
    checks = {
        "acknowledged and not handled": unhandled,
        "wrong labels": [n for n in numbers if added(n) != (n in due)],
        "wrong number of comments": [n for n in numbers if len(github.own_comments(n)) != (n in due)],
        "comments doubled on the huge issue": github.own_comments(huge)[1:],
        "missing or wrong alerts": (alerted.keys() - {huge}) ^ due,
        "more alerts repeated than kills": repeated_alerts > kills and repeated_alerts,
        "refused": {status for _, status in storm.answers} - {200, 202},
        f"slower than {SLOWEST_ANSWER} s": slowest > SLOWEST_ANSWER and slowest,
        "nothing to label, or no write failed": not (due and storm.failed_writes),
    }
    return [f"{what}: {found}" for what, found in checks.items() if found]


def _beside_a_huge_issue(storm: Storm, repeat: dict[str, Any], sentences: int) -> tuple[int, list[float]]:
    """Its number, and the seconds of the answers that were given while it was being handled."""
    wishes = [f"Please add a way to {verb} {thing}." for verb, thing in product(VERBS, THINGS)]
    prose = "\n\n".join(wishes[place % len(wishes)] for place in range(sentences))
    log = "2025-06-15 09:30:12 DEBUG sync.py:88 wrote block 0x7f3a\n" * sentences * 4
    number = storm.github.open("Many more commands", f"{prose}\n\n```\n{log}```").number
    storm.send(signed(event(storm.github, number), delivery="huge"))
    first = len(storm.answers)
    eventually(lambda: storm.send(repeat) or "huge" in storm.handled(), PATIENCE)
    return number, [seconds for seconds, _ in storm.answers[first:]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deliveries", type=int, default=1000)
    parser.add_argument("--sentences", type=int, default=20_000, help="of the huge issue, which also holds a log")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        violations = run(Path(folder), options.deliveries, 3, options.sentences)
    sys.exit("\n".join(violations) or 0)


if __name__ == "__main__":
    main()

"""Measures the HTML page for 10,000 threads: its size, and in Chromium the time from a keystroke to its results.

"Mixed" is that many different real threads, those with comments first. Most come from Jira and Bugzilla and have no
links, so "GitHub" repeats the threads of bitcoin-core/gui, each lap as a project of its own. Deflate looks back only
32 KB, so repeating gains nothing.
"""

import statistics
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import count, islice
from pathlib import Path

from benchmarks.analyzed import analyzed, parser_for
from benchmarks.browser import DRAWN, chromium
from recipes.datasets.labelled import read_records
from threadsift import Analysis, Analyzer, Thread, read
from threadsift.core.records import from_record
from threadsift.digest import make_digest
from threadsift.reports.formats import render

PROJECTS = ["bugzilla/qooxdoo", "appcelerator/TIMOB", "apache/JCR"]
LEFT_OUT = ["unknown", "bugzilla/fieldtrip"]  # no one project, and the duplicates benchmark's
QUERIES = ["export to file", "the window", "support for dark mode", "zebra"]
# A timer that is set while a frame is prepared fires once that frame has been painted.
TIME_EACH_KEY = """() => {
  window.delays = [];
  addEventListener("keydown", (event) =>
    requestAnimationFrame(() => setTimeout(() => delays.push(performance.now() - event.timeStamp))));
}"""


def corpus_threads(data: Path, name: str, is_wanted: Callable[[str], bool]) -> Iterator[Thread]:
    return (from_record(record) for record in read_records(data, f"corpus/{name}") if is_wanted(record["project"]))


def time_in_browser(file: Path) -> str:
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 1360, "height": 900})
        started = time.perf_counter()
        page.goto(file.resolve().as_uri(), wait_until="commit")
        page.wait_for_selector("#app")
        overview = time.perf_counter() - started
        page.wait_for_selector(DRAWN)
        opening = time.perf_counter() - started
        page.evaluate(TIME_EACH_KEY)
        for query in QUERIES:
            page.fill("#query", "")
            page.locator("#query").press_sequentially(query, delay=120)
        page.wait_for_timeout(500)
        delays = page.evaluate("delays")
    return (
        f"overview in {overview:.1f} s, threads in {opening:.1f} s; keystroke to results over {len(delays)} keys: "
        f"median {statistics.median(delays):.0f} ms, worst {max(delays):.0f} ms"
    )


def measure(name: str, threads: Sequence[Analysis], analyzer: Analyzer, folder: Path) -> None:
    digest, started = make_digest(threads), time.process_time()
    report = render(digest, "html")
    rendering = time.process_time() - started
    size = (file := folder / f"{name.lower()}.html").write_bytes(report.text.encode())
    comments = sum(len(thread.comments) for thread in threads)
    print(
        f"{name}: {len(threads):,} threads, {comments:,} comments, {size / 1e6:.1f} MB.", report.omissions or "Whole."
    )
    print(f"  rendered in {rendering:.1f} s of CPU; {time_in_browser(file)}", flush=True)


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--threads", type=int, default=10_000)
    parser.add_argument("--keep", type=Path, help="a folder to leave the pages in")
    options = parser.parse_args()
    analyzer = Analyzer()
    unread = {
        "tracker": read(options.data / "tracker" / "bitcoin-gui.jsonl.gz"),
        "issues-test": corpus_threads(options.data, "issues-test", lambda project: project not in LEFT_OUT),
        **{name.split("/")[1]: corpus_threads(options.data, "issues-train", name.__eq__) for name in PROJECTS},
    }
    sets = {name: analyzed(name, threads, analyzer, options.cache) for name, threads in unread.items()}
    mixed = sorted((thread for own in sets.values() for thread in own), key=lambda thread: not thread.comments)
    laps = (replace(thread, project=f"lap/{lap}") for lap in count() for thread in sets["tracker"])
    with tempfile.TemporaryDirectory() as folder:
        for name, threads in {"Mixed": mixed, "GitHub": laps}.items():
            measure(name, list(islice(threads, options.threads)), analyzer, options.keep or Path(folder))


if __name__ == "__main__":
    main()

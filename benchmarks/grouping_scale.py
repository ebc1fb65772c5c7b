"""Times grouping beside analyzing, on one project of 50,000 threads, and gives the peak memory of both together.

The corpus has no project of that size. Its threads are pooled into one, and reused with a new word in their titles
and bodies until there are enough. "Grouping" is all that `digest` does after the analysis, cards and ranking included.
"""

import resource
import time
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import count, islice
from pathlib import Path

from benchmarks.analyzed import parser_for
from recipes.datasets.corpus import read_records
from threadsift import Analysis, Analyzer, Thread
from threadsift.core.records import from_record
from threadsift.digest import make_digest


def one_project(data: Path) -> Iterator[Thread]:
    for lap in count():
        for place, record in enumerate(read_records(data, "issues-train")):
            thread = replace(from_record(record), id=f"{lap}-{place}", project="pooled", url=None)
            again = f" again{lap}" if lap else ""
            yield replace(thread, title=(thread.title or "") + again, body=(thread.body or "") + again)


class Stopwatch:
    """Counts the time spent waiting for analyses."""

    seconds = 0.0

    def timed(self, analyses: Iterable[Analysis]) -> Iterator[Analysis]:
        started = time.perf_counter()
        for analysis in analyses:
            self.seconds += time.perf_counter() - started
            yield analysis
            started = time.perf_counter()


def main() -> None:
    parser = parser_for(__doc__, cached=False)
    parser.add_argument("--threads", type=int, default=50_000)
    options = parser.parse_args()
    analyzer, analyzing = Analyzer(), Stopwatch()
    started = time.perf_counter()
    analyses = analyzing.timed(analyzer.analyze(islice(one_project(options.data), options.threads)))
    digest = make_digest(analyses)
    grouping = time.perf_counter() - started - analyzing.seconds
    requests = digest.requests + digest.buried + digest.team
    print(f"{len(digest.entries):,} threads, {sum(len(r.members) for r in requests):,} asks, {len(requests):,} groups")
    print(
        f"analyzing: {analyzing.seconds:.1f} s; grouping: {grouping:.1f} s; ratio: {grouping / analyzing.seconds:.2f}"
    )
    print(f"peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:,.0f} MB")


if __name__ == "__main__":
    main()

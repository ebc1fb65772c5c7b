"""Times every door, on a small tracker and a large one, beside BERTopic and roberta-base, and at 50,000 threads."""

import compileall
import json
import random
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import count, islice
from pathlib import Path

import threadsift
from benchmarks.analyzed import parser_for
from benchmarks.browser import chromium, show
from benchmarks.speed_bench import Bench, ToolCall
from recipes.datasets.labelled import read_records
from tests.standins import WritableGitHub
from threadsift import Post, Thread, read
from threadsift.core.records import from_record
from threadsift.model.cores import default_jobs
from threadsift.reports.formats import FORMATS

SMALL, LARGE = "tracker/bitcoin-gui.jsonl.gz", "trackers/neovim.jsonl.gz"
MOST_THREADS, SENTENCES_FOR_ROBERTA = 50_000, 500
QUERIES = ["Add a dark theme", "Crash when the window is resized", "Remember my settings between sessions"]
SEARCHES: list[ToolCall] = [("search", {"text": f"Please: {query}"}) for query in QUERIES]


def report(name: str, seconds: float, against: str = "", target: object = "") -> None:
    print(f"| {name} | {seconds:.{1 if seconds >= 10 else 2 if seconds >= 0.1 else 3}f} s | {against} | {target} |")


def times(ours: float, theirs: float, whose: str) -> str:
    return f"{theirs / ours:.1f} times as fast as {whose}"


def with_changes(threads: Sequence[Thread], turn: int) -> list[Thread]:
    """One in a hundred has a new word in its title, and a new comment."""
    changed, comment = list(threads), Post(body="We need this too, because our team works offline.", author="ann")
    for place in random.Random(turn).sample(range(len(threads)), max(1, len(threads) // 100)):
        thread = threads[place]
        changed[place] = replace(thread, title=f"{thread.title} again", comments=(*thread.comments, comment))
    return changed


def measure_file(bench: Bench, threads: list[Thread]) -> float:
    """Gives the time of the first digest."""
    source, some = bench.file(threads), threads[len(threads) // 2].id
    first = bench.command("digest", source).seconds
    report(f"**First `digest` of {len(threads):,} threads**", first)

    def again(name: str, seconds: float, target: object = "") -> None:
        report(name, seconds, times(seconds, first, "the first"), target)

    again("The first `search` after it", bench.command("search", "Export to a file", source).seconds, 20)
    again("`search`", bench.median(["search", query, source] for query in QUERIES), 20)
    again("`show`", bench.median([["show", source, some]] * 3), 20)
    changes = (["digest", bench.file(threads := with_changes(threads, turn))] for turn in range(3))
    again("`digest`, 1% changed", bench.median(changes), 10)
    for name in FORMATS:
        again(f"`digest -o .{name}`", bench.command("digest", source, "-o", bench.folder / f"digest.{name}").seconds)
    again("`review`'s first question", bench.command("review", source, "--decisions", bench.folder / "none").seconds)
    script = "import sys, threadsift; threadsift.sift(sys.argv[1])"
    again("`sift` in Python", bench.process(sys.executable, "-c", script, source).seconds)

    calls: list[ToolCall] = [("overview", {}), SEARCHES[0], ("overview", {}), SEARCHES[1], ("requests", {})]
    calls += [("thread", {"id": some}), ("likely_same", {}), ("mark", {"kind": "request", "a": some}), ("requests", {})]
    notes = {0: ", with start-up", 1: ", the first", len(calls) - 1: ", after the mark"}
    for place, seconds in enumerate(bench.tool_calls(source, calls)):
        report(f"MCP `{calls[place][0]}`{notes.get(place, '')}", seconds)
    with chromium() as browser:
        page, started = browser.new_page(), time.perf_counter()
        show(page, bench.folder / "digest.html")
        report("Opening the page", time.perf_counter() - started)
    return first


def small(data: Path, folder: Path) -> None:
    measure_file(Bench(folder), list(read(data / SMALL)))


def large(data: Path, folder: Path) -> None:
    first = measure_file(bench := Bench(folder), threads := list(read(data / LARGE)))
    theirs = bench.peer("bertopic", [f"{thread.title or ''}\n{thread.body or ''}" for thread in threads]).seconds
    report("BERTopic on the opening posts", theirs, f"the first `digest` is {times(first, theirs, 'that')}", 6)


def tracker(data: Path, folder: Path) -> None:
    """A stand-in for GitHub, on loopback, with the large tracker's texts."""
    with WritableGitHub() as github:
        for thread in read(data / LARGE):
            issue = github.open(thread.title, thread.body, author=thread.author or "ann", is_closed=thread.is_closed)
            for comment in thread.comments:
                github.comment(issue.number, comment.body or "", author=comment.author or "bob")
        bench = Bench(folder, github.environment(github.token) | {"GH_TOKEN": "", "no_proxy": "127.0.0.1"})
        first = bench.command("digest", github.source).seconds
        report("**First `digest` of a live tracker**", first, f"{len(github.requests)} requests")
        github.requests.clear()
        for number in random.Random(0).sample(list(github.issues), len(github.issues) // 100):
            github.comment(number, "We need this too, because our team works offline.")
        second = bench.command("digest", github.source).seconds
        report("1% changed", second, f"{times(second, first, 'the first')}; {len(github.requests)} requests", 10)
        for name in "The first `triage` of a new issue", "`triage` of another":
            number = github.open(f"Export {len(github.issues)} notes as PDF", "Please add this, since I print.").number
            report(name, bench.command("triage", github.source, "--issue", number).seconds)


def sentences(data: Path, folder: Path) -> None:
    bench, source = Bench(folder), data / "corpus" / "issues-test.jsonl.gz"
    report("`analyze` of one issue", bench.median([["analyze", "--no-cache", bench.file(islice(read(source), 1))]] * 3))
    english = (
        from_record(record) for record in read_records(data, "corpus/issues-test") if not record.get("non_latin")
    )
    seconds = bench.command("analyze", bench.file(english)).seconds
    with bench.output.open() as lines:
        texts = [sentence["text"] for line in lines for sentence in json.loads(line)["sentences"]]
    bench.peer("roberta", random.Random(0).sample(texts, SENTENCES_FOR_ROBERTA))
    ours, theirs = len(texts) / seconds, float(bench.output.read_text())
    against = f"{ours:,.0f} a second: {ours / theirs:.1f} times roberta-base's {theirs:.1f}"
    report(f"**`analyze` of {len(texts):,} sentences**", seconds, against, 80)


def one_project(data: Path) -> Iterator[Thread]:
    """No project is that large. The corpus is pooled into one, and reused with a new word until there is enough."""
    for lap in count():
        for place, record in enumerate(read_records(data, "corpus/issues-train")):
            thread = replace(from_record(record), id=f"{lap}-{place}", project="pooled", url=None)
            again = f" again{lap}" if lap else ""
            yield replace(thread, title=(thread.title or "") + again, body=(thread.body or "") + again)


def scale(data: Path, folder: Path) -> None:
    folder.mkdir()
    tenth, whole = Bench(folder / "tenth"), Bench(folder / "whole")
    few = tenth.command("digest", tenth.file(islice(one_project(data), 0, MOST_THREADS, 10)))
    many = whole.command("digest", source := whole.file(islice(one_project(data), MOST_THREADS)))
    growth = f"{many.seconds / few.seconds:.1f} times 5,000's {few.seconds:.1f} s; {many.megabytes:,.0f} MB"
    report(f"**First `digest` of {MOST_THREADS:,} threads**", many.seconds, growth, "11; 1 GB")
    command = whole.command("search", QUERIES[0], source).seconds
    report("`search` on them", command, times(command, many.seconds, "the first"), 20)
    served = statistics.median(whole.tool_calls(source, [("search", {"text": "Export to a file"}), *SEARCHES])[1:])
    report("MCP `search` on them", served, times(served, command, "the command"), 20)


PARTS: dict[str, Callable[[Path, Path], None]] = {
    part.__name__: part for part in (scale, small, large, tracker, sentences)
}


def main() -> None:
    parser = parser_for(__doc__, cached=False)
    parser.add_argument("parts", nargs="*", default=list(PARTS), help=f"of {', '.join(PARTS)}")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"there is no part {unknown.pop()}")
    compileall.compile_dir(Path(threadsift.__file__).parent, quiet=1)  # as pip does
    sys.stdout.reconfigure(line_buffering=True)
    print(f"| Cores: {default_jobs()} | Time | Ratio | Target |\n|---|---|---|---|")
    for name in options.parts:  # `scale` is the first, since a child's peak memory starts from its parent's
        with tempfile.TemporaryDirectory() as folder:
            PARTS[name](options.data, Path(folder) / name)


if __name__ == "__main__":
    main()

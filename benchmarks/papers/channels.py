"""Li et al. 2020, section 6.3: the bundled model, through the installed command, on chat and mail."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from benchmarks.command import analyze
from benchmarks.papers.downloads import data_with
from benchmarks.papers.folds import Job, run_jobs
from benchmarks.papers.options import parse, parser
from benchmarks.papers.reports import OTHER, REQUIREMENT
from threadsift import Analyzer, Kind, Thread, read
from threadsift.evaluation.scores import MISSED


def _as_one_post(thread: Thread) -> Thread:
    return replace(thread, body="\n\n".join(post.body or "" for post in [thread, *thread.comments]), comments=())


# The kind is judged on the opening post, but a chat is labelled for a request anywhere in it.
READINGS: dict[str, Callable[[Thread], Thread]] = {
    "opening_post": lambda thread: replace(thread, comments=()),
    "whole_text": _as_one_post,
}


def main(arguments: Sequence[str] | None = None) -> None:
    options = parse(parser(__doc__, READINGS), arguments)
    paths = sorted((data_with(options, "other-channels") / "other-channels").glob("*.jsonl.gz"))
    channels = {path.name.removesuffix(".jsonl.gz"): list(read(path)) for path in paths}
    rows = [
        {"row": f"{channel}:{number}", "fold": channel, "place": "", "label": _verdict(thread)}
        for channel, threads in channels.items()
        for number, thread in enumerate(threads)
    ]
    model = Analyzer().model_id
    jobs = [
        Job(reading, channel, model, partial(_judge, channel, list(map(shown, threads))))
        for reading, shown in READINGS.items()
        for channel, threads in channels.items()
    ]
    run_jobs("demar-channels", rows, jobs, options)


def _judge(channel: str, threads: Sequence[Thread]) -> dict[str, str]:
    return {f"{channel}:{number}": _verdict(answer) for number, answer in enumerate(analyze(threads))}


def _verdict(thread: Thread) -> str:
    return {Kind.FEATURE: REQUIREMENT, None: MISSED}.get(thread.kind, OTHER)


if __name__ == "__main__":
    main()

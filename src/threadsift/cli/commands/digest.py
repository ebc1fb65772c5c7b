"""`threadsift digest`."""

import sys
from argparse import Namespace
from pathlib import Path

from threadsift.cli.inputs import read_analyses
from threadsift.cli.streams import output, warn, with_progress
from threadsift.cli.targets import check_target, replace_file
from threadsift.digest import Digest, Filters, filtered, make_digest
from threadsift.digest.demand import person
from threadsift.model.analyzer import Analyzer
from threadsift.reports import wording
from threadsift.reports.formats import format_named, render
from threadsift.reports.terminal_digest import print_digest


def run(options: Namespace) -> None:
    with output() as console:
        if options.output:
            check_target(options.output, options.sources)
        analyzer = Analyzer(options.model)
        analyses = with_progress(read_analyses(options, analyzer, keep_analyzed=True))
        digest = make_digest(analyses, analyzer.analyze, options.maintainers)
        _warn_of_strangers(options.maintainers, digest)
        digest = filtered(digest, _filters(options))
        if format_name := format_named(options.output.suffix[1:]) if options.output else options.format:
            _write(digest, format_name, options.output)
        else:
            print_digest(digest, console, details=options.details)


def _filters(options: Namespace) -> Filters:
    return Filters(
        top=options.top,
        min_score=options.min_score,
        about=options.about,
        state=None if options.state == "all" else options.state,
        since=options.since and options.since.isoformat(timespec="minutes").removesuffix("T00:00+00:00"),
        limit=options.limit,
    )


def _write(digest: Digest, format_name: str, target: Path | None) -> None:
    report = render(digest, format_name)
    if target:
        replace_file(target, report.text.encode())
        warn(" ".join([f"wrote {target}: {wording.headline(digest)}.", *wording.limits(digest)]))
    else:
        sys.stdout.buffer.write(report.text.encode())  # UTF-8, whatever the locale
    if report.omissions:
        warn(report.omissions)


def _warn_of_strangers(maintainers: list[str], digest: Digest) -> None:
    posts = (post for entry in digest.entries for post in (entry.thread, *entry.thread.comments))
    authors = {person(post.author or "") for post in posts} if maintainers else set()
    if strangers := [name for name in maintainers if person(name) not in authors]:
        warn(f"--maintainers: nothing here was written by {', '.join(strangers)}. Spell names as the source does.")

"""`threadsift digest`."""

from argparse import Namespace

from threadsift.cli.inputs import read_analyses
from threadsift.cli.streams import output, warn, with_progress
from threadsift.digest import Digest, Filters, filtered, make_digest
from threadsift.digest.demand import person
from threadsift.model.analyzer import Analyzer
from threadsift.reports.terminal_digest import print_digest


def run(options: Namespace) -> None:
    with output() as console:
        analyzer = Analyzer(options.model)
        analyses = with_progress(read_analyses(options, analyzer, keep_analyzed=True))
        digest = make_digest(analyses, analyzer.analyze, options.maintainers)
        _warn_of_strangers(options.maintainers, digest)
        filters = Filters(top=options.top, min_score=options.min_score, about=options.about)
        print_digest(filtered(digest, filters), console, details=options.details)


def _warn_of_strangers(maintainers: list[str], digest: Digest) -> None:
    posts = (post for entry in digest.entries for post in (entry.thread, *entry.thread.comments))
    authors = {person(post.author or "") for post in posts} if maintainers else set()
    if strangers := [name for name in maintainers if person(name) not in authors]:
        warn(f"--maintainers: nothing here was written by {', '.join(strangers)}. Spell names as the source does.")

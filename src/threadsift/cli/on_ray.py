"""`threadsift analyze --ray`."""

import sys
from argparse import Namespace
from collections.abc import Sequence
from functools import partial
from importlib.util import find_spec
from typing import TYPE_CHECKING

from threadsift.cli.inputs import inputs_of
from threadsift.cli.progress import sync_progress
from threadsift.cli.streams import warn
from threadsift.core.errors import ThreadsiftError
from threadsift.core.extras import needing_extra
from threadsift.core.plurals import counted
from threadsift.sources import source_name
from threadsift.sources.results import PROBLEMS_FILE

if TYPE_CHECKING:
    from threadsift.cluster.job import Outcome

_MOST_SHOWN = 10


def analyze_on_ray(options: Namespace) -> None:
    if misuse := _misuse(options):
        warn(misuse)
        sys.exit(2)
    with needing_extra("ray"):
        for name in ("ray", "pandas"):  # not imported yet: Ray reads its settings as it loads
            if not find_spec(name):
                raise ModuleNotFoundError(name=name)
        from threadsift.cluster.actors import run_on_ray
        from threadsift.cluster.job import analyze_into

    inputs = inputs_of(options)
    with sync_progress() as watcher:
        outcome = analyze_into(
            options.output,
            options.sources,
            partial(run_on_ray, address=options.ray, actors=options.jobs),
            model=options.model,
            hints=inputs.hints(),
            selection=inputs.selection,
            keeps_vectors=inputs.cache,
            watcher=watcher,
        )
    _report(outcome, options.sources)


def _misuse(options: Namespace) -> str | None:
    if not options.ray:
        return "-o DIR goes with --ray. To write a file without it, use: > FILE"
    if not options.output:
        return "--ray writes a folder. Name it with -o DIR."
    if whole := next((flag for flag in ("similar", "limit") if getattr(options, flag)), None):
        return f"--{whole} compares all the threads, and --ray sees a shard at a time. Leave out one of the two."
    return None


def _report(outcome: "Outcome", sources: Sequence[str]) -> None:
    tally = outcome.tally
    _warn_of(tally.warnings, "warnings")
    _warn_of(outcome.problems, "bad records")
    _warn_of(outcome.failures, "failures")
    shards = counted(outcome.shards, "shard")
    if outcome.unfinished:
        raise ThreadsiftError(
            f"{outcome.folder} is unfinished: it lacks {outcome.unfinished:,} of {shards}. "
            "Mend the cause, and run the same command again."
        )
    if not tally.threads:
        found = f"found no threads in {', '.join(map(source_name, sources))}; skipped {tally.skips() or 'nothing'}."
        raise ThreadsiftError(" ".join([found, *tally.remarks()]))
    warn(tally.summary())
    earlier = f", {outcome.finished_before:,} of them from an earlier run" if outcome.finished_before else ""
    warn(f"wrote {outcome.folder}: {shards}{earlier}.")
    if outcome.problems:
        raise ThreadsiftError(
            f"left out {counted(len(outcome.problems), 'bad record', 'bad records')}: see "
            f"{outcome.folder}/{PROBLEMS_FILE}. Mend the input, and run the same command to redo what changed."
        )
    if outcome.internal_errors:
        failed = counted(outcome.internal_errors, "thread")
        raise ThreadsiftError(f"could not analyze {failed}: see the warnings above. All the others are written.")


def _warn_of(messages: Sequence[str], what: str) -> None:
    distinct = list(dict.fromkeys(messages))
    for message in distinct[:_MOST_SHOWN]:
        warn(message)
    if len(distinct) > _MOST_SHOWN:
        warn(f"and {len(distinct) - _MOST_SHOWN:,} more {what}.")

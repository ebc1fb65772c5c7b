"""`threadsift triage`."""

import sys
from argparse import Namespace

from threadsift.bot import summaries
from threadsift.bot.once import Order, Step, run_once
from threadsift.cli.streams import output, warn


def run(options: Namespace) -> None:
    order = Order(
        repository=options.repository,
        applies=options.apply,
        settings=options.settings,
        decisions=options.decisions,
        model=options.model,
        jobs=options.jobs,
        numbers=options.issue or (),
        since=0 if options.all else options.since and max(0, int(options.since.timestamp())),
        digest=options.digest,
    )

    def show(step: Step) -> None:
        if summaries.is_shown(step, by_name=bool(order.numbers)):
            print(*summaries.terminal_lines(step, applies=order.applies), "", sep="\n", flush=True)

    with output():
        result = run_once(order, warn, show)
        for line in summaries.totals(result, "add --apply"):
            print(line)
    for error in result.errors:
        warn(error)
    if result.errors:
        sys.exit(1)

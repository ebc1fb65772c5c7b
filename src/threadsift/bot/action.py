"""The GitHub Action's script. action.yml hands it its inputs as environment variables."""

import json
import os
import secrets
import sys
from pathlib import Path

from threadsift.bot import summaries
from threadsift.bot.once import Order, Result, Step, run_once
from threadsift.bot.settings import repository_name
from threadsift.core.errors import ThreadsiftError
from threadsift.reports.untrusted import inert
from threadsift.sources.parsing.fields import count_at, text_at

_HOW_TO_APPLY = 'give the Action "apply: true"'


def main() -> int:
    # Whatever is printed may otherwise be taken for a command to the runner, and it includes people's titles.
    resume = secrets.token_hex(16)
    print(f"::stop-commands::{resume}", flush=True)
    try:
        result = _run()
    finally:
        print(f"::{resume}::")
    for error in result.errors:
        print(f"::error title=threadsift::{inert(error).replace('%', '%25')}")
    if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
        with Path(summary).open("a", encoding="utf-8") as file:
            file.write(summaries.job_summary(result, _HOW_TO_APPLY))
    return 1 if result.errors else 0


def _run() -> Result:
    try:
        order = _order()
    except ThreadsiftError as error:
        return Result(Order(repository=""), errors=[str(error)])

    def show(step: Step) -> None:
        if summaries.is_shown(step, by_name=bool(order.numbers)):
            print(*summaries.terminal_lines(step, applies=order.applies), sep="\n", flush=True)

    result = run_once(order, lambda message: print(inert(message), flush=True), show)
    for line in summaries.totals(result, _HOW_TO_APPLY):
        print(line)
    return result


def _order() -> Order:
    try:
        event = json.loads(Path(os.environ["GITHUB_EVENT_PATH"]).read_bytes())
    except (KeyError, OSError, ValueError):
        raise ThreadsiftError("GITHUB_EVENT_PATH names no event. Outside a workflow, run: threadsift triage") from None
    if not (repository := repository_name(os.environ.get("GITHUB_REPOSITORY", ""))):
        raise ThreadsiftError("GITHUB_REPOSITORY is not owner/repo. Outside a workflow, run: threadsift triage")
    settings = os.environ.get("INPUT_SETTINGS", "").strip()
    if settings and not Path(settings).is_file():
        raise ThreadsiftError(f"{settings}: no such file. Check the path, and put actions/checkout before this step.")
    number = count_at(event, "issue", "number")
    is_gone = text_at(event, "action") in ("deleted", "transferred") and "comment" not in event
    return Order(
        repository=repository,
        applies=_flag("apply"),
        settings=Path(settings) if settings else None,
        numbers=[number] if number and not is_gone else [],
        digest=_flag("digest"),
    )


def _flag(name: str) -> bool:
    value = os.environ.get(f"INPUT_{name.upper()}", "").strip().lower()
    if value not in ("true", "false", ""):
        raise ThreadsiftError(f"The Action's input {name} must be true or false.")
    return value == "true"


if __name__ == "__main__":
    sys.exit(main())

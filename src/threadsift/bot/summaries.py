"""Says what the bot did or would do, in a terminal and in a job's summary."""

from collections import Counter
from collections.abc import Iterator

from threadsift.bot import policy
from threadsift.bot.once import Result, Step
from threadsift.bot.triage import Plan
from threadsift.core.plurals import counted
from threadsift.reports.markdown_text import link, text
from threadsift.reports.untrusted import inert, shortened

_LONGEST = 300
_MOST_ROWS = 200  # a job's summary holds 1 MiB


def deeds(plan: Plan, *, applies: bool, alerts: bool = False) -> str:
    label = plan.label and plan.analysis and f'"{plan.label}" ({max(plan.analysis.scores.values()):.2f})'
    wordings = [
        (label, f"added {label}", f"add {label}"),
        (plan.comment and not plan.comment_id, "commented", "comment"),
        (plan.comment_id, "edited its comment", "edit its comment"),
        (alerts, "raised an alert", "raise an alert"),
    ]
    said = ", ".join(done if applies else planned for happens, done, planned in wordings if happens)
    if not said:
        return f"left alone: {plan.reason}"
    return said if applies else f"would {said}"


def is_shown(step: Step, *, by_name: bool) -> bool:
    """An issue that is left alone is only counted, unless it was asked about."""
    return by_name or step.plan.writes or step.alerts


def terminal_lines(step: Step, *, applies: bool) -> Iterator[str]:
    plan = step.plan
    yield f"#{plan.issue.number} {shortened(inert(plan.issue.thread.title or ''), _LONGEST)}"
    yield f"  {inert(deeds(plan, applies=applies, alerts=step.alerts))}"
    if plan.analysis:
        yield f"  because: {shortened(inert(policy.evidence(plan.analysis)), _LONGEST)}"
    if plan.comment and not applies:
        yield from (f"  | {inert(line)}" for line in plan.comment.split("\n")[1:-2] if line)


def totals(result: Result, how_to_apply: str) -> Iterator[str]:
    if not result.scope:
        return
    plans, applies = [step.plan for step in result.steps], result.order.applies
    labelled = sum(bool(plan.label) for plan in plans)
    yield f"{'Labelled' if applies else 'Would label'} {labelled:,} of {counted(len(plans), 'issue')} {result.scope}."
    if causes := Counter(plan.reason.cause for plan in plans if plan.reason and not plan.writes):
        yield f"Left alone: {', '.join(f'{cause} ({count:,})' for cause, count in causes.most_common())}."
    if (judged := result.agreement[0]) > 0:
        agreed = f"{result.agreement[1]:,} of {judged:,} ({result.agreement[1] / judged:.0%})"
        yield f"Where it would have labelled an issue that has a kind's label already, it agrees in {agreed}."
    yield from result.notes
    if not applies:
        yield f"Nothing was written. To write, {how_to_apply}."


def job_summary(result: Result, how_to_apply: str) -> str:
    steps = [step for step in result.steps if is_shown(step, by_name=bool(result.order.numbers))]
    rows = [_row(step, result.order.applies) for step in steps[:_MOST_ROWS]]
    blocks = [
        "## threadsift",
        *(f"**Error:** {text(error)}" for error in result.errors),
        " ".join(map(text, totals(result, how_to_apply))),
        "\n".join(["| Issue | Action | Because |", "|---|---|---|", *rows]) if rows else "",
        f"The log lists the other {len(steps) - len(rows):,}." if len(rows) < len(steps) else "",
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _row(step: Step, applies: bool) -> str:
    plan, thread = step.plan, step.plan.issue.thread
    cells = [
        f"{link(text(f'#{thread.id}'), thread.url)} {text(thread.title or '', _LONGEST)}",
        text(deeds(plan, applies=applies, alerts=step.alerts)),
        text(policy.evidence(plan.analysis), _LONGEST) if plan.analysis else "",
    ]
    # A bar ends a cell even inside code, where `text` leaves it as it is.
    return "| " + " | ".join(cell.replace("\\|", "|").replace("|", "\\|") for cell in cells) + " |"

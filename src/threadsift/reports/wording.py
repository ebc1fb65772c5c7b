"""The digest's own words, the same in every format. Results hold users' text too, so a renderer must escape them."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from datetime import timedelta

from threadsift.core.dates import moment
from threadsift.core.labels import Kind
from threadsift.core.plurals import counted
from threadsift.digest import Demand, Digest, Entry, Member, Origin, Quote, Request, address_of
from threadsift.digest.cards.outcome import outcome_of, stated_outcome, status_of

SECTION_NAMES = {
    "asks": "Ask",
    "opening": "About",
    "reasons": "Why",
    "today": "Today",
    "examples": "Example",
    "workarounds": "Workaround",
    "offers": "Offer",
    "status": "Status",
    "problem": "Problem",
    "reproduction": "Reproduce",
    "findings": "Finding",
    "solutions": "Proposal",
}
ON_DEMAND = {"today": "note on today", "examples": "example", "workarounds": "workaround", "offers": "offer to help"}
_GROUNDS = {
    "duplicate_of": " of {}",
    "milestone": ": milestone {}",
    "pull_request": ": pull request {}",
    "label": ': labelled "{}"',
}
_MOST_PROJECTS_NAMED = _MOST_MARKS_NAMED = 3
_NOUNS_OF_THE_LISTS = "request", "buried request", "team task"


def reference(entry: Entry, *, with_project: bool = False) -> str:
    """How people cite a thread: "#12", "owner/repo#12" or "PROJ-12"."""
    return short_name(entry.thread.id, entry.thread.project if with_project else None)


def short_name(name: str, project: str | None) -> str:
    if "://" in name:
        name = name.rstrip("/").replace("=", "/").rpartition("/")[2] or name
    if name.isdigit():
        return f"{project or ''}#{name}"
    return f"{project} {name}" if project and not name.startswith(project.rpartition("/")[2]) else name


def cited(member: Member, *, with_project: bool = False) -> str:
    """An ask inside a thread has an address of its own, which `mark` takes."""
    if member.is_the_thread:
        return reference(member.entry, with_project=with_project)
    return address_of(member, with_project=with_project)


def period_name(period: timedelta) -> str:
    hours = round(period.total_seconds() / 3600)
    return counted(hours, "hour") if hours % 24 else counted(hours // 24, "day")


def day(written: str | None) -> str | None:
    """A date that is not in ISO 8601 stays as the source wrote it."""
    parsed = moment(written)
    return parsed.date().isoformat() if parsed else written


def byline(quote: Quote) -> str:
    return ", ".join(filter(None, [quote.author, day(quote.created_at)]))


def source_note(quote: Quote, home: Entry) -> str:
    """Where a quote is from. Empty for the opening post of `home`."""
    origin = [
        None if quote.entry is home else reference(quote.entry),
        (byline(quote) or f"comment {quote.part}") if quote.part else None,
        counted(quote.votes, "vote") if quote.votes else None,
    ]
    return ", ".join(filter(None, origin))


def brief_names(entry: Entry) -> dict[str, str]:
    return SECTION_NAMES | ({"asks": "Expected"} if entry.kind == Kind.BUG else {})


def closed_note(state_reason: str | None) -> str:
    """GitHub's default reason, "completed", does not mean that anything was built, so it is not repeated."""
    if (state_reason or "").lower() in ("", "completed", "reopened"):
        return "closed"
    return f"closed: {state_reason}".replace("_", " ")


def notes(request: Request) -> list[str]:
    own = standing(request.lead.entry) if request.lead.is_the_thread else ["closed"] * bool(request.is_closed)
    return own + (["unsure"] if request.is_unsure else [])


def standing(entry: Entry) -> list[str]:
    """That it is closed, and its outcome."""
    outcome = thread_outcome(entry)
    closed = "closed" if outcome else closed_note(entry.thread.state_reason)
    return list(filter(None, [closed if entry.thread.is_closed else None, outcome]))


def asking_note(demand: Demand) -> str:
    votes = f" + {counted(demand.reactions, 'vote')} = {demand.weight:,}" if demand.reactions else ""
    return f"{demand.people:,} asking{votes}"


def demand_note(demand: Demand) -> str:
    counts = [
        asking_note(demand),
        counted(demand.threads, "thread") if demand.threads > 1 else None,
        counted(demand.participants, "participant") if demand.participants else None,
        f"last {demand.latest.date()}" if demand.latest else None,
    ]
    return ", ".join(filter(None, counts))


def rank_note(demand: Demand) -> str:
    """The sum that decides the order."""
    votes = f"+ {counted(demand.reactions, 'vote')}" if demand.reactions else "asking"
    return f"demand {demand.weight:,} = {counted(demand.people, 'person', 'people')} {votes}"


def outcome_note(request: Request) -> str | None:
    return thread_outcome(request.lead.entry) if request.lead.is_the_thread else None


def thread_outcome(entry: Entry) -> str | None:
    """With what the tracker states of it. One that no field and no sentence backs is hedged."""
    if not (stated := stated_outcome(entry)):
        outcome = outcome_of(entry)
        return f"probably {outcome}" if outcome and not status_of(entry) else outcome
    value = f"#{stated.value}" if stated.value.isdigit() and stated.field != "milestone" else stated.value
    if stated.field in ("state", "state_reason") and (value := value.replace("_", " ")) == stated.outcome:
        return stated.outcome
    return f"{stated.outcome}{_GROUNDS.get(stated.field, ': {}').format(value)}"


def place_note(request: Request) -> str:
    return " > ".join(filter(None, [request.theme, request.topic]))


def origin_note(member: Member) -> str | None:
    """Where a buried request was found."""
    thread, quote = member.entry.thread, member.ask
    if member.origin is Origin.MISLABELLED:
        return f'labelled "{member.label}"'
    if member.origin is Origin.COMMENT and quote:
        by = f" by {quote.author}" if quote.author else ""
        on = f' on "{member.entry.title}"' if member.entry.title else ""
        return f"in comment {quote.part}{by}{on}{' (closed)' if thread.is_closed else ''}"
    if member.origin is Origin.FEEDBACK:
        if member.entry.title:
            return f'in the opening post of "{member.entry.title}"'
        return f"in feedback from {thread.author}" if thread.author else "in untitled feedback"
    return None


def match_note(member: Member) -> str:
    """Why a further member is in its request."""
    facts = [
        f"{member.similarity:.2f}",
        "called a duplicate" if member.called_duplicate else None,
        "closed" if member.is_closed else None,
        origin_note(member),
    ]
    return ", ".join(filter(None, facts))


def sections(digest: Digest) -> Iterator[tuple[str, Sequence[Request]]]:
    """The lists that are not empty, under their headings, in the order to read them."""
    has_state = any(request.is_closed is not None for request in digest.requests)
    for heading, requests in [
        ("Open" if has_state else "Requests", [request for request in digest.requests if not request.is_closed]),
        ("Buried requests", digest.buried),
        ("The team's own tasks", digest.team),
        ("Closed", [request for request in digest.requests if request.is_closed]),
    ]:
        if requests:
            yield heading, requests


def lists(digest: Digest) -> dict[str, Sequence[Request]]:
    """Under the names that programs know them by."""
    return {"requests": digest.requests, "buried": digest.buried, "team": digest.team}


def source_name(entry: Entry) -> str | None:
    """Its project, or failing that the file that it came from."""
    return entry.thread.project or entry.thread.source


def subject(digest: Digest) -> str | None:
    """The projects, and the files that name none."""
    names = list({name.casefold(): name for name in map(source_name, digest.entries) if name}.values())
    noun = "project" if all(entry.project for entry in digest.entries) else "source"
    return counted(len(names), noun) if len(names) > _MOST_PROJECTS_NAMED else _joined(names, "and") or None


def sources(digest: Digest) -> Counter[str]:
    """How many threads each has."""
    return Counter(filter(None, map(source_name, digest.entries)))


def headline(digest: Digest) -> str:
    counts = [
        (f"{len(shown):,} of " if hidden else "") + counted(len(shown) + hidden, noun)
        for noun, shown, hidden in zip(_NOUNS_OF_THE_LISTS, lists(digest).values(), digest.hidden, strict=True)
        if shown or hidden
    ]
    found = f"{_joined(counts, 'and') or 'No requests'} in {counted(len(digest.entries), 'thread')}"
    return f"{found} (partial)" if digest.is_partial else found


def caveats(digest: Digest) -> Iterator[str]:
    """What the lists leave out, and what the ranking could not use."""
    if len(named := sources(digest)) > 1:
        largest = [f"{name} ({count:,})" for name, count in named.most_common(_MOST_PROJECTS_NAMED)]
        more = [f"{len(named) - len(largest):,} more"] if len(named) > len(largest) else []
        yield f"From {_joined(largest + more, 'and')}."
    elif named:
        yield f"From {subject(digest)}."
    kinds = digest.kinds
    rest = [
        counted(kinds[Kind.BUG], "bug"),
        counted(kinds[Kind.QUESTION], "question"),
        f"{kinds[Kind.OTHER]:,} other",
        f"{len(digest.doubted):,} doubtful",
        f"{len(digest.askless):,} with no ask",
        f"{len(digest.entries) - kinds.total():,} not judged",
    ]
    if rest := [count for count in rest if not count.startswith("0 ")]:
        yield f"Other threads: {', '.join(rest)}."
    yield from limits(digest)


def gaps(digest: Digest) -> list[str]:
    return [f"This digest is partial. {gap}" for gap in digest.gaps]


def limits(digest: Digest) -> Iterator[str]:
    """The caveats that no count of kinds shows."""
    yield from gaps(digest)
    if digest.votes_as_of:
        yield f"Votes are as of {digest.votes_as_of:%Y-%m-%d %H:%M} UTC."
    given = digest.filters
    if narrowing := _named({"--state": given.state, "--since": given.since, "--limit": given.limit}):
        yield f"Only the threads that pass {narrowing} are counted."
    if digest.filtered_out:
        yield f"Hidden by {_named(request_filters(digest))}: {counted(digest.filtered_out, 'request')}."
    yield from _decisions(digest)
    if digest.repeats:
        yield f"Counted once: {counted(digest.repeats, 'repeat')} of the same thread."
    for count in dict.fromkeys(digest.lacking.values()):
        facts = _joined([fact for fact, lacking in digest.lacking.items() if lacking == count], "or")
        scope = "" if count == len(digest.entries) else f" for {counted(count, 'thread')}"
        yield f"The source gives no {facts}{scope}."


def request_filters(digest: Digest) -> dict[str, object]:
    given = digest.filters
    return {
        "--about": given.about and f'"{given.about}"',
        "--theme": given.theme and f'"{given.theme}"',
        "--label": " or ".join(f'"{label}"' for label in given.labels),
        "--min-score": given.min_score,
        "--top": given.top,
    }


def _decisions(digest: Digest) -> Iterator[str]:
    marks, unmatched = digest.marks, digest.unmatched
    if marks.marks:
        yield f"Read {counted(len(marks.marks), 'decision')} from {marks.file}."
    if unmatched:
        named = "; ".join(f"line {mark.line}, {mark}" for mark in unmatched[:_MOST_MARKS_NAMED])
        rest = "; the JSON digest lists all" if len(unmatched) > _MOST_MARKS_NAMED else ""
        yield f"{counted(len(unmatched), 'decision')} matched nothing in these threads ({named}{rest})."
    if marks.unreadable:
        count, first = counted(len(marks.unreadable), "line"), marks.unreadable[0]
        yield f"Not understood in {marks.file}, and so not obeyed: {count}, from line {first}."


def unlisted(digest: Digest) -> Iterator[tuple[str, Sequence[Entry]]]:
    """The threads that may be requests and are in no list, under the reason."""
    if digest.doubted:
        yield "Doubtful, and labelled as bugs or questions", digest.doubted
    if digest.askless:
        yield "Feedback with no ask", digest.askless
    for reason, entries in digest.abstained.items():
        yield f"Not judged, {reason}", entries


def _named(options: Mapping[str, object]) -> str:
    return _joined([f"{option} {value}" for option, value in options.items() if value], "and")


def _joined(items: Sequence[str], conjunction: str) -> str:
    return f"{', '.join(items[:-1])} {conjunction} {items[-1]}" if len(items) > 1 else "".join(items)

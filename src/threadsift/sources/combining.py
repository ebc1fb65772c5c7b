"""Makes one stream of the threads of several files: no thread twice, and no two under one name."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from itertools import chain, islice

from threadsift.core.corrections import has_corrections, has_labels
from threadsift.core.errors import SourceError
from threadsift.core.plurals import counted
from threadsift.core.progress import tracked
from threadsift.core.threads import Analysis, Thread
from threadsift.sources.formats.mail.conversations import Mail
from threadsift.sources.parsing.fields import stable_id
from threadsift.sources.parsing.loose import LooseComments
from threadsift.sources.parsing.spool import Spool, spool
from threadsift.sources.reading import Origin, Run, Skip

Found = tuple[Origin, Thread]
_BEGINNING = 50  # characters


@dataclass(slots=True)
class _Entry:
    """One thread, and where each export's copy of it is held."""

    origin: Origin
    url: str | None
    likeness: int
    copies: list[tuple[Origin, int]]
    file: str | None  # what tells it apart, if an earlier file has another thread with its project and id


def combined(found: Iterator[Found], run: Run) -> Iterator[Thread]:
    """One file streams. Several are read to the end first, since the last may hold a newer copy of any thread."""
    found = ((origin, _completed(thread, origin)) for origin, thread in _with_collected(found, run))
    first = list(islice(found, 1))
    yield from (thread for _, thread in chain(first, found)) if run.streams else _merged(chain(first, found), run)
    if loose := run.collectors.get(LooseComments):
        yield from loose.the_rest(run.tally)


def _completed(thread: Thread, origin: Origin) -> Thread:
    return with_id(replace(thread, source=origin.file_name) if origin.file_name and not thread.source else thread)


def with_id(thread: Thread) -> Thread:
    """A tracker's record may have been trimmed of its id."""
    if thread.id:
        return thread
    return replace(thread, id=stable_id(thread.title, thread.body, thread.author, thread.created_at, thread.project))


def _with_collected(found: Iterator[Found], run: Run) -> Iterator[Found]:
    try:
        yield from found
    except SourceError:
        # Only mail: the unread part of other exports may say that a thread is private or deleted.
        if Mail in run.collectors:
            yield from _collected(Mail, run)
        raise
    for kind in run.collectors:
        yield from _collected(kind, run)


def _collected(kind: type, run: Run) -> Iterator[Found]:
    origin = replace(run.collected_from[kind] or Origin("", None, "", run))  # a copy, so that it is unlike any file
    return ((origin, thread) for thread in run.collectors[kind].threads(run.tally))


def _merged(found: Iterator[Found], run: Run) -> Iterator[Thread]:
    entries: list[_Entry] = []
    by_name: dict[tuple[str | None, str], list[_Entry]] = {}
    failure = None
    with spool() as held:
        try:
            for origin, thread in tracked(found, "Gathering threads"):
                namesakes = by_name.setdefault((thread.project, thread.id), [])
                likeness = _likeness(thread)
                others = [entry for entry in namesakes if entry.origin is not origin]
                if same := next((entry for entry in others if _is_same(entry, thread.url, likeness)), None):
                    same.copies.append((origin, held.add(thread)))
                    run.tally.skip(Skip.REPEAT)
                    continue
                copies = [(origin, held.add(thread))]
                entries.append(_Entry(origin, thread.url, likeness, copies, _telling_name(origin, others)))
                if len(others) == len(namesakes):
                    namesakes.append(entries[-1])
        except Exception as error:
            failure = error  # what was read before it still comes out
        loose = run.collectors.get(LooseComments)
        choices: Counter[tuple[str, str]] = Counter()
        for done, entry in enumerate(entries, start=1):
            run.tally.share_read = done / len(entries)
            thread, edited = _newest(entry, held, run.hints.labels_first, choices)
            if thread.title and (thread.id, thread.title) in run.tally.private_threads:
                run.tally.skip(Skip.REPEAT)
                continue
            thread = loose.joined_to(thread, run.tally) if loose else thread
            if entry.file and thread.project:
                thread = replace(thread, project=f"{thread.project} ({entry.file})")
            elif entry.file:  # a project of its own would part its demand from the others'
                thread = replace(thread, id=f"{entry.file}:{thread.id}")
            if edited:
                run.tally.outdated[thread.project, thread.id] = edited
            yield thread
    for (used, other), count in choices.items():
        run.tally.warnings.append(f"took {counted(count, 'thread')} from {used}, as newer than the copies in {other}.")
    if failure:
        raise failure


def _telling_name(origin: Origin, namesakes: list[_Entry]) -> str | None:
    if not namesakes:
        return None
    if all(entry.origin.short_name != origin.short_name for entry in namesakes):
        return origin.short_name
    is_told_by_its_sheet = all(entry.origin.sheet != origin.sheet for entry in namesakes)
    return origin.sheet if origin.sheet and is_told_by_its_sheet else origin.name


def _likeness(thread: Thread) -> int:
    """Without a project, one title is too little to go by. An edit seldom changes how the text begins."""
    if not thread.title:
        return hash(thread.body)
    return hash((thread.title, None if thread.project else (thread.body or "")[:_BEGINNING]))


def _is_same(entry: _Entry, url: str | None, likeness: int) -> bool:
    return entry.url == url if entry.url and url else entry.likeness == likeness


def _newest(
    entry: _Entry, held: Spool, labels_first: bool, choices: Counter[tuple[str, str]]
) -> tuple[Thread, Analysis | None]:
    """The newest copy, with what it lacks taken from the others; and an older one that a person corrected."""
    named = sorted(((origin.name, held.get(place)) for origin, place in reversed(entry.copies)), key=_age, reverse=True)
    if labels_first:
        named.sort(key=lambda pair: (has_corrections(pair[1]), has_labels(pair[1])), reverse=True)
    copies: list[Thread] = [copy for _, copy in named]
    thread = copies[0]
    edited = None
    if not labels_first:
        choices.update((named[0][0], name) for name, copy in named[1:] if _facts(copy) != _facts(thread))
        edited = next((copy for copy in copies[1:] if isinstance(copy, Analysis) and has_corrections(copy)), None)
    for older in copies[1:]:
        # Sentences count in the text that they came with, and a reopened thread has no closing date.
        if older.markup == thread.markup and not thread.sentences:
            names = {field.name for field in fields(Thread)} - {"closed_at", "state_reason", "sentences", "labels"}
            lacking = {name: getattr(older, name) for name in names if getattr(thread, name) in (None, ())}
            thread = replace(thread, **lacking)
    return thread, edited


def _age(named: tuple[str, Thread]) -> tuple[object, ...]:
    """With no date to go by: comments and votes add up, and threads get closed. Among equals, the later file wins."""
    copy = named[1]
    grown = len(copy.comments), copy.reactions or 0, bool(copy.is_closed)
    return copy.updated_at or "", *grown, has_corrections(copy), isinstance(copy, Analysis)


def _facts(thread: Thread) -> tuple[object, ...]:
    return thread.title, thread.body, thread.state, thread.reactions, len(thread.comments)

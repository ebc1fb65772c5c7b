"""Makes one stream of the threads of several files: no thread twice, and no two under one name."""

from collections.abc import Iterator
from dataclasses import dataclass, fields, replace

from threadsift.core.corrections import has_corrections, has_labels
from threadsift.core.errors import SourceError
from threadsift.core.threads import Analysis, Thread
from threadsift.sources.formats.mail.conversations import Mail
from threadsift.sources.parsing.fields import stable_id
from threadsift.sources.parsing.spool import Spool, spool
from threadsift.sources.reading import Origin, Run, Skip
from threadsift.sources.trackers.github.events import LooseComments

Found = tuple[Origin, Thread]


@dataclass(slots=True)
class _Entry:
    """One thread, and where each export's copy of it is held."""

    origin: Origin
    url: str | None
    likeness: int
    places: list[int]
    file: str | None  # what tells it apart, if an earlier file has another thread with its project and id


def combined(found: Iterator[Found], run: Run) -> Iterator[Thread]:
    """One file streams. Several are read to the end first, since the last may hold a newer copy of any thread."""
    found = ((origin, with_id(thread)) for origin, thread in _with_collected(found, run))
    if run.is_one_file:
        yield from (thread for _, thread in found)
    else:
        yield from _merged(found, run)
    if loose := run.collectors.get(LooseComments):
        loose.count_the_rest(run.tally)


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
    origin = Origin(kind.__name__.lower(), None, kind.__name__.lower(), run)
    return ((origin, thread) for thread in run.collectors[kind].threads(run.tally))


def _merged(found: Iterator[Found], run: Run) -> Iterator[Thread]:
    entries: list[_Entry] = []
    by_name: dict[tuple[str | None, str], list[_Entry]] = {}
    failure = None
    with spool() as held:
        try:
            for origin, thread in found:
                namesakes = by_name.setdefault((thread.project, thread.id), [])
                # Without a project, one title is too little to go by.
                likeness = hash((thread.title, None if thread.project and thread.title else thread.body))
                others = [entry for entry in namesakes if entry.origin is not origin]
                if same := next((entry for entry in others if _is_same(entry, thread.url, likeness)), None):
                    same.places.append(held.add(thread))
                    run.tally.skip(Skip.REPEAT)
                    continue
                entries.append(_Entry(origin, thread.url, likeness, [held.add(thread)], _telling_name(origin, others)))
                if len(others) == len(namesakes):
                    namesakes.append(entries[-1])
        except Exception as error:
            failure = error  # what was read before it still comes out
        loose = run.collectors.get(LooseComments)
        for entry in entries:
            thread, *older = _newest_first(entry, held, run.hints.labels_first)
            thread = _completed(thread, older)
            thread = loose.joined_to(thread, run.tally) if loose else thread
            if entry.file:
                project = f"{thread.project} ({entry.file})" if thread.project else entry.file
                thread = replace(thread, project=project)
            for copy in reversed(older):
                if isinstance(copy, Analysis) and has_corrections(copy):
                    run.tally.outdated[thread.project, thread.id] = copy
            yield thread
    if failure:
        raise failure


def _telling_name(origin: Origin, namesakes: list[_Entry]) -> str | None:
    if not namesakes:
        return None
    return (
        origin.name if any(entry.origin.short_name == origin.short_name for entry in namesakes) else origin.short_name
    )


def _is_same(entry: _Entry, url: str | None, likeness: int) -> bool:
    return entry.url == url if entry.url and url else entry.likeness == likeness


def _newest_first(entry: _Entry, held: Spool, labels_first: bool) -> list[Thread]:
    copies: list[Thread] = sorted(
        map(held.get, entry.places),
        key=lambda copy: (copy.updated_at or "", isinstance(copy, Analysis), len(copy.comments)),
        reverse=True,
    )
    if labels_first:
        copies.sort(key=lambda copy: (has_corrections(copy), has_labels(copy)), reverse=True)
    return copies


def _completed(thread: Thread, others: list[Thread]) -> Thread:
    """With what it lacks taken from the other copies."""
    for older in others:
        # Sentences count in the text that they came with, and a reopened thread has no closing date.
        if older.markup == thread.markup and not thread.sentences:
            names = {field.name for field in fields(Thread)} - {"closed_at", "state_reason", "sentences", "labels"}
            lacking = {name: getattr(older, name) for name in names if getattr(thread, name) in (None, ())}
            thread = replace(thread, **lacking)
    return thread

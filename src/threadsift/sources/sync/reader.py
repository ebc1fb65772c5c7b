"""Syncs a live source into the store, and reads its threads from there."""

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from datetime import UTC, datetime

from threadsift.core.errors import SourceError
from threadsift.core.plurals import counted
from threadsift.sources.combining import Found
from threadsift.sources.parsing.dates import from_epoch
from threadsift.sources.reading import Origin, Run, Skip, Tally, source_name
from threadsift.sources.remote.faults import AccessError, MissingError, QuotaError, TrackerError, UnreachableError
from threadsift.sources.remote.tracker import Fit, Tracker
from threadsift.sources.selection import Selection
from threadsift.sources.sync.addresses import candidates, unknown_address
from threadsift.sources.sync.completing import add_links_and_team, complete_threads
from threadsift.sources.sync.listing import Listing, falls_short, horizon
from threadsift.sources.syncing import REPOSITORY, Sync, is_live
from threadsift.store import Store, open_store
from threadsift.store.mirror import Mirror
from threadsift.store.rows import Pending, Window
from threadsift.store.trackers import Identity, Name, find, register
from threadsift.store.view import View

_WITH_PRIVATE = " with private"


def read_tracker(source: str, run: Run, selection: Selection, sync: Sync) -> Iterator[Found]:
    """Syncs at once. The threads are read as they are asked for."""
    say = sync.watcher.say
    window = Window(selection.is_closed, selection.since_seconds, selection.limit)
    with ExitStack() as stack:
        trackers = candidates(source, say)
        for tracker in trackers:
            stack.callback(tracker.http.close)
            tracker.thread_id = _wanted_id(tracker, sync)
            tracker.include_private = run.hints.include_private and tracker.marks_private
        store = stack.enter_context(open_store())
        trackers.sort(key=lambda tracker: _stored(store, tracker) is None)
        tracker, stopped = trackers[0], None
        try:
            if not sync.offline:
                tracker, identity = _identified(source, trackers, store)
                sync_tracker(tracker, identity, store, selection.state, window, sync)
                if tracker.remark and not tracker.thread_id:
                    sync.watcher.note(tracker.remark)
        except QuotaError as error:
            stopped = error
        except UnreachableError as error:
            kept = " What was fetched is kept, and --offline reads it." if _stored(store, tracker) else ""
            raise UnreachableError(f"{error}{kept}") from None

        if (number := _stored(store, tracker)) is None:
            raise stopped or _not_stored(source, tracker, store)
        view = View(store, number, window, tracker.thread_id)
        if stopped:
            if next(view.threads(), None) is None:
                raise stopped
            say(f"{stopped} What was fetched is kept, and the next run goes on from there.")
        elif sync.offline and (synced_at := view.synced_at()):
            say(f"Reading {tracker.label} as it was synced at {from_epoch(synced_at)}.")
        _count(view, tracker, selection, run.tally, is_stopped=bool(stopped))
        if checked := view.votes_as_of():
            moment = datetime.fromtimestamp(checked, UTC)
            run.tally.votes_as_of = min(moment, run.tally.votes_as_of or moment)
    return _threads(Origin(tracker.label, None, tracker.label, run), number, window, tracker.thread_id)


def _wanted_id(tracker: Tracker, sync: Sync) -> str | None:
    if not sync.thread_id:
        if sync.one_thread and not tracker.thread_id:
            raise SourceError(f"{tracker.label} is a whole tracker. Add the id of a thread, or give that thread's URL.")
        return tracker.thread_id
    thread_id = tracker.id_in(sync.thread_id)
    if is_live(sync.thread_id):
        named = candidates(sync.thread_id, lambda _: None)
        thread_id = next((other.thread_id for other in named if other.name[0] == tracker.name[0]), None)
    if not thread_id:
        raise SourceError(f"{source_name(sync.thread_id)} is not the id or the URL of a thread in {tracker.label}.")
    return thread_id


def _stored(store: Store, tracker: Tracker) -> int | None:
    return find(store, _copy_name(tracker, tracker.name), tracker.thread_id)


def _copy_name(tracker: Tracker, name: Name) -> Name:
    """What is private lies in a copy of its own, which no other run can reach."""
    return name[0] + _WITH_PRIVATE * tracker.include_private, name[1]


def _registered(store: Store, tracker: Tracker, identity: Identity, *old_names: Name) -> int:
    identity = replace(identity, key=identity.key + _WITH_PRIVATE * tracker.include_private)
    return register(store, identity, {_copy_name(tracker, name) for name in (tracker.name, *old_names)})


def _not_stored(source: str, tracker: Tracker, store: Store) -> SourceError:
    if find(store, (tracker.name[0] + _WITH_PRIVATE, tracker.name[1]), tracker.thread_id):
        return SourceError(
            f"The stored copy of {tracker.label} may hold private threads. "
            "Give --include-private to read it, or run once without --offline."
        )
    return SourceError(f"{source_name(source)} is not in the store. Run once without --offline.")


def _identified(source: str, trackers: list[Tracker], store: Store) -> tuple[Tracker, Identity]:
    """The first candidate whose API answers."""
    errors: list[TrackerError] = []
    for tracker in trackers:
        name = tracker.name
        try:
            identity = tracker.identify()
        except (QuotaError, UnreachableError):
            raise
        except TrackerError as error:
            errors.append(error)
        else:
            _registered(store, tracker, identity, name)
            return tracker, identity
    if REPOSITORY.fullmatch(source) and isinstance(errors[0], MissingError):
        raise MissingError(f"{source}: no such file, and {errors[0]}")
    if trackers[0].fit > Fit.POSSIBLE:
        raise errors[0]
    raise next((error for error in errors if isinstance(error, AccessError)), unknown_address(source))


def sync_tracker(tracker: Tracker, identity: Identity, store: Store, state: str, window: Window, sync: Sync) -> None:
    if tracker.thread_id:
        _sync_one(tracker, tracker.thread_id, Mirror(store, _registered(store, tracker, identity)))
        return
    watcher = sync.watcher
    with store.lock(identity.key, lambda: watcher.say(f"Another run is syncing {tracker.label}; waiting for it.")):
        number = _registered(store, tracker, identity)  # the store may have been cleared during the wait
        mirror, view = Mirror(store, number), View(store, number, window)
        if sync.refresh or mirror.is_outdated:
            mirror.start_over()
        listing = Listing(tracker, mirror, view, watcher)
        listing.update(state)
        complete_threads(tracker, mirror, view, watcher, listing.settled)
        mirror.note(synced_at=tracker.http.now())
        try:
            if listing.recount():
                listing.update(state)  # with --limit, others move up in place of those that are gone
                complete_threads(tracker, mirror, view, watcher, listing.settled)
            add_links_and_team(tracker, mirror, view)
        except (QuotaError, UnreachableError) as error:
            watcher.say(f"{error} All threads are read, but votes and links may be older.")


def _sync_one(tracker: Tracker, thread_id: str, mirror: Mirror) -> None:
    try:
        listed = tracker.one(thread_id)
    except MissingError:
        raise tracker.missing(f"thread {thread_id} in {tracker.label}") from None
    if listed.id != thread_id:
        moved_to = listed.content.thread and listed.content.thread.url
        raise SourceError(f"Thread {thread_id} of {tracker.label} has moved. Ask for {moved_to or listed.id}")
    if listed.pending is not None:
        content = next(tracker.fetch_all([Pending(listed.id, listed.content.thread, listed.pending)]), None)
        listed = replace(listed, content=content, pending=None) if content else listed
    if listed.content.thread is None:
        with mirror.store.transaction():
            mirror.keep(listed, tracker.http.now(), alone=True)  # it may have been public when it was stored
        what = " or ".join(Skip[reason].value[0] for reason in listed.content.skipped) or "thread with no text"
        unless = " without --include-private" * (Skip.PRIVATE_THREAD.name in listed.content.skipped)
        raise SourceError(f"{thread_id} in {tracker.label} is a {what}, which threadsift does not read{unless}.")
    with mirror.store.transaction():
        mirror.keep(listed, tracker.http.now(), alone=True)


def _count(view: View, tracker: Tracker, selection: Selection, tally: Tally, *, is_stopped: bool) -> None:
    tally.skipped.update({Skip[reason]: count for reason, count in view.skipped().items()})
    tally.left_out.update(view.left_out())
    textless, partial = view.lacking()
    is_listed = bool(tracker.thread_id) or horizon(view, selection.state) is not None
    unread = f"it counts {counted(view.unread(), 'thread')} more than it listed"
    is_short = not tracker.thread_id and falls_short(tracker, view)
    if view.unread() and not is_short and not tracker.thread_id:
        tally.warnings.append(f"{tracker.label}: {unread}. {tracker.why_unlisted or 'They may have been deleted.'}")
    gaps = [
        unread if is_short else "",
        "" if is_listed else "not all threads are listed",
        f"{counted(textless, 'thread is', 'threads are')} not fetched" if textless else "",
        f"{counted(partial, 'thread lacks', 'threads lack')} comments" if partial else "",
    ]
    if any(gaps) or is_stopped:
        lack = ", and ".join(filter(None, gaps)) or "the latest changes may be missing"
        tally.gaps.append(f"The copy of {tracker.label} is incomplete: {lack}.")
    elif not tracker.thread_id and not any(walk.state == "all" and walk.reached == 0 for walk in view.walks()):
        tally.has_unlisted = True


def _threads(origin: Origin, number: int, window: Window, thread_id: str | None) -> Iterator[Found]:
    with open_store() as store, store.transaction(writes=False):
        count = (view := View(store, number, window, thread_id)).count()
        for done, thread in enumerate(view.threads(), start=1):
            origin.run.tally.share_read = done / count
            yield origin, thread

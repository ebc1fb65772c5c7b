"""A store that the first release wrote."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests import standins
from tests.syncs import sync
from threadsift import ThreadsiftError
from threadsift.store import store_path

DUMP = Path(__file__).parents[1] / "fixtures" / "released" / "store.sql"


def as_it_was(site):
    site.open("Wish 1", "Please add thing 1.", "Me too", votes=2, milestone="2.0")
    site.open("Wish 2", "Please add thing 2.", is_closed=True, duplicate_of=1)
    dump = DUMP.read_text().replace(f"{type(site).__name__.lower()}.invalid", site.url.removeprefix("http://"))
    store_path().parent.mkdir()
    with closing(sqlite3.connect(store_path())) as connection:
        connection.executescript(dump)
    return site


@pytest.mark.parametrize("kind", [standins.GitHub, standins.GitLab, standins.Bugzilla])
def test_it_opens_whole_and_the_next_sync_adds_what_trackers_state(serve, kind):
    site = as_it_was(serve(kind, configured=kind is not standins.Bugzilla))
    old = sync(site, offline=True, include_private=kind is standins.GitLab)
    assert old.texts == [
        ("2", "Wish 2", "Please add thing 2.", True, []),
        ("1", "Wish 1", "Please add thing 1.", False, ["Me too"]),
    ]
    assert (old.threads[1].author, old.threads[1].comments[0].author, old.tally.gaps) == ("ann", "bob", [])
    new = sync(site)
    assert (new.texts, new.threads[0].duplicate_of, new.threads[1].milestone) == (old.texts, "1", "2.0")


def test_a_copy_that_a_token_made_may_hold_unmarked_private_threads(serve):
    with pytest.raises(ThreadsiftError, match="Give --include-private"):
        sync(as_it_was(serve(standins.GitLab)), offline=True)

"""An index of threads that come and go, and that no model has judged."""

from collections.abc import Hashable, Mapping
from dataclasses import replace
from typing import Generic, TypeVar

import numpy as np

from threadsift.core.threads import Thread
from threadsift.digest.similarity.index import Batch, Index, batches_of
from threadsift.digest.similarity.search import unjudged
from threadsift.digest.similarity.vectors import encoder, greatest

_Key = TypeVar("_Key", bound=Hashable)

_LONGEST_BODY = 4000
_MOST_BATCHES = 1000


class Shortlist(Generic[_Key]):
    """A key stands for one wording of a thread."""

    def __init__(self, jobs: int | None) -> None:
        self._encode = encoder(jobs)
        self._keys: list[_Key] = []  # of the rows, some of which are gone
        self._batches: list[Batch] = []
        self._is_gone = np.empty(0, np.bool)

    def update(self, threads: Mapping[_Key, Thread]) -> None:
        """There must be a thread. Only the new ones are read, until most rows are gone."""
        if len(self._keys) > 2 * len(threads) or len(self._batches) > _MOST_BATCHES:
            self._keys, self._batches = [], []
        indexed = set(self._keys)
        if new := {key: thread for key, thread in threads.items() if key not in indexed}:
            self._batches += self._batches_of(*new.values())
            self._keys += new
            self._index = Index.of(self._batches)
        self._is_gone = np.array([key not in threads for key in self._keys])

    def nearest(self, thread: Thread, count: int) -> list[_Key]:
        scores = next(self._index.scores(*self._batches_of(thread))).total - 2 * self._is_gone
        return [self._keys[row] for row in greatest(scores, count) if not self._is_gone[row]]

    def _batches_of(self, *threads: Thread) -> list[Batch]:
        members = [unjudged(replace(thread, body=(thread.body or "")[:_LONGEST_BODY])) for thread in threads]
        return list(batches_of(members, self._encode, by_title=True))

"""The state of a training run on disk, so that a stopped run can go on."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch

from threadsift.core.errors import ThreadsiftError
from threadsift.core.files import replacing


class Checkpoint:
    def __init__(self, path: Path, *run: object, steps_apart: int = 100) -> None:
        """`run` is whatever decides the result: a checkpoint made with anything else is refused."""
        self.path, self.steps_apart = path, steps_apart
        self._fingerprint = hashlib.sha256(repr(run).encode()).hexdigest()

    def save(self, parts: Sequence[Any], epoch: int, step: int) -> None:
        """Each part has a `state_dict`."""
        state = {"fingerprint": self._fingerprint, "place": (epoch, step), "parts": [p.state_dict() for p in parts]}
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(self.path) as file:
            torch.save(state, file)

    def restore(self, parts: Sequence[Any]) -> tuple[int, int]:
        """The epoch and the step to go on from."""
        if not self.path.exists():
            return 0, 0
        state = torch.load(self.path, weights_only=True, map_location="cpu")
        if state["fingerprint"] != self._fingerprint:
            raise ThreadsiftError(f"{self.path} is from a run with other threads or settings. Delete it to start over.")
        for part, saved in zip(parts, state["parts"], strict=True):
            part.load_state_dict(saved)
        epoch, step = state["place"]
        return epoch, step

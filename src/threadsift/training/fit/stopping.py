"""When training stops, and which weights it keeps."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from torch import Tensor, nn


@dataclass
class Stopping:
    """Stops once `patience` checks in a row bring no gain, and keeps the weights of the best check."""

    score: Callable[[float], float]
    """Takes the last batch's loss. Higher is better."""

    patience: int
    steps_per_check: int | None = None  # None for once an epoch
    least_gain: float = 0.0  # at 0, the later of two equal checks wins
    keeps_best: bool = True

    _best: float = field(default=-math.inf, init=False)
    _best_weights: dict[str, Tensor] = field(default_factory=dict, init=False)
    _stale_checks: int = field(default=0, init=False)
    _steps: int = field(default=0, init=False)

    @property
    def has_stopped(self) -> bool:
        return self._stale_checks >= self.patience

    def after_step(self, network: nn.Module, loss: float, *, ends_epoch: bool) -> None:
        self._steps += 1
        if not (self._steps % self.steps_per_check == 0 if self.steps_per_check else ends_epoch):
            return
        score = self.score(loss)
        self._stale_checks += 1
        if score >= self._best + self.least_gain:
            self._best, self._stale_checks = score, 0
            self._best_weights = {name: p.detach().clone() for name, p in network.named_parameters() if p.requires_grad}

    def restore_best(self, network: nn.Module) -> None:
        if self.keeps_best:
            network.load_state_dict(self._best_weights, strict=False)

    def state_dict(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name.startswith("_")}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        vars(self).update(state)

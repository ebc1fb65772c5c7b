"""Makes a score mean what it says: of the answers given at 0.8, four in five are right."""

from collections.abc import Sequence

import torch

from threadsift.training.data.instances import Instance
from threadsift.training.fit import validation
from threadsift.training.network.losses import cross_entropies, targets_of
from threadsift.training.network.multitask import Logits, Network

_TEMPERATURES = torch.logspace(-1, 2, 61, base=2)
_FEWEST_LABELS = 30


def calibrate(network: Network, held_back: Sequence[Instance]) -> None:
    """Divide each head by the temperature that fits the held-back labels best (Guo et al. 2017). No label changes.

    A few threads can show overconfidence, but not rule it out, so no score is made surer.
    """
    logits = validation.predict(network, held_back)
    for task, scores, targets in zip(Logits._fields, logits, targets_of(held_back), strict=True):
        if targets.any(dim=1).sum() >= _FEWEST_LABELS:
            best = best_temperature(scores, targets, may_sharpen=False)
            for tensor in network.reader.get_submodule(task).parameters():
                tensor.data /= best


def best_temperature(scores: torch.Tensor, targets: torch.Tensor, *, may_sharpen: bool) -> float:
    choices = _TEMPERATURES if may_sharpen else _TEMPERATURES.clip(min=1)
    return choices[torch.stack([cross_entropies(scores / each, targets).sum() for each in choices]).argmin()].item()

"""Scores a PyTorch network on held-back examples."""

from collections.abc import Sequence

import torch
from sklearn.metrics import f1_score
from torch import Tensor

from threadsift.labels import Kind
from threadsift.training.instances import Instance, in_batches
from threadsift.training.losses import targets_of
from threadsift.training.network import Logits, Network

_FEATURE = list(Kind).index(Kind.FEATURE)


def predict(network: Network, instances: Sequence[Instance]) -> Logits:
    network.eval()
    with torch.no_grad():
        outputs = [network(batch) for batch in in_batches(instances, 300)]
    return Logits(*(torch.cat(task) for task in zip(*outputs, strict=True)))


def measure(logits: Logits, instances: Sequence[Instance]) -> dict[str, float]:
    kind, role, info_type = (
        _labelled(scores, targets) for scores, targets in zip(logits, targets_of(instances), strict=True)
    )
    return {
        "requirement F1": float(f1_score(kind[0] == _FEATURE, kind[1] == _FEATURE, zero_division=0)),
        "role accuracy": float((role[0] == role[1]).float().mean()),
        "information type weighted F1": float(f1_score(*info_type, average="weighted", zero_division=0)),
    }


def threshold_for_precision(logits: Logits, instances: Sequence[Instance], precision: float) -> float:
    """The lowest feature score at which at least this share of the threads above it are requests."""
    targets = targets_of(instances)[0]
    known = targets.any(dim=1)
    scores, order = logits.kind[known].softmax(dim=1)[:, _FEATURE].sort(descending=True)
    hits = (targets[known][order, _FEATURE] > 0).cumsum(dim=0)
    precise = scores[hits / torch.arange(1, len(hits) + 1) >= precision]
    return round(float(precise.min()), 3) if len(precise) else 1.0


def _labelled(scores: Tensor, targets: Tensor) -> tuple[Tensor, Tensor]:
    known = targets.any(dim=1)
    return targets[known].argmax(dim=1), scores[known].argmax(dim=1)

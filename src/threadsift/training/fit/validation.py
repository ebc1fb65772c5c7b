"""Scores a PyTorch network on held-back examples."""

from collections.abc import Collection, Sequence

import torch
from sklearn.metrics import f1_score
from torch import Tensor

from threadsift.core.labels import Kind
from threadsift.training.data.instances import Instance, in_batches
from threadsift.training.network.losses import targets_of
from threadsift.training.network.multitask import Logits, Network

_CONFIDENT_PRECISION = 0.92
_FEWEST_REQUESTS = 20
_FEATURE = list(Kind).index(Kind.FEATURE)


def predict(network: Network, instances: Sequence[Instance]) -> Logits:
    network.eval()
    with torch.no_grad():
        outputs = [network(batch) for batch in in_batches(instances, 300)]
    return Logits(*(torch.cat(task).cpu() for task in zip(*outputs, strict=True)))


def measure(logits: Logits, instances: Sequence[Instance], tasks: Collection[str] = Logits._fields) -> dict[str, float]:
    """A figure for each of the tasks that has labels."""
    kind, role, info_type = (
        _labelled(scores, targets) for scores, targets in zip(logits, targets_of(instances), strict=True)
    )
    figures = {}
    if "kind" in tasks and _FEATURE in kind[0]:
        figures["requirement F1"] = float(f1_score(kind[0] == _FEATURE, kind[1] == _FEATURE, zero_division=0))
    elif "kind" in tasks and len(kind[0]):
        figures["kind accuracy"] = float((kind[0] == kind[1]).float().mean())
    if "role" in tasks and len(role[0]):
        figures["role accuracy"] = float((role[0] == role[1]).float().mean())
    if "info_type" in tasks and len(info_type[0]):
        figures["information type weighted F1"] = float(f1_score(*info_type, average="weighted", zero_division=0))
    return figures


def thresholds(logits: Logits, instances: Sequence[Instance]) -> dict[str, float]:
    """For the manifest: the lowest feature score above which nearly all are requests, or 1 if too few are."""
    targets = targets_of(instances)[0]
    known = targets.any(dim=1)
    scores, order = logits.kind[known].softmax(dim=1)[:, _FEATURE].sort(descending=True)
    hits = (targets[known][order, _FEATURE] > 0).cumsum(dim=0)
    precise = scores[(hits / torch.arange(1, len(hits) + 1) >= _CONFIDENT_PRECISION) & (hits >= _FEWEST_REQUESTS)]
    return {"confident_request": max(0.5, round(float(precise.min()), 3)) if len(precise) else 1.0}


def _labelled(scores: Tensor, targets: Tensor) -> tuple[Tensor, Tensor]:
    known = targets.any(dim=1)
    return targets[known].argmax(dim=1), scores[known].argmax(dim=1)

"""What the network is trained toward: its labels."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from threadsift.training.data.instances import Instance
from threadsift.training.network.multitask import Logits, Network

# A thread has one kind to many sentence labels.
_TASK_WEIGHTS = (3.5, 1.0, 1.0)


def targets_of(batch: Sequence[Instance], device: torch.device | None = None) -> list[Tensor]:
    return [torch.tensor(np.concatenate([getattr(one, t) for one in batch]), device=device) for t in Logits._fields]


def label_loss(network: Network, batch: Sequence[Instance], kind_share: float = 0.5) -> Tensor:
    return joint_loss(network(batch), batch, kind_share)


def joint_loss(logits: Logits, batch: Sequence[Instance], kind_share: float = 0.5) -> Tensor:
    """Cross-entropy over the three tasks. `kind_share` shifts weight between the kind and the sentence labels."""
    shares = (kind_share, 1 - kind_share, 1 - kind_share)
    tasks = zip(logits, targets_of(batch, logits.kind.device), _TASK_WEIGHTS, shares, strict=True)
    losses = [2 * share * weight * cross_entropies(scores, targets).sum() for scores, targets, weight, share in tasks]
    return torch.stack(losses).sum() / len(logits.info_type)


def cross_entropies(logits: Tensor, targets: Tensor) -> Tensor:
    """For each row, its weight times the surprise at its right labels; zero where it has none."""
    is_wrong = (targets == 0) & targets.any(dim=1, keepdim=True)
    return -logits.log_softmax(dim=1).masked_fill(is_wrong, -torch.inf).logsumexp(dim=1) * targets.amax(dim=1)

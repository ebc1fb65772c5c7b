"""What the network is trained toward: its labels, and for a student, its teacher too."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from threadsift.model.inputs import Tokens
from threadsift.training.data.instances import Instance
from threadsift.training.network.multitask import Logits, Network, sentences_of

# A thread has one kind to many sentence labels.
_TASK_WEIGHTS = (3.5, 1.0, 1.0)
_TEMPERATURE = 2.0
_LABEL_SHARE = 0.4
_VECTOR_WEIGHT = 2.0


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


class Distillation:
    """Adds a teacher's sentence vectors and its scores on every task, labelled or not."""

    def __init__(self, teacher: Network) -> None:
        self._teacher = teacher.eval()
        self._vectors: dict[Tokens, Tensor] = {}

    def __call__(self, student: Network, batch: Sequence[Instance]) -> Tensor:
        sentences = sentences_of(batch)
        with torch.no_grad():
            if unseen := [tokens for tokens in sentences if tokens not in self._vectors]:
                self._vectors.update(zip(unseen, self._teacher.encoder.encode(unseen), strict=True))
            taught_vectors = torch.stack([self._vectors[tokens] for tokens in sentences])
            taught = self._teacher.reader.read(taught_vectors, batch)
        vectors = student.encoder.encode(sentences)
        logits = student.reader.read(vectors, batch)
        soft = sum(w * _divergence(ours, its) for ours, its, w in zip(logits, taught, _TASK_WEIGHTS, strict=True))
        distance = 1 - functional.cosine_similarity(vectors, taught_vectors).mean()
        return (
            _LABEL_SHARE * joint_loss(logits, batch)
            + (1 - _LABEL_SHARE) * soft / len(sentences)
            + _VECTOR_WEIGHT * distance
        )


def _divergence(student: Tensor, teacher: Tensor) -> Tensor:
    ours, its = ((logits / _TEMPERATURE).log_softmax(dim=1) for logits in (student, teacher))
    return functional.kl_div(ours, its, reduction="sum", log_target=True) * _TEMPERATURE**2

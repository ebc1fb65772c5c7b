"""What the networks are trained toward. Each head's loss counts only where its label exists."""

import torch
from torch import Tensor
from torch.nn import functional

from recipes.batches import Batch
from recipes.network import Logits
from threadsift.core.labels import CardLine, Kind
from threadsift.training.network.losses import cross_entropies

VOICE = list(CardLine).index(CardLine.VOICE)
FEATURE = list(Kind).index(Kind.FEATURE)

# Against a role or a type. A thread has one kind to many sentences, and few sentences belong on a card.
_KIND_WEIGHT, _OUTCOME_WEIGHT, _LINE_WEIGHT = 3.0, 4.0, 2.0


def unpacked(bits: Tensor, count: int) -> Tensor:
    return ((bits[:, None] >> torch.arange(count)) & 1).float()


def with_voices_by_post(lines: Tensor, posts: Tensor) -> Tensor:
    """A voice is a whole comment, and is as strong as its strongest sentence."""
    strongest = torch.full_like(lines[:, VOICE], -1e4).scatter_reduce(0, posts, lines[:, VOICE], "amax")
    return torch.cat([lines[:, :VOICE], strongest[posts, None], lines[:, VOICE + 1 :]], dim=1)


def label_loss(logits: Logits, batch: Batch) -> Tensor:
    weights = batch.weights
    _, roles, types, lines, judged = batch.labels.unbind(dim=1)
    of_threads = sum(
        weight * functional.cross_entropy(scores, labels, ignore_index=-1, reduction="none", label_smoothing=0.02)
        for weight, scores, labels in zip((_KIND_WEIGHT, _OUTCOME_WEIGHT), logits, batch.thread_labels.T, strict=False)
    )
    surprises = functional.binary_cross_entropy_with_logits(
        with_voices_by_post(logits.line, batch.posts), unpacked(lines, len(CardLine)), reduction="none"
    )
    of_units = (
        cross_entropies(logits.role, unpacked(roles, logits.role.shape[1]))
        + cross_entropies(logits.info_type, unpacked(types, logits.info_type.shape[1]))
        + _LINE_WEIGHT * (surprises * unpacked(judged, len(CardLine))).sum(dim=1)
    )
    return ((of_threads * weights).sum() + (of_units * weights[batch.threads]).sum()) / len(batch.threads)

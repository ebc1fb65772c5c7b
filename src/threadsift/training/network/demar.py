"""The parts that are DEMAR's own (Li, Shi, Yang and Wang 2020): its cleaning, its reader and its loss."""

from collections.abc import Sequence
from contextlib import nullcontext

import torch
from tokenizers import Regex, Tokenizer, normalizers
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from threadsift.core.labels import InfoType, Kind, Role
from threadsift.training.data.instances import Instance
from threadsift.training.network.losses import cross_entropies, targets_of
from threadsift.training.network.multitask import Logits, Network, Reader

SENTENCES = 10

_IMPOSSIBLE = -1e4


def with_cleaning(tokenizer: Tokenizer) -> Tokenizer:
    """Removes special characters and lowers the case. As part of the tokenizer, it travels with the model."""
    steps = [normalizers.Replace(Regex(r"[^\p{L}\p{M}\p{N}]+"), " "), normalizers.Lowercase()]
    cleaning: Tokenizer = Tokenizer.from_str(tokenizer.to_str())
    cleaning.normalizer = normalizers.Sequence([*steps, *([tokenizer.normalizer] if tokenizer.normalizer else [])])
    return cleaning


class DemarReader(Reader):
    """A BiLSTM over ten sentence vectors, padded with zeros, under a linear head for each of the two tasks.

    The paper leaves later sentences without a role. Here they are read as further tens, which the kind never sees.
    """

    def __init__(self, width: int, hidden: int) -> None:
        super().__init__()
        self.lstm = nn.LSTM(width, hidden, batch_first=True, bidirectional=True)
        self.discovery = nn.Linear(SENTENCES * 2 * hidden, 2)
        self.annotation = nn.Linear(2 * hidden, len(Role))

    def forward(self, vectors: Tensor, features: Tensor) -> Logits:
        count, width = vectors.shape[1:]
        padded = functional.pad(vectors[0], (0, 0, 0, SENTENCES - 1))
        kinds, roles = self._read_tens(padded[: _rounded_up_to_tens(count)].reshape(-1, SENTENCES, width))
        # Through the features, so that the exported graph keeps the input that every reader takes.
        no_types = (features[..., :1] * 0).expand(-1, -1, len(InfoType))
        return Logits(kinds[:1], roles.reshape(1, -1, len(Role))[:, :count], no_types)

    def read(self, vectors: Tensor, batch: Sequence[Instance]) -> Logits:
        threads = vectors.split([len(instance.tokens) for instance in batch])
        openings = [thread[: one.opening_length].split(SENTENCES) for thread, one in zip(threads, batch, strict=True)]
        tens = [ten for opening in openings for ten in opening]
        padded = pad_sequence(tens, batch_first=True)
        kinds, roles = self._read_tens(functional.pad(padded, (0, 0, 0, SENTENCES - padded.shape[1])))
        is_first = torch.tensor([place == 0 for opening in openings for place in range(len(opening))])
        is_real = torch.arange(SENTENCES) < torch.tensor([[len(ten)] for ten in tens])
        return Logits(kinds[is_first & is_real[:, 0]], roles[is_real], vectors.new_zeros(len(vectors), len(InfoType)))

    def _read_tens(self, tens: Tensor) -> tuple[Tensor, Tensor]:
        # On a GPU, autocast would run it in float16, whose small gradients vanish.
        with torch.autocast("cuda", enabled=False) if tens.is_cuda else nullcontext():
            states = self.lstm(tens)[0]
        yes, no = self.discovery(states.flatten(start_dim=1)).float().unbind(dim=1)
        by_kind = {Kind.FEATURE: yes, Kind.OTHER: no}
        kinds = torch.stack([by_kind.get(kind, yes * 0 + _IMPOSSIBLE) for kind in Kind], dim=1)
        return kinds, self.annotation(states).float()


def _rounded_up_to_tens(count: int) -> int:
    return (count + SENTENCES - 1) // SENTENCES * SENTENCES


def demar_loss(network: Network, batch: Sequence[Instance], kind_share: float) -> Tensor:
    """The paper's equation 3, with lambda as `kind_share`: each report's roles are averaged before the reports are."""
    logits = network(batch)
    kinds, roles, _ = targets_of(batch, network.device)
    labelled = [max(1, int(instance.role.any(axis=1).sum())) for instance in batch]
    shares = roles.new_tensor([1 / count for one, count in zip(batch, labelled, strict=True) for _ in one.role])
    discovery = cross_entropies(logits.kind, kinds).sum()
    annotation = (cross_entropies(logits.role, roles) * shares).sum()
    return (kind_share * discovery + (1 - kind_share) * annotation) / len(batch)

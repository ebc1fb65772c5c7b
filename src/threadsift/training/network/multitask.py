"""The multitask network: a sentence encoder, then a reader that sees the sentences in order and has the heads."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence, pad_sequence

from threadsift.core.labels import InfoType, Kind, Role
from threadsift.model.inputs import FEATURE_COUNT, Tokens
from threadsift.training.data.instances import Instance
from threadsift.training.network.encoders import SentenceVectors


class Logits(NamedTuple):
    """For a batch: a row for each opening post, for each unit of those posts, and for each unit."""

    kind: Tensor
    role: Tensor
    info_type: Tensor


class Reader(nn.Module):
    """`forward` takes one thread's vectors and features, and is what a model folder runs."""

    def read(self, vectors: Tensor, batch: Sequence[Instance]) -> Logits:
        """Takes the vectors of a batch's sentences, end to end."""
        raise NotImplementedError


class ThreadReader(Reader):
    """A BiLSTM with a skip connection under three heads. With `hidden` 0, the heads see each sentence alone."""

    def __init__(self, width: int, hidden: int = 128, dropout: float = 0.15) -> None:
        super().__init__()
        self.normalize = nn.LayerNorm(width)
        self.position = nn.Linear(FEATURE_COUNT, 64)
        self.dropout = nn.Dropout(dropout)
        self.lstm = nn.LSTM(width + 64, hidden, batch_first=True, bidirectional=True) if hidden else None
        joined = width + 64 + 2 * hidden
        self.attention = nn.Sequential(nn.Linear(joined, 64), nn.Tanh(), nn.Linear(64, 1))
        self.kind = nn.Linear(joined, len(Kind))
        self.role = nn.Linear(joined, len(Role))
        self.info_type = nn.Linear(joined, len(InfoType))

    def forward(self, vectors: Tensor, features: Tensor, lengths: Tensor | None = None) -> Logits:
        """Takes (threads, units, width). `lengths` is needed only where threads are padded."""
        states = self.dropout(torch.cat([self.normalize(vectors), self.position(features)], dim=-1))
        if self.lstm is not None:
            states = torch.cat([states, self.dropout(_context(self.lstm, states, lengths))], dim=-1)
        attention = self.attention(states)
        if lengths is not None:
            attention = attention.masked_fill(~_is_real(lengths).to(vectors.device).unsqueeze(-1), -torch.inf)
        pooled = (attention.softmax(dim=1) * states).sum(dim=1)
        return Logits(self.kind(pooled), self.role(states), self.info_type(states))

    def read(self, vectors: Tensor, batch: Sequence[Instance]) -> Logits:
        """Kind and roles come from the opening post alone, so that they stay put when comments arrive."""
        threads = vectors.split([len(instance.tokens) for instance in batch])
        passes = [(thread, instance.features) for thread, instance in zip(threads, batch, strict=True)]
        passes += [
            (thread[: instance.opening_length], instance.opening_features)
            for thread, instance in zip(threads, batch, strict=True)
            if instance.opening_length
        ]
        lengths = torch.tensor([len(features) for _, features in passes])
        # A small share of the work, and no faster in bfloat16.
        with torch.autocast(vectors.device.type, enabled=False):
            logits = self(
                pad_sequence([thread for thread, _ in passes], batch_first=True),
                pad_sequence([vectors.new_tensor(features) for _, features in passes], batch_first=True),
                lengths,
            )
        is_real, whole, opening = _is_real(lengths), slice(len(batch)), slice(len(batch), None)
        return Logits(
            logits.kind[opening],
            logits.role[opening][is_real[opening]],
            logits.info_type[whole][is_real[whole]],
        )


class Network(nn.Module):
    def __init__(self, encoder: SentenceVectors, reader: Reader) -> None:
        super().__init__()
        self.encoder = encoder
        self.reader = reader.to(self.device)

    @property
    def device(self) -> torch.device:
        return self.encoder.device

    def forward(self, batch: Sequence[Instance]) -> Logits:
        return self.reader.read(self.encoder.encode(sentences_of(batch)), batch)


def sentences_of(batch: Sequence[Instance]) -> list[Tokens]:
    return [tokens for instance in batch for tokens in instance.tokens]


def _context(lstm: nn.LSTM, inputs: Tensor, lengths: Tensor | None) -> Tensor:
    if lengths is None:
        return lstm(inputs)[0]  # type: ignore[no-any-return]
    packed = pack_padded_sequence(inputs, lengths, batch_first=True, enforce_sorted=False)
    return pad_packed_sequence(lstm(packed)[0], batch_first=True)[0]


def _is_real(lengths: Tensor) -> Tensor:
    return torch.arange(int(lengths.max())) < lengths.unsqueeze(1)

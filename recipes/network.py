"""The bundled network: one sentence encoder under two readers, of which the second says what belongs on a card."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from recipes.batches import Batch
from recipes.examples import OUTCOMES
from recipes.packing import PackedEncoder
from threadsift.core.labels import CardLine, Role
from threadsift.model.encoders import WIDTH
from threadsift.model.inputs import FEATURE_COUNT
from threadsift.training.network.multitask import ThreadReader

_IS_OPENING, _IS_HEADING = 1, 3  # among the features


class Logits(NamedTuple):
    """A row for each thread in the first two, and for each unit in the rest. Roles are zero in comments."""

    kind: Tensor
    outcome: Tensor
    role: Tensor
    info_type: Tensor
    line: Tensor


class CardReader(nn.Module):
    """A BiLSTM that also sees how each sentence bears on the thread's subject, since a line must be about that."""

    def __init__(self, width: int, hidden: int = 128, dropout: float = 0.1) -> None:
        super().__init__()
        self.normalize = nn.LayerNorm(width)
        self.sentence = nn.Linear(width, 2 * hidden)
        self.bearing = nn.Linear(width, 64)
        self.position = nn.Linear(FEATURE_COUNT, 64)
        self.dropout = nn.Dropout(dropout)
        self.lstm = nn.LSTM(2 * hidden + 128, hidden, batch_first=True, bidirectional=True)
        self.mix = nn.Sequential(nn.Linear(4 * hidden + 128, hidden), nn.ReLU())
        self.attention = nn.Linear(hidden, 1)
        self.line = nn.Linear(hidden, len(CardLine))
        self.outcome = nn.Linear(hidden, len(OUTCOMES))

    def forward(self, vectors: Tensor, features: Tensor, lengths: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """Takes (threads, units, width), and gives the lines of each unit and the outcome of each thread."""
        vectors = self.dropout(self.normalize(vectors))
        bearing = self.bearing(vectors)
        is_subject = features[..., _IS_OPENING, None] * (1 - features[..., _IS_HEADING, None])
        shares = is_subject / is_subject.cumsum(dim=1).clamp(min=1)  # the title counts most
        subject = (bearing * shares).sum(dim=1, keepdim=True) / shares.sum(dim=1, keepdim=True).clamp(min=1)
        states = torch.cat([self.sentence(vectors), (bearing * subject).tanh(), self.position(features)], dim=-1)
        if lengths is None:
            context = self.lstm(states)[0]
        else:
            packed = pack_padded_sequence(states, lengths, batch_first=True, enforce_sorted=False)
            context = pad_packed_sequence(self.lstm(packed)[0], batch_first=True)[0]
        states = self.mix(self.dropout(torch.cat([states, context], dim=-1)))
        attention = self.attention(states)
        if lengths is not None:
            is_padding = torch.arange(states.shape[1]) >= lengths[:, None]
            attention = attention.masked_fill(is_padding[..., None], -torch.inf)
        return self.line(states), self.outcome((attention.softmax(dim=1) * states).sum(dim=1))


class Network(nn.Module):
    def __init__(self, encoder: PackedEncoder, width: int = WIDTH, hidden: int = 128) -> None:
        super().__init__()
        self.encoder = encoder
        self.reader = ThreadReader(width, hidden, dropout=0.1)
        self.cards = CardReader(width, hidden)

    def forward(self, batch: Batch) -> Logits:
        return self.read(self.encoder.read(batch.rows), batch)

    def read(self, vectors: Tensor, batch: Batch) -> Logits:
        """Kind and roles come from the opening post alone, so that they stay put when comments arrive."""
        whole = [_padded(units, batch.cells, batch.lengths) for units in (vectors, batch.features)]
        opening_units = vectors[batch.in_opening], batch.opening_features
        opening = [_padded(units, batch.opening_cells, batch.opening_lengths) for units in opening_units]
        kinds, roles, _ = self.reader(*opening, batch.opening_lengths)
        types = self.reader(*whole, batch.lengths).info_type
        lines, outcomes = self.cards(*whole, batch.lengths)
        roles = roles.flatten(end_dim=1)[batch.opening_cells]
        return Logits(
            kinds,
            outcomes,
            roles.new_zeros(len(vectors), len(Role)).index_copy(0, batch.in_opening, roles),
            types.flatten(end_dim=1)[batch.cells],
            lines.flatten(end_dim=1)[batch.cells],
        )


def _padded(units: Tensor, cells: Tensor, lengths: Tensor) -> Tensor:
    grid = units.new_zeros(len(lengths) * int(lengths.max()), units.shape[1])
    return grid.index_copy(0, cells, units).view(len(lengths), -1, units.shape[1])

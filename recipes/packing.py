"""Runs a transformer on many short texts at once, several to a row, each attending to itself alone."""

from collections import deque
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from tokenizers import Tokenizer
from torch import Tensor, nn

from threadsift.training.network.encoders import mixed_precision

Ids = NDArray[np.int32]

LONGEST_TEXT = 64  # tokens, and the width of a row
_TEXTS_AT_ONCE = 128


class Rows(NamedTuple):
    """For each cell its token, its position and its text. Padding belongs to a text past the last."""

    tokens: Tensor
    positions: Tensor
    owners: Tensor
    lengths: Tensor  # of each text


def tokenize(tokenizer: Tokenizer, texts: Sequence[str]) -> list[Ids]:
    tokenizer.no_padding()
    tokenizer.enable_truncation(LONGEST_TEXT)
    return [np.array(encoded.ids, np.int32) for encoded in tokenizer.encode_batch_fast(list(texts))]


def pack(texts: Sequence[Ids]) -> Rows:
    """Each row takes the longest texts left, and is filled up with the shortest."""
    lengths = np.array([len(text) for text in texts])
    waiting, starts, rows = deque(np.argsort(-lengths, kind="stable").tolist()), np.zeros_like(lengths), 0
    while waiting:
        filled = 0
        for end, take in ((0, waiting.popleft), (-1, waiting.pop)):
            while waiting and filled + lengths[waiting[end]] <= LONGEST_TEXT:
                starts[text := take()] = rows * LONGEST_TEXT + filled
                filled += lengths[text]
        rows += 1
    owners = np.repeat(np.arange(len(texts)), lengths)
    positions = np.arange(len(owners)) - (lengths.cumsum() - lengths)[owners]

    def grid(values: NDArray[Any], padding: int) -> Tensor:
        cells = np.full(rows * LONGEST_TEXT, padding)
        cells[starts[owners] + positions] = values
        return torch.from_numpy(cells.reshape(rows, LONGEST_TEXT))

    return Rows(grid(np.concatenate(texts), 0), grid(positions, 0), grid(owners, len(texts)), torch.tensor(lengths))


class PackedEncoder(nn.Module):
    """Mean pooling, and for an encoder that has to give another's vectors, a projection."""

    def __init__(self, transformer: Any) -> None:
        super().__init__()
        self.transformer = transformer
        self.projection: nn.Module = nn.Identity()

    def forward(self, tokens: Tensor) -> Tensor:
        """As it is exported: for texts of one length."""
        vectors: Tensor = self.projection(self.transformer(input_ids=tokens).last_hidden_state.mean(dim=1))
        return vectors

    def read(self, rows: Rows) -> Tensor:
        apart = (rows.owners[:, None, :, None] != rows.owners[:, None, None, :]).float() * -1e9
        with mixed_precision(rows.tokens.device):
            states = self.transformer(rows.tokens, position_ids=rows.positions, attention_mask=apart).last_hidden_state
        sums = torch.zeros(len(rows.lengths) + 1, states.shape[-1])
        sums = sums.index_add(0, rows.owners.flatten(), states.flatten(end_dim=1).float())
        vectors: Tensor = self.projection(sums[:-1] / rows.lengths[:, None])
        return vectors

    def encode(self, texts: Sequence[Ids]) -> Tensor:
        return self.read(pack(texts))

    @torch.no_grad()
    def encode_all(self, texts: Sequence[Ids]) -> Tensor:
        self.eval()
        return torch.cat([self.encode(texts[at : at + _TEXTS_AT_ONCE]) for at in range(0, len(texts), _TEXTS_AT_ONCE)])

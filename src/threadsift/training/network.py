"""The multitask network: a sentence encoder, then a BiLSTM over the thread with three heads."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence, pad_sequence
from transformers import AutoModel, PreTrainedModel

from threadsift.labels import InfoType, Kind, Role
from threadsift.model.inputs import FEATURE_COUNT, Tokens
from threadsift.training.instances import Instance

_SHORTEST_SHARE_IN_GROUP = 0.85


class Logits(NamedTuple):
    """For a batch: a row for each opening post, for each unit of those posts, and for each unit."""

    kind: Tensor
    role: Tensor
    info_type: Tensor


class SentenceEncoder(nn.Module):
    """A transformer with mean pooling."""

    def __init__(self, transformer: PreTrainedModel) -> None:
        super().__init__()
        self.transformer = transformer
        # Words that training never meets would be left behind by those that it moves.
        transformer.get_input_embeddings().requires_grad_(False)
        # On a CPU, dropout inside the transformer takes a third of the time.
        for module in transformer.modules():
            if isinstance(module, nn.Dropout):
                module.p = 0.0

    def forward(self, tokens: Tensor, mask: Tensor | None = None) -> Tensor:
        states: Tensor = self.transformer(input_ids=tokens, attention_mask=mask).last_hidden_state
        if mask is None:
            return states.mean(dim=1)
        return (states * mask.unsqueeze(-1)).sum(dim=1) / mask.sum(dim=1, keepdim=True)

    def encode(self, sentences: Sequence[Tokens]) -> Tensor:
        """A vector for each sentence, with repeats encoded once and little padding."""
        distinct = sorted(set(sentences), key=lambda tokens: (-len(tokens), tokens))
        vectors = []
        for group in _of_similar_length(distinct):
            tokens = pad_sequence([torch.tensor(sentence) for sentence in group], batch_first=True)
            mask = torch.arange(tokens.shape[1]) < torch.tensor([[len(sentence)] for sentence in group])
            vectors.append(self(tokens, mask.long()))
        row = {sentence: index for index, sentence in enumerate(distinct)}
        return torch.cat(vectors)[[row[sentence] for sentence in sentences]]


class ThreadReader(nn.Module):
    """Reads sentence vectors in order, and gives the logits of all three tasks."""

    def __init__(self, width: int, hidden: int = 128, dropout: float = 0.15) -> None:
        super().__init__()
        self.normalize = nn.LayerNorm(width)
        self.position = nn.Linear(FEATURE_COUNT, 64)
        self.dropout = nn.Dropout(dropout)
        self.lstm = nn.LSTM(width + 64, hidden, batch_first=True, bidirectional=True)
        joined = width + 64 + 2 * hidden
        self.attention = nn.Sequential(nn.Linear(joined, 64), nn.Tanh(), nn.Linear(64, 1))
        self.kind = nn.Linear(joined, len(Kind))
        self.role = nn.Linear(joined, len(Role))
        self.info_type = nn.Linear(joined, len(InfoType))

    def forward(self, vectors: Tensor, features: Tensor, lengths: Tensor | None = None) -> Logits:
        """Takes (threads, units, width). `lengths` is needed only where threads are padded."""
        inputs = self.dropout(torch.cat([self.normalize(vectors), self.position(features)], dim=-1))
        if lengths is None:
            context = self.lstm(inputs)[0]
        else:
            packed = pack_padded_sequence(inputs, lengths, batch_first=True, enforce_sorted=False)
            context = pad_packed_sequence(self.lstm(packed)[0], batch_first=True)[0]
        states = torch.cat([inputs, self.dropout(context)], dim=-1)
        attention = self.attention(states)
        if lengths is not None:
            attention = attention.masked_fill(~_is_real(lengths).unsqueeze(-1), -torch.inf)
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
        logits = self(
            pad_sequence([thread for thread, _ in passes], batch_first=True),
            pad_sequence([torch.from_numpy(features) for _, features in passes], batch_first=True),
            lengths,
        )
        is_real, whole, opening = _is_real(lengths), slice(len(batch)), slice(len(batch), None)
        return Logits(
            logits.kind[opening],
            logits.role[opening][is_real[opening]],
            logits.info_type[whole][is_real[whole]],
        )


class Network(nn.Module):
    def __init__(self, transformer: PreTrainedModel) -> None:
        super().__init__()
        self.encoder = SentenceEncoder(transformer)
        self.reader = ThreadReader(transformer.config.hidden_size)

    @classmethod
    def from_pretrained(cls, encoder_name: str) -> "Network":
        return cls(AutoModel.from_pretrained(encoder_name))

    def forward(self, batch: Sequence[Instance]) -> Logits:
        return self.reader.read(self.encoder.encode(sentences_of(batch)), batch)


def sentences_of(batch: Sequence[Instance]) -> list[Tokens]:
    return [tokens for instance in batch for tokens in instance.tokens]


def _is_real(lengths: Tensor) -> Tensor:
    return torch.arange(int(lengths.max())) < lengths.unsqueeze(1)


def _of_similar_length(longest_first: Sequence[Tokens]) -> Iterator[list[Tokens]]:
    group: list[Tokens] = []
    for tokens in longest_first:
        if group and len(tokens) + 2 < len(group[0]) * _SHORTEST_SHARE_IN_GROUP:
            yield group
            group = []
        group.append(tokens)
    yield group

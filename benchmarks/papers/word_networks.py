"""The neural baselines, which read words and not sentence vectors: TextCNN, TextRNN, and CNC's network."""

import copy
import random
from collections.abc import Callable, Sequence

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from threadsift.training.network.encoders import mixed_precision

Labelled = Sequence[tuple[str, str]]
Classifier = Callable[[Sequence[str]], list[str]]

_WIDTH = 128
_FILTER_WIDTHS = (3, 4, 5)
_FILTERS = 100
_HIDDEN = 64
_MOST_WORDS = 256
_BATCH = 50
_RATE = 2e-3
_PATIENCE = 2
MOST_EPOCHS = 20


class WordVectors:
    """Fixed word vectors: the main components of an encoder's input embeddings."""

    def __init__(self, tokenizer: Tokenizer, embeddings: Tensor) -> None:
        self._tokenizer = tokenizer
        centred = embeddings.cpu() - embeddings.cpu().mean(dim=0)
        reduced = centred @ torch.linalg.eigh(centred.T @ centred).eigenvectors[:, -_WIDTH:]
        self._vectors = reduced / reduced.std()
        self.width = reduced.shape[1]

    def of(self, texts: Sequence[str]) -> list[Tensor]:
        return [self._vectors[encoded.ids[:_MOST_WORDS]] for encoded in self._tokenizer.encode_batch_fast(list(texts))]


class TextCnn(nn.Module):
    """Kim 2014. CNC (Huang et al. 2018) adds batch normalization."""

    def __init__(self, width: int, classes: int, *, normalized: bool = False) -> None:
        super().__init__()
        self.filters = nn.ModuleList(nn.Conv1d(width, _FILTERS, size, padding=size // 2) for size in _FILTER_WIDTHS)
        found = _FILTERS * len(_FILTER_WIDTHS)
        normalization = nn.BatchNorm1d(found) if normalized else nn.Identity()
        self.head = nn.Sequential(normalization, nn.ReLU(), nn.Dropout(0.5), nn.Linear(found, classes))

    def forward(self, words: Tensor) -> Tensor:
        return self.head(torch.cat([bank(words.mT).max(dim=2).values for bank in self.filters], dim=1))


class TextRnn(nn.Module):
    """A BiLSTM over the words with max pooling, after Lai et al. 2015."""

    def __init__(self, width: int, classes: int) -> None:
        super().__init__()
        self.lstm = nn.LSTM(width, _HIDDEN, batch_first=True, bidirectional=True)
        self.head = nn.Sequential(nn.Dropout(0.5), nn.Linear(2 * _HIDDEN, classes))

    def forward(self, words: Tensor) -> Tensor:
        return self.head(self.lstm(words)[0].max(dim=1).values)


def train(
    build: Callable[[int, int], nn.Module], words: WordVectors, taught: Labelled, held_back: Labelled, epochs: int
) -> Classifier:
    """Adam, until the loss on `held_back` stops falling."""
    torch.manual_seed(0)
    classes = sorted({label for _, label in [*taught, *held_back]})
    network = build(words.width, len(classes))
    optimizer = torch.optim.Adam(network.parameters(), _RATE, fused=True)
    batches = _batches(words.of([text for text, _ in taught]))
    right, held_right = (torch.tensor([classes.index(label) for _, label in rows]) for rows in (taught, held_back))

    def logits_of(texts: Sequence[str]) -> Tensor:
        logits = torch.zeros(len(texts), len(classes))
        with torch.no_grad():
            for rows, batch in _batches(words.of(texts)):
                logits[rows] = _forward(network.eval(), batch)
        return logits

    losses: list[float] = []
    for epoch in range(epochs):
        for rows, batch in random.Random(epoch).sample(batches, len(batches)):
            optimizer.zero_grad()
            functional.cross_entropy(_forward(network.train(), batch), right[rows]).backward()
            optimizer.step()
        losses.append(functional.cross_entropy(logits_of([text for text, _ in held_back]), held_right).item())
        if losses[-1] == min(losses):
            best = copy.deepcopy(network.state_dict())
        elif min(losses) not in losses[-_PATIENCE:]:
            break
    network.load_state_dict(best)
    return lambda texts: [classes[index] for index in logits_of(texts).argmax(dim=1)]


def _forward(network: nn.Module, batch: Tensor) -> Tensor:
    with mixed_precision(batch.device):
        return network(batch).float()


def _batches(texts: Sequence[Tensor]) -> list[tuple[Tensor, Tensor]]:
    """Texts of like length together, each batch with the rows that it holds."""
    order = torch.tensor([len(text) for text in texts]).argsort(stable=True)
    groups = order.tensor_split(max(1, len(texts) // _BATCH))
    return [(rows, pad_sequence([texts[row] for row in rows], batch_first=True)) for rows in groups if len(rows)]

"""Our network, trained on the competition's training set alone, with a classifier for each repository."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional

from benchmarks.nlbse.issues import KINDS, repositories_of
from benchmarks.nlbse.units import units_of
from threadsift import Thread
from threadsift.model.inputs import Floats, Tokens
from threadsift.training.data.examples import Example
from threadsift.training.data.instances import Instance, in_batches, to_instance
from threadsift.training.fit.fitting import Schedule, fit
from threadsift.training.network.encoders import SentenceEncoder, load_tokenizer, load_transformer, mixed_precision
from threadsift.training.network.multitask import Network, ThreadReader

_UNITS_PER_PASS = 400


@dataclass(frozen=True)
class Recipe:
    encoder: str = "sentence-transformers/all-MiniLM-L6-v2"
    epochs: int = 2
    rate: float = 1.5e-4
    reader_rate: float = 1e-3
    issues_per_batch: int = 10
    most_units: int = 24
    sentence_tokens: int = 40
    heading_tokens: int = 12
    lines_per_gap: int = 2
    smoothing: float = 0.1
    seed: int = 0


class RepositoryHeads(nn.Module):
    """Each repository's classifier is what all have in common, plus weights and biases of its own."""

    def __init__(self, width: int, repositories: int) -> None:
        super().__init__()
        self.common = nn.Linear(width, len(KINDS))
        self.own = nn.Linear(width, repositories * len(KINDS))
        for parameter in self.own.parameters():
            nn.init.zeros_(parameter)

    def forward(self, pooled: Tensor) -> Tensor:
        """Gives (issues, repositories, kinds)."""
        logits: Tensor = self.common(pooled).unsqueeze(1) + self.own(pooled).unflatten(1, (-1, len(KINDS)))
        return logits


class Classifier:
    def __init__(self, issues: Sequence[Thread], recipe: Recipe) -> None:
        torch.manual_seed(recipe.seed)
        self._recipe = recipe
        self._repositories = repositories_of(issues)
        self._tokenizer: Tokenizer = load_tokenizer(recipe.encoder)
        encoder = SentenceEncoder(load_transformer(recipe.encoder))
        reader = ThreadReader(encoder.width)
        reader.add_module("kind", RepositoryHeads(reader.kind.in_features, len(self._repositories)))
        self._network = Network(encoder, reader)
        self._lessons = [
            [self._instance(issue) for issue in issues if issue.project == repository]
            for repository in self._repositories
        ]
        schedule = Schedule(recipe.epochs, recipe.rate, recipe.reader_rate, seed=recipe.seed)
        fit(self._network, self._deal, schedule, loss=self._loss)

    def scores(self, issues: Sequence[Thread]) -> Floats:
        """For each issue, the probability of each of `KINDS`."""
        batches = in_batches([self._instance(replace(issue, kind=None)) for issue in issues], _UNITS_PER_PASS)
        with torch.no_grad(), mixed_precision(self._network.device):
            logits = torch.cat([self._network(batch).kind for batch in batches])
        own = [self._repositories.index(issue.project) for issue in issues]
        return logits[range(len(issues)), own].softmax(dim=1).cpu().numpy()

    def _instance(self, issue: Thread) -> Instance:
        recipe = self._recipe
        units = units_of(issue, recipe.lines_per_gap)[: recipe.most_units]
        instance = to_instance(Example(issue.id, units, None, [()] * len(units), [None] * len(units)), self._tokenizer)
        tokens = [
            _shortened(whole, recipe.heading_tokens if unit.segment.is_heading else recipe.sentence_tokens)
            for whole, unit in zip(instance.tokens, units, strict=True)
        ]
        target = np.outer([r == issue.project for r in self._repositories], [kind == issue.kind for kind in KINDS])
        return replace(instance, tokens=tokens, kind=target.astype(np.float32))

    def _deal(self, seed: int) -> list[list[Instance]]:
        """A batch is of one repository, so that its template is encoded once."""
        rng, size = random.Random(seed), self._recipe.issues_per_batch
        shuffled = [rng.sample(instances, len(instances)) for instances in self._lessons]
        batches = [one[start : start + size] for one in shuffled for start in range(0, len(one), size)]
        return rng.sample(batches, len(batches))

    def _loss(self, network: Network, batch: Sequence[Instance]) -> Tensor:
        targets = torch.tensor(np.stack([instance.kind for instance in batch]), device=network.device)
        own = targets.any(dim=2)
        return functional.cross_entropy(network(batch).kind[own], targets[own], label_smoothing=self._recipe.smoothing)


def _shortened(tokens: Tokens, most: int) -> Tokens:
    return tokens if len(tokens) <= most else (*tokens[: most - 1], tokens[-1])

"""From a recipe and examples to a trained network. The commands and the papers' experiments both go through here."""

import copy
import random
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from statistics import fmean

import torch
from tokenizers import Tokenizer

from threadsift.core.labels import Kind
from threadsift.core.threads import Thread
from threadsift.model.inputs import opening_length
from threadsift.training.data.examples import Example, to_examples
from threadsift.training.data.instances import Instance, epoch_batches, to_instance
from threadsift.training.fit import validation
from threadsift.training.fit.checkpoints import Checkpoint
from threadsift.training.fit.fitting import Schedule, fit, progress_bar
from threadsift.training.fit.stopping import Stopping
from threadsift.training.network import demar
from threadsift.training.network.encoders import (
    FrozenEncoder,
    SentenceEncoder,
    load_tokenizer,
    load_transformer,
    mixed_precision,
)
from threadsift.training.network.losses import label_loss
from threadsift.training.network.multitask import Network, ThreadReader, sentences_of
from threadsift.training.recipes import Recipe

_EPOCHS_WITHOUT_GAIN = 3
_DEMAR_PATIENCE = 10
_DEMAR_LEAST_GAIN = 0.001
_DEMAR_THREADS_PER_CHECK = 320
_SENTENCES_PER_BAR_STEP = 256


class Trainer(ABC):
    """Holds what training starts from, for any number of runs."""

    tokenizer: Tokenizer

    def examples(self, threads: Sequence[Thread]) -> list[Example]:
        return to_examples(threads, sentences_for_kind=demar.SENTENCES)

    def rehearsed(self, unlabelled: Sequence[Thread], seed: int) -> list[Thread]:
        """The threads that it has a use for although they have no label."""
        return []

    def teachable(self, examples: Sequence[Example]) -> list[Example]:
        """The examples, with only the labels that this network can learn."""
        return list(examples)

    def instances(self, examples: Sequence[Example]) -> list[Instance]:
        return [to_instance(example, self.tokenizer) for example in self.teachable(examples)]

    @abstractmethod
    def train(
        self,
        recipe: Recipe,
        examples: Sequence[Example],
        held_back: Sequence[Example],
        checkpoint: Checkpoint | None = None,
    ) -> Network:
        """`held_back` decides when to stop. Without any, all of the recipe's epochs are run."""


class OurTrainer(Trainer):
    """Fine-tunes the encoder under a `ThreadReader`."""

    def __init__(self, encoder: str) -> None:
        self.tokenizer = load_tokenizer(encoder)
        self._transformer = load_transformer(encoder)

    def train(
        self,
        recipe: Recipe,
        examples: Sequence[Example],
        held_back: Sequence[Example],
        checkpoint: Checkpoint | None = None,
    ) -> Network:
        torch.manual_seed(recipe.seed)
        encoder = SentenceEncoder(copy.deepcopy(self._transformer))
        network = Network(encoder, ThreadReader(encoder.width, recipe.hidden))
        judged = self.instances(held_back)

        def score(_: float) -> float:
            with mixed_precision(network.device):
                figures = validation.measure(validation.predict(network, judged), judged, recipe.tasks)
            return fmean(figures.values() or [0])

        fit(
            network,
            partial(epoch_batches, examples, self.tokenizer, recipe.batch_size),
            Schedule(epochs=recipe.epochs, encoder_rate=recipe.rate, seed=recipe.seed),
            loss=partial(label_loss, kind_share=recipe.kind_share),
            stopping=Stopping(score, _EPOCHS_WITHOUT_GAIN) if judged else None,
            checkpoint=checkpoint,
        )
        return network


class DemarTrainer(Trainer):
    """Trains a `DemarReader` on the vectors of a frozen encoder.

    The paper stops when the loss "does not decrease obviously on 10 consecutive batches". Single batches are so noisy
    that this ends a run far too early, so the rule watches the loss on held-back threads instead, unless
    `stops_as_published`.
    """

    def __init__(self, encoder: str, *, stops_as_published: bool = False) -> None:
        self.tokenizer = demar.with_cleaning(load_tokenizer(encoder))
        self.encoder = FrozenEncoder(load_transformer(encoder))
        self.stops_as_published = stops_as_published

    def teachable(self, examples: Sequence[Example]) -> list[Example]:
        return [_for_demar(example, opening_length(example.units)) for example in examples]

    def encode(self, instances: Sequence[Instance]) -> None:
        """Fill the encoder's cache."""
        unseen = sorted(set(sentences_of(instances)) - self.encoder.vectors.keys(), key=lambda one: (len(one), one))
        with progress_bar() as bar:
            for start in bar.track(range(0, len(unseen), _SENTENCES_PER_BAR_STEP), description="Encoding"):
                self.encoder.encode(unseen[start : start + _SENTENCES_PER_BAR_STEP])

    def train(
        self,
        recipe: Recipe,
        examples: Sequence[Example],
        held_back: Sequence[Example],
        checkpoint: Checkpoint | None = None,
    ) -> Network:
        """Takes seconds once the sentences are encoded, so it keeps no checkpoint."""
        instances, judged = self._first_tens(examples), self._first_tens(held_back)
        self.encode(instances + judged)
        torch.manual_seed(recipe.seed)
        network = Network(self.encoder, demar.DemarReader(self.encoder.width, recipe.hidden))
        loss = partial(demar.demar_loss, kind_share=recipe.kind_share)

        def deal(seed: int) -> list[list[Instance]]:
            shuffled = random.Random(seed).sample(instances, len(instances))
            return [shuffled[start : start + recipe.batch_size] for start in range(0, len(shuffled), recipe.batch_size)]

        def held_back_score(_: float) -> float:
            with torch.no_grad(), mixed_precision(network.device):
                return -loss(network, judged).item()

        stopping = None
        if self.stops_as_published:
            stopping = Stopping(lambda last_loss: -last_loss, _DEMAR_PATIENCE, 1, _DEMAR_LEAST_GAIN, keeps_best=False)
        elif judged:
            steps = -(-min(_DEMAR_THREADS_PER_CHECK, len(instances)) // recipe.batch_size)
            stopping = Stopping(held_back_score, _DEMAR_PATIENCE, steps, _DEMAR_LEAST_GAIN)
        schedule = Schedule(epochs=recipe.epochs, reader_rate=recipe.rate, optimizer="sgd", seed=recipe.seed)
        fit(network, deal, schedule, loss=loss, stopping=stopping)
        return network

    def _first_tens(self, examples: Sequence[Example]) -> list[Instance]:
        cut = [_for_demar(example, min(demar.SENTENCES, opening_length(example.units))) for example in examples]
        return [to_instance(example, self.tokenizer) for example in cut if example.units and example.has_labels]


def _for_demar(example: Example, length: int) -> Example:
    """It reads opening posts, knows no information types, and tells only requirements from the rest."""
    kind = example.kind and (Kind.FEATURE if example.kind == Kind.FEATURE else Kind.OTHER)
    return replace(
        example, units=example.units[:length], kind=kind, roles=example.roles[:length], info_types=[None] * length
    )

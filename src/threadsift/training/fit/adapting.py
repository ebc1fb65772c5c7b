"""Teaches the bundled model a team's labels, and holds it to its old answers wherever they have none.

Only the reader learns. On a few hundred threads, to move the encoder too gains nothing and forgets twice as much.
"""

import copy
import random
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import chain

import torch
from torch import Tensor
from torch.nn import functional

from threadsift.core.labels import Kind
from threadsift.core.threads import Thread
from threadsift.model.cores import default_jobs
from threadsift.model.encoders import WIDTH, equal_length_batches, sentence_encoder
from threadsift.model.inputs import Tokens, opening_length
from threadsift.model.language import ENGLISH
from threadsift.training.data.examples import Example, to_examples
from threadsift.training.data.instances import Instance, epoch_batches
from threadsift.training.data.languages import language_outside
from threadsift.training.fit import validation
from threadsift.training.fit.calibration import calibrate
from threadsift.training.fit.checkpoints import Checkpoint
from threadsift.training.fit.fitting import Schedule, fit
from threadsift.training.fit.trainers import Trainer
from threadsift.training.network.encoders import SentenceVectors
from threadsift.training.network.losses import cross_entropies, targets_of
from threadsift.training.network.multitask import Logits, Network, sentences_of
from threadsift.training.network.restoring import load_reader
from threadsift.training.recipes import Recipe

_UNITS_READ = 30  # of each thread, labelled or not
_MOST_UNLABELLED = 150  # more would outvote the labels
_LABELLED_PER_EPOCH = 300  # fewer are repeated
_MOST_REPEATS = 8
_FEWEST_OF_A_KIND, _LEAST_SHARE_OF_A_KIND = 10, 0.05  # with less than both, the team lacks it
_HEAVIEST_KIND = 4.0
_WINDOW = 120  # as `epoch_batches` counts: twice the longest

_KIND_WEIGHT = 0.6
_SENTENCE_LABEL_WEIGHT = 3.0  # a correction has to outweigh the sentences like it that nobody read
_PULL_ON_LABELLED_SENTENCE = 0.3
_SOFTENING = 2.0


class AdaptingTrainer(Trainer):
    def __init__(self) -> None:
        self.tokenizer = sentence_encoder(is_english=True).tokenizer
        self._encoder = _BundledEncoder()
        self._teacher = load_reader().requires_grad_(False)

    def examples(self, threads: Sequence[Thread]) -> list[Example]:
        return [
            replace(e, tokenizer=sentence_encoder(is_english=False).tokenizer)
            if language_outside(e.units, [ENGLISH])
            else e
            for e in to_examples(threads, least_units=_UNITS_READ)
        ]

    def rehearsed(self, unlabelled: Sequence[Thread], seed: int) -> list[Thread]:
        return random.Random(seed).sample(unlabelled, min(_MOST_UNLABELLED, len(unlabelled)))

    def train(
        self,
        recipe: Recipe,
        examples: Sequence[Example],
        held_back: Sequence[Example],
        checkpoint: Checkpoint | None = None,
    ) -> Network:
        """Is soon done, so it keeps no checkpoint. `held_back` only tempers the scores: it changes no label."""
        torch.manual_seed(recipe.seed)
        network = Network(self._encoder, copy.deepcopy(self._teacher).requires_grad_())
        counts = Counter(example.kind for example in examples if example.kind)
        fewest = min(_FEWEST_OF_A_KIND, _LEAST_SHARE_OF_A_KIND * counts.total())
        lacking = tuple(kind for kind in Kind if counts[kind] < fewest)
        shown = _course(self._leaving_open(lacking, examples), counts)

        def deal(seed: int) -> list[list[Instance]]:
            instances = list(chain.from_iterable(epoch_batches(shown, self.tokenizer, _WINDOW, seed)))
            self._encoder.encode(sentences_of(instances))  # all at once, in full batches
            return [instances[at : at + recipe.batch_size] for at in range(0, len(instances), recipe.batch_size)]

        def loss(student: Network, batch: Sequence[Instance]) -> Tensor:
            vectors = self._encoder.encode(sentences_of(batch))
            ours, original = student.reader.read(vectors, batch), self._teacher.read(vectors, batch)
            return _loss(ours, original, batch, recipe.kind_share, lacking)

        fit(network, deal, Schedule(epochs=recipe.epochs, reader_rate=recipe.rate, seed=recipe.seed), loss=loss)
        if judged := self.instances(self._leaving_open(lacking, held_back)):
            calibrate(network, judged)
        return network

    def _leaving_open(self, lacking: tuple[Kind, ...], examples: Sequence[Example]) -> list[Example]:
        """A team with no label for chores files them as something else, so its label does not say that one is none.

        Only a person's does, where the bundled model took that very thread for one.
        """
        opened = [replace(e, or_kinds=lacking) if e.kind and e.kind not in lacking else e for e in examples]
        persons = [
            at for at, e in enumerate(opened) if e.or_kinds and not e.kind_is_trackers and opening_length(e.units)
        ]
        if persons:
            old = validation.predict(
                Network(self._encoder, self._teacher), self.instances([opened[at] for at in persons])
            )
            for at, best in zip(persons, old.kind.argmax(dim=1).tolist(), strict=True):
                if list(Kind)[best] in lacking:
                    opened[at] = examples[at]
        return opened


def _course(examples: Sequence[Example], counts: Counter[Kind]) -> list[Example]:
    """Rare kinds weigh more."""
    mean = sum(count**0.5 for count in counts.values()) / max(1, counts.total())
    labelled = [
        replace(e, kind_weight=min(_HEAVIEST_KIND, counts[e.kind] ** -0.5 / mean)) if e.kind else e
        for e in examples
        if e.has_labels
    ]
    repeats = min(_MOST_REPEATS, -(-_LABELLED_PER_EPOCH // len(labelled)))
    return labelled * repeats + [example for example in examples if not example.has_labels]


class _BundledEncoder(SentenceVectors):
    """Gives the int8 encoders' own vectors, which are what the new reader will be given in use."""

    width = WIDTH

    def __init__(self) -> None:
        super().__init__()
        self.vectors: dict[Tokens, Tensor] = {}

    def encode(self, sentences: Sequence[Tokens]) -> Tensor:
        unseen = [tokens for tokens in sentences if tokens not in self.vectors]
        # Each tokenizer has its own token to begin a sentence with.
        for first in {tokens[0] for tokens in unseen}:
            encoder = sentence_encoder(is_english=first == sentence_encoder(is_english=True).tokens_of("")[0])
            with ThreadPoolExecutor(default_jobs()) as pool:
                for found in pool.map(encoder.encode, equal_length_batches(t for t in unseen if t[0] == first)):
                    self.vectors.update({tokens: torch.tensor(vector) for tokens, vector in found.items()})
        return torch.stack([self.vectors[tokens] for tokens in sentences])


def _loss(
    ours: Logits, original: Logits, batch: Sequence[Instance], kind_share: float, lacking: Sequence[Kind]
) -> Tensor:
    """Each row learns its label if it has one, and otherwise the original's scores."""
    kinds, *of_sentences = targets_of(batch)
    loss = _KIND_WEIGHT * _kind_losses(ours.kind, original.kind, kinds, 2 * kind_share, lacking).sum() / len(batch)
    share = 2 * (1 - kind_share)
    for scores, old, targets in zip(ours[1:], original[1:], of_sentences, strict=True):
        learning = share * _SENTENCE_LABEL_WEIGHT * cross_entropies(scores, targets)
        pull = torch.where(targets.any(dim=1) & (share > 0), _PULL_ON_LABELLED_SENTENCE, 1.0)
        loss = loss + (learning + pull * _divergences(scores, old, _SOFTENING)).sum() / len(ours.info_type)
    return loss


def _kind_losses(scores: Tensor, old: Tensor, targets: Tensor, share: float, lacking: Sequence[Kind]) -> Tensor:
    """A label that leaves the lacking kinds open teaches only the choice among the rest. Theirs stay the old scores."""
    is_lacking = torch.tensor([kind in lacking for kind in Kind])
    is_open = targets.count_nonzero(dim=1) > 1
    learning = share * cross_entropies(scores.masked_fill(is_open.unsqueeze(1) & is_lacking, -torch.inf), targets)
    pull = (~targets.any(dim=1) | (share == 0)) * _divergences(scores, old, 1.0)
    if is_open.any():
        ours, its = (
            torch.cat([logits[:, is_lacking], logits[:, ~is_lacking].logsumexp(dim=1, keepdim=True)], dim=1)
            for logits in (scores, old)
        )
        pull = pull + is_open * _divergences(ours, its, 1.0)
    return learning + pull


def _divergences(student: Tensor, teacher: Tensor, temperature: float) -> Tensor:
    ours, its = ((logits / temperature).log_softmax(dim=1) for logits in (student, teacher))
    return functional.kl_div(ours, its, reduction="none", log_target=True).sum(dim=1) * temperature**2

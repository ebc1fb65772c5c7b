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
from threadsift.model.inputs import Tokens
from threadsift.training.data.examples import Example, to_examples
from threadsift.training.data.instances import Instance, epoch_batches
from threadsift.training.data.stand_in_posts import made_up_posts, passages_as_posts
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
_MOST_REPEATS = 5
_FEWEST_OF_A_KIND = 10
_STAND_IN_REPEATS = 3
_MOST_PASSAGES = 120  # of each kind
_LEAST_PASSAGE_SCORE = 0.6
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
        return to_examples(threads, least_units=_UNITS_READ)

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
        shown = self._course(examples, recipe.seed)

        def deal(seed: int) -> list[list[Instance]]:
            instances = list(chain.from_iterable(epoch_batches(shown, self.tokenizer, _WINDOW, seed)))
            self._encoder.encode(sentences_of(instances))  # all at once, in full batches
            return [instances[at : at + recipe.batch_size] for at in range(0, len(instances), recipe.batch_size)]

        def loss(student: Network, batch: Sequence[Instance]) -> Tensor:
            vectors = self._encoder.encode(sentences_of(batch))
            ours, original = student.reader.read(vectors, batch), self._teacher.read(vectors, batch)
            return _loss(ours, original, batch, recipe.kind_share)

        fit(network, deal, Schedule(epochs=recipe.epochs, reader_rate=recipe.rate, seed=recipe.seed), loss=loss)
        if judged := self.instances(held_back):
            calibrate(network, judged)
        return network

    def _course(self, examples: Sequence[Example], seed: int) -> list[Example]:
        """Rare kinds weigh more, and those that the team all but lacks are rehearsed."""
        counts = Counter(example.kind for example in examples if example.kind)
        mean = sum(count**0.5 for count in counts.values()) / max(1, counts.total())
        labelled = [
            replace(e, kind_weight=min(_HEAVIEST_KIND, counts[e.kind] ** -0.5 / mean)) if e.kind else e
            for e in examples
            if e.has_labels
        ]
        lacking = [kind for kind in Kind if counts[kind] < _FEWEST_OF_A_KIND]
        stand_ins = [Thread(id="", title=title, body=body) for kind in lacking for title, body in made_up_posts(kind)]
        return [
            *labelled * min(_MOST_REPEATS, -(-_LABELLED_PER_EPOCH // len(labelled))),
            *(example for example in examples if not example.has_labels),
            *self.examples(stand_ins) * _STAND_IN_REPEATS,
            *(self._most_like(lacking, passages_as_posts(examples, seed)) if counts else []),
        ]

    def _most_like(self, kinds: Sequence[Kind], posts: Sequence[Example]) -> list[Example]:
        """The posts that the bundled model is surest are of these kinds."""
        if not (kinds and posts):
            return []
        scores = validation.predict(Network(self._encoder, self._teacher), self.instances(posts)).kind.softmax(dim=1)
        best = [scores[:, list(Kind).index(kind)].topk(min(_MOST_PASSAGES, len(posts))) for kind in kinds]
        return [posts[index] for top in best for index in top.indices[top.values > _LEAST_PASSAGE_SCORE].tolist()]


class _BundledEncoder(SentenceVectors):
    """Gives the int8 encoder's own vectors, which are what the new reader will be given in use."""

    width = WIDTH

    def __init__(self) -> None:
        super().__init__()
        self.vectors: dict[Tokens, Tensor] = {}

    def encode(self, sentences: Sequence[Tokens]) -> Tensor:
        if unseen := [tokens for tokens in sentences if tokens not in self.vectors]:
            with ThreadPoolExecutor(default_jobs()) as pool:
                for found in pool.map(sentence_encoder(is_english=True).encode, equal_length_batches(unseen)):
                    self.vectors.update({tokens: torch.tensor(vector) for tokens, vector in found.items()})
        return torch.stack([self.vectors[tokens] for tokens in sentences])


def _loss(ours: Logits, original: Logits, batch: Sequence[Instance], kind_share: float) -> Tensor:
    """Each row learns its label if it has one, and otherwise the original's scores."""
    losses = []
    for task, scores, old, targets in zip(Logits._fields, ours, original, targets_of(batch), strict=True):
        is_kind = task == "kind"
        share = 2 * (kind_share if is_kind else 1 - kind_share)
        learning = share * (1 if is_kind else _SENTENCE_LABEL_WEIGHT) * cross_entropies(scores, targets)
        pull = torch.where(targets.any(dim=1) & (share > 0), 0.0 if is_kind else _PULL_ON_LABELLED_SENTENCE, 1.0)
        total = (learning + pull * _divergences(scores, old, 1.0 if is_kind else _SOFTENING)).sum()
        losses.append(_KIND_WEIGHT * total / len(batch) if is_kind else total / len(ours.info_type))
    return torch.stack(losses).sum()


def _divergences(student: Tensor, teacher: Tensor, temperature: float) -> Tensor:
    ours, its = ((logits / temperature).log_softmax(dim=1) for logits in (student, teacher))
    return functional.kl_div(ours, its, reduction="none", log_target=True).sum(dim=1) * temperature**2

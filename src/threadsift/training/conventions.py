"""Moves the bundled model part of the way toward people's labels.

People and the model that labelled the corpus draw some borders differently. Taught together from the start, the many
model labels drown the few of people. Taught last and in full, people's labels cost more than they gain.
"""

import copy
import random
from functools import partial

import torch
from tokenizers import Tokenizer

from threadsift.training.encoders import FrozenEncoder
from threadsift.training.examples import to_examples
from threadsift.training.fitting import Schedule, fit
from threadsift.training.instances import epoch_batches
from threadsift.training.mixture import Mixture
from threadsift.training.network import Network

_SHARE_OF_THE_WAY = 0.6
_SENTENCE_WEIGHT = 2.0
_SENTENCE_REPEATS = 3
_KIND_WEIGHT = 1.0
_REHEARSED_THREADS = 1500
_BATCH = 300  # sentences


def meet_people_part_way(network: Network, mixture: Mixture, tokenizer: Tokenizer, seed: int) -> None:
    """Trains a copy of the reader on people's labels, and blends it into the network's (Wortsman et al. 2022)."""
    rehearsed = random.Random(seed).sample(mixture.model_labelled, min(_REHEARSED_THREADS, len(mixture.model_labelled)))
    examples = [
        *to_examples(mixture.arya, sentence_weight=_SENTENCE_WEIGHT) * _SENTENCE_REPEATS,
        *to_examples(mixture.shi, sentence_weight=_SENTENCE_WEIGHT, coarse_roles=True) * _SENTENCE_REPEATS,
        *to_examples(mixture.researchers, kind_weight=_KIND_WEIGHT),
        *to_examples(rehearsed),
    ]
    taught = Network(FrozenEncoder(network.encoder.transformer), copy.deepcopy(network.reader))
    fit(taught, partial(epoch_batches, examples, tokenizer, _BATCH), Schedule(epochs=2, seed=seed))
    with torch.no_grad():
        for ours, theirs in zip(network.reader.parameters(), taught.reader.parameters(), strict=True):
            ours.lerp_(theirs, _SHARE_OF_THE_WAY)

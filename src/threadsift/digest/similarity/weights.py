"""The small learned networks: how much a word tells, and whether two asks are the same."""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from threadsift.model.inputs import Floats
from threadsift.model.manifest import BUNDLED_FOLDER

WEIGHTS_FILE = BUNDLED_FOLDER / "pairs.npz"
_NETWORKS = "word", "uncommon", "pair", "tracker"


class Network(NamedTuple):
    """One hidden layer, and a result from 0 to 1."""

    hidden: Floats
    hidden_bias: Floats
    output: Floats
    output_bias: Floats

    def __call__(self, inputs: Floats) -> Floats:
        logits = np.maximum(inputs @ self.hidden + self.hidden_bias, 0) @ self.output + self.output_bias
        chances: Floats = (1 + np.tanh(logits / 2)) / 2
        return chances


@dataclass(frozen=True, slots=True)
class Weights:
    word: Network  # from a word's meaning, the chance that another wording of the ask has the word too
    uncommon: Network  # outside English, where `word` is rough: the chance that it is none of the commonest words
    pair: Network  # from a pair's signals, the chance that it is one request
    tracker: Network  # the same from a few of them, for the titled threads of a large product
    accent: Floats  # what the multilingual encoder's vectors have, on average, beyond the English one's
    least_same: float
    least_likely: float

    def save(self) -> None:
        layers = {f"{name}_{k}": v for name in _NETWORKS for k, v in getattr(self, name)._asdict().items()}
        np.savez(WEIGHTS_FILE, accent=self.accent, least=np.array([self.least_same, self.least_likely]), **layers)


@cache
def bundled_weights() -> Weights:
    with np.load(WEIGHTS_FILE) as stored:
        networks = {own: Network(*(stored[f"{own}_{layer}"] for layer in Network._fields)) for own in _NETWORKS}
        same, likely = stored["least"].tolist()
        return Weights(**networks, accent=stored["accent"], least_same=same, least_likely=likely)

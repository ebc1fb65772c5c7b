"""What a person may choose about a training run, and the presets. It imports no PyTorch."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, kw_only=True)
class Recipe:
    preset: Literal["adapt", "threadsift", "demar"]
    encoder: str
    hidden: int  # of the BiLSTM, in each direction
    batch_size: int  # sentences for our network, threads for DEMAR and for adapting
    kind_share: float  # DEMAR's lambda
    rate: float  # the encoder's for our network, SGD's for DEMAR, the reader's for adapting
    epochs: int  # at most
    seed: int = 0
    languages: tuple[str, ...] = ()  # to judge beside English

    @property
    def adapts(self) -> bool:
        """Whether it starts from the bundled model, whose `encoder` and `hidden` are what they are."""
        return self.preset == "adapt"

    @property
    def tasks(self) -> list[str]:
        """Those with a share of the loss."""
        return ["kind"] * (self.kind_share > 0) + ["role", "info_type"] * (self.kind_share < 1)


MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

ADAPT = Recipe(preset="adapt", encoder="", hidden=0, batch_size=10, kind_share=0.5, rate=4e-4, epochs=4)
OURS = Recipe(
    preset="threadsift",
    encoder="sentence-transformers/all-MiniLM-L6-v2",
    hidden=128,
    batch_size=60,
    kind_share=0.5,
    rate=1.5e-4,
    epochs=5,
)
DEMAR = Recipe(
    preset="demar",
    encoder="google-bert/bert-base-uncased",
    hidden=256,
    batch_size=32,
    kind_share=0.5,
    rate=0.1,
    epochs=100,
)
PRESETS = {recipe.preset: recipe for recipe in (ADAPT, OURS, DEMAR)}

Grids = Mapping[str, Sequence[float]]
"""For fields of a recipe, in the order to tune them, the values to try."""

GRIDS: dict[str, Grids] = {
    "adapt": {"batch_size": (5, 10, 20), "kind_share": (0.3, 0.5, 0.7)},
    "threadsift": {"hidden": (64, 128, 256), "batch_size": (30, 60, 120), "kind_share": (0.3, 0.5, 0.7)},
    "demar": {
        "hidden": (32, 64, 96, 128, 160, 192, 224, 256, 512, 1024),
        "batch_size": (1, 2, 4, 8, 16, 32, 64, 128, 256, 512),
        "kind_share": (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9),
    },
}
DEMAR_BATCH_BEFORE_TUNING = 64

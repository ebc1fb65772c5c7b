"""What training and tuning give back. It imports no PyTorch."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from threadsift.evaluation.comparison import Change
from threadsift.evaluation.scores import Confusion
from threadsift.training.recipes import Recipe


@dataclass(frozen=True)
class TrainedModel:
    """A model folder, with its scores by task on the validation threads."""

    folder: Path
    recipe: Recipe
    languages: tuple[str, ...]
    scores: Mapping[str, Confusion]
    # Of an adapted model, against the bundled one: its scores, and the share of its answers that stayed.
    changes: Mapping[str, Change] = field(default_factory=dict)
    unchanged: Mapping[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class Tuned:
    recipe: Recipe  # the best on the validation threads
    model: TrainedModel | None  # if a folder was named

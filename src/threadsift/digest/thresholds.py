"""The scores at which the digest believes the model."""

from dataclasses import dataclass, fields
from functools import cache, cached_property

from threadsift.core.labels import CardLine
from threadsift.model.manifest import BUNDLED_FOLDER, Manifest


@dataclass(frozen=True)
class Thresholds:
    """The first seven are named as `CardLine` is: from there on, a sentence is such a line."""

    ask: float
    reason: float
    voice: float
    status: float
    workaround: float
    buried: float
    offer: float
    further_line: float  # for a card's second ask or reason
    brief_reason: float  # for the further reasons of a long thread's brief
    against_a_label: float  # for a request that the tracker calls a bug or a question
    request: float  # from here on, a thread is one even if another kind scores higher
    unsure: float  # below this, a request says so
    model: str  # whose scores of kinds `request` is for

    @cached_property
    def least(self) -> float:
        """Below this, a sentence is no line of a card."""
        return min(self.scores()[name] for name in CardLine)

    def scores(self) -> dict[str, float]:
        return {name: getattr(self, name) for name in _NAMES}


_NAMES = [field.name for field in fields(Thresholds) if field.type is float]


@cache
def bundled_thresholds() -> Thresholds:
    """The heads that they apply to are the bundled ones, whichever model gives the labels."""
    manifest = Manifest.load(BUNDLED_FOLDER)
    return Thresholds(**{name: manifest.thresholds[name] for name in _NAMES}, model=manifest.id)

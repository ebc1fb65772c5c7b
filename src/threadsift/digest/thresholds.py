"""The scores at which the digest believes the model."""

from dataclasses import dataclass, fields
from functools import cache

from threadsift.model.manifest import BUNDLED_FOLDER, Manifest


@dataclass(frozen=True, slots=True)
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
    request: float  # of the kind `feature`
    unsure: float  # below this, a request says so


@cache
def bundled_thresholds() -> Thresholds:
    """The heads that they apply to are the bundled ones, whichever model gives the labels."""
    stored = Manifest.load(BUNDLED_FOLDER).thresholds
    return Thresholds(**{field.name: stored[field.name] for field in fields(Thresholds)})

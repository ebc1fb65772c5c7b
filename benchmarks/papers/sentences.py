"""Examples made of a data set's own sentences, so that every model is scored on the same rows."""

from collections.abc import Sequence

from recipes.datasets.assembly import Row
from threadsift import Kind
from threadsift.core.threads import OPENING_PARTS
from threadsift.model.inputs import Unit
from threadsift.text import Segment, inline, masks
from threadsift.training.data.examples import Example
from threadsift.training.fit.trainers import OurTrainer

# A few rows are whole logs.
_MOST_CHARACTERS = 500
_MOST_TOKENS = 64


def our_trainer(encoder: str) -> OurTrainer:
    """Cutting the few long sentences saves a quarter of the time."""
    trainer = OurTrainer(encoder)
    trainer.tokenizer.enable_truncation(_MOST_TOKENS)
    return trainer


def example_of(identifier: str, rows: Sequence[Row], kind: Kind | None = None, weight: float = 1.0) -> Example:
    return Example(
        identifier,
        [_unit(row) for row in rows],
        kind,
        [(row.role,) if row.role else () for row in rows],
        [row.info_type for row in rows],
        sentence_weight=weight,
    )


def _unit(row: Row) -> Unit:
    masked = inline.plain(masks.prepare(row.text[:_MOST_CHARACTERS]).replace("\n", " "))
    return Unit(row.part, Segment(0, masked), by_opener=row.part in OPENING_PARTS or row.author == "opener")

"""The wide corpus of issues, which is already in our format."""

from collections.abc import Iterator
from pathlib import Path

from recipes.datasets import labelled


def read_records(data: Path, name: str) -> Iterator[labelled.Record]:
    return labelled.read_records(data, f"corpus/{name}")

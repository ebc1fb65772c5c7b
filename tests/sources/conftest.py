import json

import pytest

from threadsift import read
from threadsift.sources import Hints, Tally


@pytest.fixture
def tally():
    return Tally()


@pytest.fixture
def write(tmp_path):
    """Writes bytes, text, or anything else as JSON."""

    def write(content, name="export"):
        if not isinstance(content, bytes | str):
            content = json.dumps(content)
        (path := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def threads_of(write, tally):
    """By default the file has no ending, so that only its content can tell its format."""
    return lambda content, name="export", **hints: list(read(write(content, name), hints=Hints(**hints), tally=tally))

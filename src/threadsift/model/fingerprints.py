"""Tells whether code and weights are those that gave a result. A version number does not: it outlasts an edit."""

import hashlib
import os
import sys
from functools import cache
from importlib import import_module
from pathlib import Path

_DECIDING_FOLDERS = "core", "text", "model", "digest"
_DECIDING_LIBRARIES = "numpy", "onnxruntime", "py3langid", "tokenizers"
_SAMPLES, _SAMPLE_BYTES = 32, 4096


@cache
def code_fingerprint() -> bytes:
    """Of all that analyses and vectors depend on, the bundled model included."""
    package = Path(__file__).parents[1]
    folders = (folder for name in _DECIDING_FOLDERS for folder, _, _ in os.walk(package / name))
    files = sorted(file for folder in folders if not folder.endswith("__pycache__") for file in Path(folder).iterdir())
    versions = [sys.version_info[:2], *(import_module(name).__version__ for name in _DECIDING_LIBRARIES)]
    return fingerprint(*filter(Path.is_file, files)) + repr(versions).encode()


def fingerprint(*files: Path) -> bytes:
    """A large file is sampled: training changes weights all through it, and to read 80 MB would slow a search."""
    found = hashlib.sha256()
    for path in files:
        with path.open("rb", buffering=0) as file:
            size = os.fstat(file.fileno()).st_size
            found.update(b"%d " % size)
            if size <= _SAMPLES * _SAMPLE_BYTES:
                found.update(file.readall())
                continue
            for sample in range(_SAMPLES):
                file.seek((size - _SAMPLE_BYTES) * sample // (_SAMPLES - 1))
                found.update(file.read(_SAMPLE_BYTES))
    return found.digest()

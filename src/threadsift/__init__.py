"""Reads an issue tracker and tells you what people are asking for, and why."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

from threadsift.core.errors import ThreadsiftError
from threadsift.core.labels import InfoType, Kind, Markup, Role
from threadsift.core.threads import Analysis, Post, Sentence, Thread
from threadsift.sources import read

if TYPE_CHECKING:
    from threadsift.api import evaluate, mark, search, sift, train
    from threadsift.model.analyzer import Analyzer
    from threadsift.reports.presented import Digest

# Unless this is set before it starts, ONNX Runtime sends Microsoft a device id and a record of its use.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

__all__ = [
    "Analysis",
    "Analyzer",
    "Digest",
    "InfoType",
    "Kind",
    "Markup",
    "Post",
    "Role",
    "Sentence",
    "Thread",
    "ThreadsiftError",
    "evaluate",
    "mark",
    "read",
    "search",
    "sift",
    "train",
]
# Imported on first use, so that `--help` does not wait for ONNX Runtime.
_LAZY = {
    "mark": "api",
    "Analyzer": "model.analyzer",
    "Digest": "reports.presented",
    "evaluate": "api",
    "search": "api",
    "sift": "api",
    "train": "api",
}


def __getattr__(name: str) -> Any:
    if name in _LAZY:
        return getattr(import_module(f"threadsift.{_LAZY[name]}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

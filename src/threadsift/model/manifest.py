"""A model folder: two ONNX graphs, a tokenizer, and the manifest that describes them."""

import json
from dataclasses import asdict, dataclass, fields
from pathlib import Path

from threadsift.core.errors import ModelError
from threadsift.core.labels import LABELS

FORMAT_VERSION = 1
BUNDLED_FOLDER = Path(__file__).parent / "bundled"

MANIFEST_FILE = "manifest.json"
TOKENIZER_FILE = "tokenizer.json"
ENCODER_FILE = "encoder.onnx"
READER_FILE = "reader.onnx"
FILES = (TOKENIZER_FILE, ENCODER_FILE, READER_FILE, MANIFEST_FILE)


@dataclass(frozen=True, kw_only=True)
class Manifest:
    format_version: int = FORMAT_VERSION
    id: str
    base_encoder: str
    labels: dict[str, list[str]]  # by task, those that it learned; the reader has outputs for all
    thresholds: dict[str, float]
    languages: list[str]

    def save(self, folder: Path) -> None:
        (folder / MANIFEST_FILE).write_text(json.dumps(asdict(self), indent=2) + "\n", encoding="utf-8")

    @classmethod
    def load(cls, folder: Path) -> "Manifest":
        for name in reversed(FILES):
            if not (folder / name).is_file():
                raise ModelError(f"{folder} is not a model folder: it has no {name}.")
        path = folder / MANIFEST_FILE
        try:
            stored = json.loads(path.read_bytes())
            if stored["format_version"] != FORMAT_VERSION:
                raise ModelError(
                    f"{path} has format version {stored['format_version']}, and this threadsift reads version "
                    f"{FORMAT_VERSION}. Upgrade threadsift."
                )
            manifest = cls(**{field.name: stored[field.name] for field in fields(cls)})
            is_known = all(set(manifest.labels[task]) <= set(labels) for task, labels in LABELS.items())
        except (ValueError, KeyError, TypeError) as error:
            raise ModelError(f"{path} is damaged ({error!r}). Export the model again.") from None
        if not is_known:
            raise ModelError(f"{path} lists labels that this threadsift does not know. Export the model again.")
        return manifest

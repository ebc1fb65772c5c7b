"""A model folder: two ONNX graphs, a tokenizer, and the manifest that describes them."""

from functools import cache
from pathlib import Path

import msgspec

from threadsift.core.errors import ModelError
from threadsift.core.labels import LABELS

FORMAT_VERSION = 1
BUNDLED_FOLDER = Path(__file__).parent / "bundled"

MANIFEST_FILE = "manifest.json"
TOKENIZER_FILE = "tokenizer.json"
ENCODER_FILE = "encoder.onnx"
READER_FILE = "reader.onnx"
# The bundled folder alone has these, and they serve every model.
CARDS_FILE = "cards.onnx"
MEANING_FILE = "meaning.onnx"
MULTILINGUAL_FILE = "multilingual.onnx"
MULTILINGUAL_TOKENIZER_FILE = "multilingual-tokenizer.json"
FILES = (TOKENIZER_FILE, ENCODER_FILE, READER_FILE, MANIFEST_FILE)


class _Versioned(msgspec.Struct):
    format_version: int


class Manifest(msgspec.Struct, frozen=True, kw_only=True):
    format_version: int = FORMAT_VERSION
    id: str
    base_encoder: str
    labels: dict[str, list[str]]  # by task, those that it learned; the reader has outputs for all
    thresholds: dict[str, float]
    languages: list[str]

    def save(self, folder: Path) -> None:
        (folder / MANIFEST_FILE).write_bytes(msgspec.json.format(msgspec.json.encode(self)) + b"\n")

    @classmethod
    def load(cls, folder: Path) -> "Manifest":
        for name in reversed(FILES):
            if not (folder / name).is_file():
                raise ModelError(f"{folder} is not a model folder: it has no {name}.")
        path = folder / MANIFEST_FILE
        try:
            stored = path.read_bytes()
            if (version := msgspec.json.decode(stored, type=_Versioned).format_version) != FORMAT_VERSION:
                raise ModelError(
                    f"{path} has format version {version}, and this threadsift reads version "
                    f"{FORMAT_VERSION}. Upgrade threadsift."
                )
            manifest = msgspec.json.decode(stored, type=cls)
            is_known = all(set(manifest.labels[task]) <= set(labels) for task, labels in LABELS.items())
        except (msgspec.DecodeError, KeyError) as error:
            raise ModelError(f"{path} is damaged ({error}). Export the model again.") from None
        if not is_known:
            raise ModelError(f"{path} lists labels that this threadsift does not know. Export the model again.")
        return manifest


@cache
def bundled_manifest() -> Manifest:
    return Manifest.load(BUNDLED_FOLDER)

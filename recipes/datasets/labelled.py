"""The data that is already in our format, and the model labels that this project adds to it."""

import gzip
import json
import zlib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

Record = dict[str, Any]

LABELS_FOLDER = Path(__file__).parents[2] / "labels"
CORPUS = "corpus/issues-train"
TRACKERS = ["git-annex", "indico", "rawr", "rear", "xmrig"]
ONE_PROJECT_IN = 12  # is held back for validation
_TEST_PROJECTS = {"neovim", "xamarin-studio", "fsharp-uservoice"}
_SPAN_KEYS = ("part", "start", "end", "role", "info_type")


def read_records(data: Path, name: str) -> Iterator[Record]:
    with gzip.open(data / f"{name}.jsonl.gz") as lines:
        yield from map(json.loads, lines)


def read_labels(name: str) -> Iterator[Record]:
    return read_records(LABELS_FOLDER, name)


def names_in(data: Path, folder: str) -> list[str]:
    stems = (path.name.removesuffix(".jsonl.gz") for path in (data / folder).glob("*.jsonl.gz"))
    return [f"{folder}/{stem}" for stem in sorted(stems) if stem not in _TEST_PROJECTS]


def one_in(count: int, name: str) -> bool:
    return zlib.crc32(name.encode()) % count == 0


def with_labels(data: Path, name: str) -> Iterator[Record]:
    """The file's records. `kind` is the labelling model's, or absent, and the record's own is `given_kind`."""
    annotated = {r["id"]: r for r in read_records(data, "corpus/annotated-train")} if name == CORPUS else {}
    for record in read_records(data, name):
        # TensorFlow is one of NLBSE'24's projects, on which the model is tested.
        if "tensorflow" not in record["project"].lower():
            given = {"given_kind": record.pop("kind", None)}
            yield record | _added().get((name, record["id"]), {}) | annotated.get(record["id"], {}) | given


def comparable_records(data: Path) -> Iterator[Record]:
    """Every training post. One that stands in several files comes once from each, with that file's labels."""
    for name in [CORPUS, *names_in(data, "feedback/unlabelled")]:
        yield from (record for record in with_labels(data, name) if not record.get("non_latin"))
    for name in [*names_in(data, "marked-duplicates"), *names_in(data, "groups/train")]:
        yield from read_records(data, name)
    yield from read_labels("written")


@cache
def _added() -> dict[tuple[str, str], Record]:
    added: dict[tuple[str, str], Record] = {}
    for row in read_labels("sentences"):
        spans = [dict(zip(_SPAN_KEYS, span, strict=True)) for span in row.get("spans", [])]
        added[CORPUS, row["id"]] = {"kind": row["kind"], "sentences": spans}
    for row in [*read_labels("cards"), *read_labels("reviews")]:
        added.setdefault((row["file"], row["id"]), {}).update(kind=row["kind"], card=row["card"])
    return added

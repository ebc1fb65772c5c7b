"""The folder that `analyze --ray` writes. It is read only if it is whole."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, ClassVar, Self

import msgspec
from msgspec import field

from threadsift.core.errors import SourceError
from threadsift.core.plurals import counted
from threadsift.sources.combining import Found
from threadsift.sources.reading import Origin, Run, Skip

# pyarrow's data sets pass over names that begin so.
PLAN_FILE = "_threadsift.json"
PROBLEMS_FILE = "_problems.txt"
RECEIPTS_FOLDER = "_receipts"
VECTORS_FOLDER = "_vectors"

_FORMAT_VERSION = 1


class _Stored(msgspec.Struct):
    """It goes through `json`, since msgspec's own JSON refuses the lone surrogates of file names and quoted text."""

    cure: ClassVar[str]

    def to_json(self) -> bytes:
        return json.dumps(msgspec.to_builtins(self), indent=1).encode()

    @classmethod
    def from_json(cls, content: bytes, name: str) -> Self:
        try:
            stored = msgspec.convert(json.loads(content), dict[str, Any])
            if stored.get("format_version", _FORMAT_VERSION) != _FORMAT_VERSION:
                raise SourceError(f"{name} was written by another version of threadsift. Use that version.")
            return msgspec.convert(stored, cls)
        except (ValueError, msgspec.ValidationError):
            raise SourceError(f"{name} is damaged. {cls.cure}") from None


class PlannedFile(msgspec.Struct, frozen=True):
    name: str
    short_name: str
    keys: list[str]  # one for each of its shards


class Plan(_Stored, kw_only=True):
    """What the folder holds once it is whole. It is written before any part."""

    cure = "Copy it again, or analyze into a new folder."

    format_version: int = _FORMAT_VERSION
    settings: dict[str, Any]  # all that the results depend on, besides the input
    shard_records: int
    files: list[PlannedFile]
    problems: list[str]  # with what is in no shard

    @property
    def parts(self) -> dict[str, str]:
        """By its key, the file name of each shard's result. The names sort in input order."""
        keys = [key for file in self.files for key in file.keys]
        return {key: f"part-{index:07}-{key}.jsonl" for index, key in enumerate(keys)}


class Receipt(_Stored, forbid_unknown_fields=True):
    """What became of a shard. It is written after the part, and the shard is finished once both are there."""

    cure = "Delete it, and run the same analyze command again."

    threads: int = 0
    comments: int = 0
    absent_comments: int = 0
    internal_errors: int = 0
    skipped: dict[str, int] = field(default_factory=dict)  # by the name of a `Skip`
    left_out: dict[str, int] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    worker: str = ""
    began: float = 0
    ended: float = 0


def receipt_name(key: str) -> str:
    return f"{RECEIPTS_FOLDER}/{key}"


def read_results(folder: Path, run: Run, read_file: Callable[[Origin], Iterator[Found]]) -> Iterator[Found]:
    """Threads come under the name of the file that they were analyzed from, so that repeats are told as they were."""
    plan = Plan.from_json((folder / PLAN_FILE).read_bytes(), str(folder / PLAN_FILE))
    parts = {key: folder / name for key, name in plan.parts.items()}
    finished = sum(part.is_file() and (folder / receipt_name(key)).is_file() for key, part in parts.items())
    if finished < len(parts):
        partial = f", or name {folder / 'part-*.jsonl'} to read what is there"
        raise SourceError(
            f"{folder} is unfinished: it has {finished:,} of {counted(len(parts), 'shard', 'shards')}. "
            f"Run the same analyze command again{partial if finished else ''}."
        )
    problems = len(plan.problems)
    for file in plan.files:
        source = Origin(file.name, None, file.short_name, run)
        for key in file.keys:
            receipt = Receipt.from_json((path := folder / receipt_name(key)).read_bytes(), str(path))
            problems += len(receipt.problems)
            run.tally.vector_files.append(folder / VECTORS_FOLDER / key)
            threads = 0
            for _, thread in read_file(Origin(str(parts[key]), parts[key], parts[key].name, run)):
                threads += 1
                yield source, thread
            if threads < receipt.threads:
                raise SourceError(
                    f"{parts[key]} has {threads:,} of the {receipt.threads:,} threads that were written to it. "
                    "Copy it again, or delete it and run the same analyze command again."
                )
    if problems:
        run.tally.skipped[Skip.BAD_RECORD] += problems
        run.tally.warnings.append(f"Some input could not be analyzed: see {folder / PROBLEMS_FILE}.")

"""Files and folders on any file system that pyarrow knows, under names that hold no credentials."""

import os
import re
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self
from urllib.parse import quote, unquote

from pyarrow import ArrowException
from pyarrow.fs import FileSelector, FileSystem, FileType, LocalFileSystem

from threadsift.core.errors import ThreadsiftError
from threadsift.sources import source_name

DRAFT = re.compile(r"\.threadsift-[0-9a-f]+\.tmp")
_URI = re.compile(r"[a-z][\w+.-]+://", re.IGNORECASE)
_SHORTEST_SECRET = 6  # to hide "http" or "true" would only garble a message


@dataclass(frozen=True)
class Place:
    name: str  # as messages and the result folder give it
    path: str = field(repr=False)
    system: Any = field(repr=False, compare=False)
    hidden: tuple[str, ...] = field(default=(), repr=False)  # what the URI had, and `name` has not

    @classmethod
    def of(cls, given: str) -> Self:
        if not _URI.match(given):
            path = Path(os.path.abspath(given)).as_posix()  # noqa: PTH100 (a link may lead elsewhere on another node)
            return cls(path, path, LocalFileSystem())
        unresolved = cls(source_name(given).rstrip("/"), "", None, _hidden_in(given))
        with unresolved.explained("opened"):
            system, path = FileSystem.from_uri(given)
        return replace(unresolved, path=path.rstrip("/"), system=system)

    def __truediv__(self, relative: str) -> Self:
        return replace(self, name=f"{self.name}/{relative}", path=f"{self.path}/{relative}")

    def info(self) -> Any:
        with self.explained("read"):
            return self.system.get_file_info(self.path)

    def files(self) -> dict[str, int]:
        """The size of each file below this folder, by its path within it."""
        with self.explained("listed"):
            found = self.system.get_file_info(FileSelector(self.path, recursive=True, allow_not_found=True))
        root = self.path.strip("/")
        return {
            info.path.lstrip("/").removeprefix(root).lstrip("/"): info.size
            for info in found
            if info.type == FileType.File
        }

    def holds(self, other: "Place") -> bool:
        resolve = os.path.realpath if isinstance(self.system, LocalFileSystem) else str
        return self.system.type_name == other.system.type_name and f"{resolve(other.path)}/".startswith(
            f"{resolve(self.path)}/"
        )

    def open(self) -> Any:
        return self.system.open_input_file(self.path)

    def read(self) -> bytes:
        with self.explained("read"), self.open() as file:
            return bytes(file.read())

    def write(self, chunks: Iterable[bytes]) -> None:
        """The file appears whole or not at all. An object store would keep what a broken stream had written so far.

        Not by `core.files`, which clears away unlocked drafts: nodes share this folder, but often not their locks.
        """
        draft = f"{self.path.rpartition('/')[0]}/.threadsift-{secrets.token_hex(8)}.tmp"
        with self.explained("written"):
            try:
                with self.system.open_output_stream(draft, compression=None, buffer_size=1 << 20) as file:
                    for chunk in chunks:
                        file.write(chunk)
                if isinstance(self.system, LocalFileSystem):
                    with Path(draft).open("rb+") as written:
                        os.fsync(written.fileno())
                self.system.move(draft, self.path)
            except BaseException:
                with suppress(OSError):
                    self.system.delete_file(draft)
                raise

    def delete(self) -> None:
        with self.explained("deleted"), suppress(FileNotFoundError):
            self.system.delete_file(self.path)

    @contextmanager
    def explained(self, action: str) -> Iterator[None]:
        try:
            yield
        except (OSError, ArrowException, ValueError, ImportError) as error:
            cause = os.strerror(error.errno) if isinstance(error, OSError) and error.errno else str(error)
            raise ThreadsiftError(
                f"{self.name} cannot be {action} ({self.scrubbed(cause).rstrip('.')}). Check the path and your access."
            ) from None

    def scrubbed(self, message: str) -> str:
        """Libraries quote the URI, or pieces of it, in their errors."""
        for secret in self.hidden:
            message = message.replace(secret, "***")
        return message


def _hidden_in(uri: str) -> tuple[str, ...]:
    """The longest first."""
    rest = uri.partition("://")[2]
    login, query = rest.rpartition("@")[0], rest.partition("?")[2]
    values = [pair.partition("=")[2] for pair in query.split("&")]
    pieces = [piece for piece in (*login.split(":", 1), *values) if len(piece) >= _SHORTEST_SECRET]
    spellings = {spell(piece) for piece in (login, query, *pieces) if piece for spell in (str, unquote, quote)}
    return tuple(sorted(spellings, key=len, reverse=True))

"""Opens a source, and hands it to the reader for its format."""

import gzip
import io
import json
import os
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any

from threadsift.errors import SourceError
from threadsift.sources.document import read_document
from threadsift.sources.json_threads import read_json_threads
from threadsift.threads import Thread

GH_COMMAND = "gh issue list --limit 1000 --json number,title,body,author,comments,url,state"

_HEAD_BYTES = 4096
_JSON_SUFFIXES = {".json", ".jsonl", ".ndjson"}
_MARKDOWN_SUFFIXES = {".md", ".markdown"}
_TEXT_SUFFIXES = {"", ".txt", ".text", ".rst", *_MARKDOWN_SUFFIXES}
# Perhaps after a stray line or two, which the JSON reader will then name.
_STARTS_AS_JSON = re.compile(
    r"""\s*(?:\[\s*(?:\{|\]\s*$)|\{\s*["'}]|(?:.*\n){1,3}(?:\[\s*)?\{\s*"(?:id|number|title|body|author)":)"""
)
# Read as one document, these would give a wrong answer with no warning.
_ANOTHER_FORMAT = re.compile(
    r"""\s*(?:<\?xml|<!doctype|<html|<rss|PK\x03\x04|%PDF|From .*\d\d:\d\d:\d\d \d{4}|\d+\t(?:open|closed)\t"""
    r"""|(?:"?\w[\w /()-]*+"?[,;\t])*"?(?:id|key|title|summary|description|body|text)"?[,;\t]\S)""",
    re.IGNORECASE,
)


def read(source: str | os.PathLike[str]) -> Iterator[Thread]:
    """Stream the threads of a file, or of standard input for "-". Either may be gzipped.

    It reads threadsift's JSON Lines, the output of `gh issue list --json`, and one text or Markdown document.
    """
    path = None if source == "-" else Path(source)
    name = source_name(source)
    try:
        with _open(path) as stream:
            yield from _read_stream(stream, path, name)
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise SourceError(f"{name} is a damaged gzip file ({error}). Download or export it again.") from None
    except FileNotFoundError:
        cure = f"For a GitHub repository, run: {GH_COMMAND} --repo OWNER/REPO | threadsift digest -"
        is_repository = re.fullmatch(r"https?://.*|[\w-]+/[\w-]+", os.fspath(source))
        raise SourceError(f"{name}: no such file. {cure if is_repository else 'Check the path.'}") from None
    except IsADirectoryError:
        raise SourceError(f"{name} is a folder. Name the files in it instead.") from None
    except OSError as error:
        raise SourceError(f"{name} cannot be read: {error.strerror}.") from None


def source_name(source: str | os.PathLike[str]) -> str:
    return "standard input" if source == "-" else os.fspath(source)


def _open(path: Path | None) -> AbstractContextManager[Any]:
    return path.open("rb") if path else nullcontext(sys.stdin.buffer if sys.stdin else io.BytesIO())


def _read_stream(stream: io.BufferedIOBase, path: Path | None, name: str) -> Iterator[Thread]:
    head, stream = _peek(stream)
    if head.startswith(b"\x1f\x8b"):
        head, stream = _peek(gzip.GzipFile(fileobj=stream))
    encoding = json.detect_encoding(head)
    start = head.decode(encoding, errors="replace")
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix if path else ""

    is_markdown = suffix in _MARKDOWN_SUFFIXES
    if suffix in _JSON_SUFFIXES or (not is_markdown and _STARTS_AS_JSON.match(start)):
        yield from read_json_threads(stream, encoding, name)
    elif suffix in _TEXT_SUFFIXES and (is_markdown or not _ANOTHER_FORMAT.match(start)):
        yield from read_document(stream, name, path.name if path else "stdin", is_plain=suffix in (".txt", ".text"))
    else:
        raise SourceError(
            f"{name} is in a format that threadsift does not read. Give it JSON Lines, a .md or .txt file, "
            f"or the output of: {GH_COMMAND}"
        )


def _peek(stream: io.BufferedIOBase) -> tuple[bytes, io.BufferedReader]:
    """The first bytes, and a stream that still begins with them. A pipe's own `peek` may give just one."""
    head = stream.read(_HEAD_BYTES)
    return head, io.BufferedReader(_Rejoined(head, stream))


class _Rejoined(io.RawIOBase):
    def __init__(self, head: bytes, rest: io.BufferedIOBase) -> None:
        self._head, self._rest = io.BytesIO(head), rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        return self._head.readinto(buffer) or self._rest.readinto1(buffer)

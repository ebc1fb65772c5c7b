"""Tells a file's format from its content, or failing that its name, and hands it to the reader."""

import re
from collections.abc import Iterator
from typing import IO

from threadsift.core.errors import SourceError
from threadsift.core.threads import Thread
from threadsift.sources.formats.document import read_document
from threadsift.sources.formats.json_threads import read_json_threads
from threadsift.sources.formats.mail.archive import collect_mail, starts_as_mail
from threadsift.sources.formats.tables.delimited import looks_like_a_table, read_delimited
from threadsift.sources.formats.tables.html_tables import read_html_tables
from threadsift.sources.formats.xml_threads import read_xml_threads
from threadsift.sources.parsing.decoding import Text, is_wide
from threadsift.sources.reading import NotAnExportError, Origin

_GH_COMMAND = "gh issue list --limit 1000 --json number,title,body,author,comments,url,state"

_JSON_SUFFIXES = {".json", ".jsonl", ".ndjson"}
_TABLE_SUFFIXES = {".csv", ".tsv", ".tab"}
_MARKDOWN_SUFFIXES = {".md", ".markdown"}
_TEXT_SUFFIXES = {"", ".txt", ".text", ".rst"}
# Perhaps after a stray line or two, which the JSON reader will then name.
_JSON = re.compile(
    r"""\s*+(?:(?:\[\s*+)++(?:\{|\]\s*$)|\{\s*["'}]|(?:.*\n){1,3}(?:\[\s*)?\{\s*"(?:id|number|title|body|author)":)"""
)
_PROLOGUE = r"\s*+(?:(?:<\?.*?\?>|<!--.*?-->)\s*+)*+"
_HTML = re.compile(_PROLOGUE + r"<(?:!doctype\s+html|html|head|meta|body|table)\b", re.IGNORECASE | re.DOTALL)
_XML = re.compile(rf"\s*+<\?xml|{_PROLOGUE}<(?:!DOCTYPE|rss|bugzilla|issues|tickets)\b", re.DOTALL)
_GH_LISTING = re.compile(r"\d+\t(?:open|closed)\t", re.IGNORECASE)


def read_content(stream: IO[bytes], head: bytes, origin: Origin) -> Iterator[Thread]:
    if starts_as_mail(head.removeprefix(b"\xef\xbb\xbf").decode("latin-1")) and not is_wide(head):
        collect_mail(stream, origin)  # as bytes: each mail names its own encoding
        return
    text = Text(stream, origin)
    if origin.suffix in _MARKDOWN_SUFFIXES:
        yield from read_document(text, origin)
    elif not text.head.strip() and text.is_all_in_head():
        return
    elif starts_as_mail(text.head):
        collect_mail((line.encode() for line in text.lines()), origin)
    elif _JSON.match(text.head):
        yield from read_json_threads(text, origin)
    elif _HTML.match(text.head):
        yield from read_html_tables(text, origin)
    elif _XML.match(text.head):
        yield from read_xml_threads(text, origin)
    elif _GH_LISTING.match(text.head):
        raise SourceError(f"{origin.name} is gh's listing for people, which has no bodies. Run: {_GH_COMMAND}")
    elif origin.suffix in _TABLE_SUFFIXES or looks_like_a_table(text.head, origin.run.hints):
        yield from read_delimited(text, origin)
    elif origin.suffix in _JSON_SUFFIXES:
        yield from read_json_threads(text, origin)
    elif origin.suffix in _TEXT_SUFFIXES and not text.head.startswith("%PDF"):
        yield from read_document(text, origin)
    else:
        raise NotAnExportError(
            f"{origin.name} is in a format that threadsift does not read. Give it a tracker's export (JSON, XML, CSV "
            "or xlsx), a mail archive, or a .md or .txt file."
        )

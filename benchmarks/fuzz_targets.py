"""What is fuzzed, and what must hold. A target raises when it does not."""

import gzip
import io
import json
import tempfile
import zipfile
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from functools import cache
from pathlib import Path

from tokenizers import Tokenizer

from benchmarks import fuzz_seeds
from threadsift import Markup, Thread, ThreadsiftError, read
from threadsift.core.records import from_record, to_record
from threadsift.model import inputs
from threadsift.model.manifest import BUNDLED_FOLDER, TOKENIZER_FILE
from threadsift.model.tokenizing import SentenceTokenizer
from threadsift.sources import Tally
from threadsift.sources.parsing.dates import readings
from threadsift.sources.parsing.html_text import to_markdown
from threadsift.sources.parsing.html_tokens import tokens
from threadsift.sources.reading import Skip
from threadsift.sources.trackers.jira.documents import document_markdown


def markdown(data: bytes) -> None:
    tokenizer, ours = _tokenizers()
    for unit in _units(data, Markup.MARKDOWN):
        text = inputs.encoder_text(unit.segment)
        assert ours(text) == tuple(tokenizer.encode(text).ids), "not the tokenizer's own tokens"


def jira_and_plain(data: bytes) -> None:
    _units(data, Markup.JIRA)
    _units(data, Markup.PLAIN)


def html(data: bytes) -> None:
    text = _text(data)
    try:
        document = json.loads(text)
    except (ValueError, RecursionError):
        document = None
    written = document_markdown(document) if isinstance(document, dict) else to_markdown(text)
    assert "\x00" not in written, "a mark of ours is left"
    whole = list(tokens([text]))
    assert whole == list(tokens(text[start : start + 7] for start in range(0, len(text), 7))), "chunks matter"
    position = 0
    for token in whole:
        position = text.index(token.source, position) + len(token.source)


def records(data: bytes) -> None:
    _read(data, "export.json")


def tables_and_mail(data: bytes) -> None:
    _read(data, "export.csv")
    for date in readings(_text(data[-40:])).values():
        datetime.fromisoformat(date)


def sheets(data: bytes) -> None:
    """The input is the XML of a sheet, so that a mutation does not merely break the archive's checksum."""
    _read(_workbook(data), "export.xlsx")


def packed(data: bytes) -> None:
    """The first byte picks a container for a table. Each further three overwrite one of its bytes, or cut it."""
    content = bytearray(_containers()[sum(data[:1]) % len(_containers())])
    for start in range(1, min(len(data), 30) - 2, 3):
        place = int.from_bytes(data[start : start + 2]) % max(1, len(content))
        content[place : None if data[start + 2] == 1 else place + 1] = data[start + 2 : start + 3]
    _read(bytes(content), "export")


TARGETS: dict[str, tuple[Callable[[bytes], None], list[str]]] = {
    "markdown": (markdown, fuzz_seeds.MARKDOWN),
    "jira-and-plain": (jira_and_plain, fuzz_seeds.JIRA_AND_PLAIN),
    "html": (html, fuzz_seeds.HTML),
    "records": (records, fuzz_seeds.RECORDS),
    "tables-and-mail": (tables_and_mail, fuzz_seeds.TABLES_AND_MAIL),
    "sheets": (sheets, fuzz_seeds.SHEETS),
    "packed": (packed, list("01234")),
}


def _zipped(members: dict[str, bytes | str]) -> bytes:
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, member in members.items():
            archive.writestr(zipfile.ZipInfo(name), member, zipfile.ZIP_DEFLATED)
    return content.getvalue()


def _workbook(sheet: bytes) -> bytes:
    if b"office:" in sheet:
        return _zipped(fuzz_seeds.AROUND_ODS | {"content.xml": sheet})
    return _zipped(fuzz_seeds.AROUND_XLSX | {"xl/worksheets/s.xml": sheet})


@cache
def _containers() -> list[bytes]:
    import xlwt

    table, old = fuzz_seeds.TABLES_AND_MAIL[0].encode(), xlwt.Workbook()
    sheet = old.add_sheet("S")
    for number, cell in enumerate(["Title", "Tabs", 1.5]):
        sheet.write(number, 0, cell)
    old.save(xls := io.BytesIO())
    archive = _zipped({"a/b.csv": table, "c.csv.gz": (zipped := gzip.compress(table, mtime=0))})
    return [zipped, archive, xls.getvalue(), *(_workbook(sheet.encode()) for sheet in fuzz_seeds.SHEETS)]


def _text(data: bytes) -> str:
    return data.decode(errors="surrogateescape")  # so that there are lone surrogates too


def _units(data: bytes, markup: Markup) -> list[inputs.Unit]:
    """The first line is the title."""
    title, _, body = _text(data).partition("\n")
    thread = Thread(id="1", title=title, body=body, markup=markup)
    units = list(inputs.read_units(thread))
    ends = {"title": 0, 0: 0}
    for unit in units:
        segment = unit.segment
        assert ends[unit.part] <= segment.start < segment.end <= len(thread.text_of(unit.part)), "offsets"
        ends[unit.part] = segment.end
        source = thread.text_of(unit.part)[segment.start : segment.end]
        if "&" not in source:  # entities are spelled out
            assert all(
                shown == written for shown, written in zip(segment.masked, source, strict=True) if shown.isalnum()
            )
        assert segment.text.encode(), "an empty sentence"
        assert min(segment.text) >= " ", "a mark of ours is left"
    return units


def _read(data: bytes, name: str) -> None:
    path = Path(_folder().name, "channel", name)
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(data)
    tally = Tally()
    with suppress(ThreadsiftError):
        for thread in read(path, tally=tally):
            written = json.loads(json.dumps(to_record(thread)))
            assert from_record(written).text_of(0) == thread.text_of(0), "our own output reads back otherwise"
    assert not tally.skipped[Skip.BAD_RECORD], tally.warnings[-1].partition("failed on it")[2]


@cache
def _folder() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory()


@cache
def _tokenizers() -> tuple[Tokenizer, SentenceTokenizer]:
    tokenizer = Tokenizer.from_file(str(BUNDLED_FOLDER / TOKENIZER_FILE))
    return tokenizer, SentenceTokenizer(tokenizer)

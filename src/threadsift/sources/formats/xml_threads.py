"""Streams the threads of trackers' XML. Nothing is ever fetched, and no entity is expanded."""

import re
from collections.abc import Iterator
from html.entities import html5
from typing import Any, NoReturn
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from threadsift.core.records import RecordError
from threadsift.core.threads import Thread
from threadsift.sources.formats.tables.flat_records import Item, read_records
from threadsift.sources.parsing.decoding import Text
from threadsift.sources.parsing.fields import Record
from threadsift.sources.reading import NotAnExportError, Origin
from threadsift.sources.trackers.registry import XML_EXPORTS

# By the root, the element that holds one thread.
_ELEMENTS = {f"{tag}s": tag for tag in ("issue", "ticket", "idea", "suggestion", "request", "post", "review")}
_ELEMENTS |= {root: export.element for root, export in XML_EXPORTS.items()}
# XML forbids these, but trackers copy them from pasted logs.
_CONTROL_CHARACTERS = re.compile(
    r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]|&#(?:0*(?:[0-8]|1[124-9]|2\d|3[01])|x0*(?:[0-8bcefBCEF]|1\w));"
)
# Nor may a reference name half of a character, as Java writes the two halves of an emoji.
_HALVES = re.compile(r"(?:&#(?:5[5-7][0-9]{3}|x[dD][89a-fA-F][0-9a-fA-F]{2});)++")
_FIRST_HALF = r"&#(?:55[2-9][0-9]{2}|56[0-2][0-9]{2}|563[01][0-9]|x[dD][89abAB][0-9a-fA-F]{2});"
_UNFINISHED = re.compile(rf"(?:{_FIRST_HALF})?(?:&[#\w]{{0,12}})?\Z")


def read_xml_threads(text: Text, origin: Origin) -> Iterator[Thread]:
    return read_records(_items(text, origin), origin)


def _items(text: Text, origin: Origin) -> Iterator[Item]:
    parser = _Parser(origin, blank_lines=text.head[: len(text.head) - len(text.head.lstrip())].count("\n"))
    for line, element in parser.elements(text):
        assert parser.root is not None
        export, item = XML_EXPORTS.get(parser.root.tag), None
        try:
            with origin.translating(line):
                item = export.thread_of(element, parser.root, origin.run.tally) if export else _record(element)
        except RecordError as error:
            raise NotAnExportError(str(origin.error(line, f"{error}."))) from None
        if item:
            yield line, item


def _record(element: Element) -> Record:
    """As its JSON would be. YouTrack names its fields in an attribute, and has no list around its comments."""
    record: Record = dict(element.attrib)
    for child in element:
        if child.tag == "comment":
            record.setdefault("comments", []).append(_value(child))
        else:
            record[child.get("name", child.tag) if child.tag == "field" else child.tag] = _value(child)
    return record


def _value(element: Element) -> Any:
    text = (element.text or "").strip()
    tags = {child.tag for child in element}
    if tags and (element.get("type") == "array" or tags <= {"value", element.tag[:-1]}):
        items = list(map(_value, element))
        return items[0] if len(items) == 1 and element[0].tag == "value" else items
    if text and not len(element) and element.tag != "comment":
        return {"true": True, "false": False}.get(text, text)
    is_empty = element.tag == "field" or "nil" in element.attrib or ("type" in element.attrib and not len(element))
    return None if is_empty else _record(element) | ({"text": text} if text else {})


def _before_last_references(chunk: str) -> int:
    """A reference, or a pair of them, may go on in the next chunk."""
    found = _UNFINISHED.search(chunk, max(0, len(chunk) - 32))
    return found.start() if found else len(chunk)


def _allowed(xml: str) -> str:
    return _HALVES.sub(_whole_characters, _CONTROL_CHARACTERS.sub("", xml))


def _whole_characters(references: re.Match[str]) -> str:
    numbers = references[0].replace("&#", "").lower().split(";")[:-1]
    halves = "".join(chr(int(number.replace("x", "0x"), 0)) for number in numbers)
    return halves.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")


class _Parser:
    def __init__(self, origin: Origin, blank_lines: int) -> None:
        self.root: Element | None = None
        self._origin, self._blank_lines = origin, blank_lines
        self._builder: TreeBuilder | None = None
        self._depth = self._start_line = 0  # of the thread's element that is open
        self._done: list[tuple[int, Element]] = []
        # Expat fetches nothing by itself, and is given no handler that would.
        self._expat = expat.ParserCreate("utf-8")
        self._expat.buffer_text = True
        self._expat.StartElementHandler = self._start
        self._expat.EndElementHandler = self._end
        self._expat.CharacterDataHandler = self._data
        self._expat.EntityDeclHandler = self._refuse_entity
        self._expat.SkippedEntityHandler = lambda name, _: self._data(html5.get(f"{name};", f"&{name};"))

    def elements(self, text: Text) -> Iterator[tuple[int, Element]]:
        is_at_end, is_at_start, held = False, True, ""
        try:
            for chunk in text.chunks:
                chunk, is_at_start = held + (chunk.lstrip() if is_at_start else chunk), False
                cut = _before_last_references(chunk)
                chunk, held = chunk[:cut], chunk[cut:]
                self._expat.Parse(_allowed(chunk), False)
                yield from self._take()
            self._expat.Parse(_allowed(held), False)
            is_at_end = True
            self._expat.Parse("", True)
            yield from self._take()
        except expat.ExpatError as error:
            yield from self._take()
            cause = expat.ErrorString(error.code)
            problem = "the file is cut short" if is_at_end else f"this is not well-formed XML ({cause})"
            raise self._origin.error(error.lineno + self._blank_lines, f"{problem}. Export it again.") from None

    def _take(self) -> list[tuple[int, Element]]:
        done, self._done = self._done, []
        return done

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        if self.root is None:
            if tag not in _ELEMENTS:
                raise NotAnExportError(
                    f"{self._origin.name} is XML of a kind that threadsift does not read (<{tag}>). It reads Jira's, "
                    "Bugzilla's, and lists such as <issues>; from other tools, export CSV or xlsx."
                )
            self.root = Element(tag, attributes)
        elif not self._builder and tag == _ELEMENTS[self.root.tag]:
            self._builder, self._start_line = TreeBuilder(), self._expat.CurrentLineNumber + self._blank_lines
        if self._builder:
            self._depth += 1
            self._builder.start(tag, attributes)

    def _end(self, tag: str) -> None:
        if self._builder:
            element = self._builder.end(tag)
            self._depth -= 1
            if not self._depth:
                self._done.append((self._start_line, element))
                self._builder = None

    def _data(self, data: str) -> None:
        if self._builder:
            self._builder.data(data)

    def _refuse_entity(self, name: str, *_: object) -> NoReturn:
        problem = f"this XML declares the entity {name!r:.40}, as no tracker's export does. Remove its DOCTYPE."
        raise self._origin.error(self._expat.CurrentLineNumber + self._blank_lines, problem)

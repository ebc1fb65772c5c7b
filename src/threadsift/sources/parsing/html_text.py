"""HTML into Markdown."""

import re
from dataclasses import dataclass, field

from threadsift.sources.parsing.html_tokens import tokens, unescaped

_VOID = {"br", "hr", "img", "input", "meta", "link", "col", "source", "wbr", "area", "base", "embed", "track"}
_BLOCKS = {"p", "div", "section", "article", "aside", "details", "summary", "figure", "dl", "dt", "dd", "center"}
_MARKS = {"b": "**", "strong": "**", "i": "*", "em": "*", "del": "~~", "s": "~~", "strike": "~~"}
_CODE = {"code", "tt", "kbd", "samp"}
_UNSEEN = {"script", "style", "head", "title", "svg", "template"}
# What Discourse and Jira draw around the writer's words.
_FURNITURE = {"meta", "quote-controls", "codeHeader", "aui-lozenge", "icon", "avatar", "rendericon", "anchor"}
_ENDS_ITS_LIKE = {"p", "li", "td", "th", "tr"}
_ENDS_THE_HEAD = {"body", "table", "ul", "ol", "pre", "blockquote", *_BLOCKS}  # since </head> may be left out
_SPECIAL = re.compile(r"[*`]|(?<!\w)_|_(?!\w)|<(?=[A-Za-z/!])|\](?=[(\[])|~(?=~)")
_DEEPEST = 100
# Each level of these marks every line inside it anew, so deeper ones are written at this depth.
_INDENTING = {"blockquote", "li"}
_MOST_INDENTS = 20


def to_markdown(html: str) -> str:
    converter = _Converter()
    for token in tokens([html]):
        if token.kind == "start":
            converter.start(token.name, token.attributes())
        elif token.kind == "end":
            converter.end(token.name)
        else:
            converter.text(unescaped(token.source))
    return converter.markdown()


@dataclass(slots=True)
class _Element:
    tag: str
    attributes: dict[str, str] = field(default_factory=dict)
    pieces: list[str] = field(default_factory=list)
    is_code: bool = False
    children: int = 0
    indents: tuple[str, ...] = ()  # the quotes and list items that it is in, or is

    @property
    def classes(self) -> set[str]:
        return set((self.attributes.get("class") or "").split())


class _Converter:
    def __init__(self) -> None:
        self._open = [_Element("")]

    def markdown(self) -> str:
        self._close_down_to(1)
        return _tidied("".join(self._open[0].pieces)).replace("\x00", "")

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        current = self._open[-1].tag
        if (tag in _ENDS_ITS_LIKE and current == tag) or (current == "head" and tag in _ENDS_THE_HEAD):
            self._close_down_to(len(self._open) - 1)
        if tag in _VOID or len(self._open) <= _DEEPEST:
            parent = self._open[-1]
            is_code = parent.is_code or tag == "pre" or tag in _CODE
            indents = (*parent.indents, tag) if tag in _INDENTING else parent.indents
            self._open.append(_Element(tag, attributes, is_code=is_code, indents=indents))
        if tag in _VOID:
            self._close_down_to(len(self._open) - 1)

    def end(self, tag: str) -> None:
        for depth in range(len(self._open) - 1, 0, -1):
            if self._open[depth].tag == tag:
                self._close_down_to(depth)
                return

    def text(self, data: str) -> None:
        element = self._open[-1]
        if not element.is_code:
            words = re.split(r"(https?://\S+)", re.sub(r"\s+", " ", data))
            data = "".join(word if index % 2 else _SPECIAL.sub(r"\\\g<0>", word) for index, word in enumerate(words))
        element.pieces.append(data)

    def _close_down_to(self, depth: int) -> None:
        while len(self._open) > depth:
            element = self._open.pop()
            self._open[-1].pieces.append(_rendered(element, self._open[-1]))


def _rendered(element: _Element, parent: _Element) -> str:
    tag, text, classes = element.tag, "".join(element.pieces), element.classes
    if tag in _UNSEEN or classes & _FURNITURE or ("title" in classes and parent.tag == "aside"):
        return ""
    if tag == "br":
        return "\n"
    if parent.is_code:
        return text + "\n" if tag in _BLOCKS else text
    if tag == "pre":
        fence = "`" * max(3, _longest_ticks(text) + 1)
        return _block(f"{fence}\n{_kept(text.strip(chr(10)).rstrip())}\n{fence}") if text.strip() else ""
    if tag in _CODE:
        ticks = "`" * (_longest_ticks(text) + 1)
        return _wrapped(re.sub(r"\s+", " ", text), *((f"{ticks} ", f" {ticks}") if len(ticks) > 1 else ("`", "`")))
    if tag in _MARKS:
        return text if "\n" in text.strip() else _wrapped(text, _MARKS[tag], _MARKS[tag])
    if tag == "a":
        return _link(text, element.attributes.get("href") or "", classes)
    if tag == "img":
        alt = re.sub(r"[\[\]\s]+", " ", element.attributes.get("alt") or "")
        source = element.attributes.get("src") or ""
        return alt if classes & {"emoji", "emoticon"} else f"![{alt}]({'' if 'data:' in source else _address(source)})"
    if "onebox" in classes and tag == "aside":  # a preview of a page, in that page's words
        link = element.attributes.get("data-onebox-src") or (re.findall(r"https?://[^\s)]+", text) or [""])[0]
        return _block(link)
    return _structure(element, parent, text)


def _structure(element: _Element, parent: _Element, text: str) -> str:
    match element.tag:
        case "h1" | "h2" | "h3" | "h4" | "h5" | "h6":
            return _block(f"{'#' * int(element.tag[1])} {' '.join(text.split())}") if text.strip() else ""
        case "blockquote" | "li" if element.indents.count(element.tag) > _MOST_INDENTS:
            return _block(text)
        case "blockquote":
            return _block("\n".join(f"> {line}".rstrip() for line in _tidied(text).split("\n")))
        case "li":
            parent.children += 1
            bullet = f"{parent.children}. " if parent.tag == "ol" else "- "
            return bullet + re.sub(r"\n+", "\n\x00" + " " * len(bullet), _tidied(text)) + "\n"
        case "td" | "th":
            parent.children += 1
            return f" {' '.join(text.split()).replace('|', '¦')} |"
        case "tr":
            parent.children += 1
            return f"| {text.strip()}\n" + (f"|{' --- |' * element.children}\n" if parent.children == 1 else "")
        case "table":
            rows = _tidied(text).split("\n")
            return _block("\n".join(rows[:2] + [row for row in rows[2:] if not row.startswith("| --- |")]))
        case "hr":
            return _block("---")
        case tag:
            return _block(text) if tag in _BLOCKS or tag in ("ul", "ol") else text


def _link(text: str, address: str, classes: set[str]) -> str:
    label = text.strip()
    if not label or "\n" in label or not re.match(r"https?://", address) or classes & {"mention", "user-hover"}:
        return text
    return text if label == address else _wrapped(text, "[", f"]({_address(address)})")


def _address(address: str) -> str:
    return re.sub(r"[\s()]", lambda character: f"%{ord(character[0]):02X}", address)


def _wrapped(text: str, opening: str, closing: str) -> str:
    """Markdown wants the spaces outside the marks."""
    core = text.strip()
    return text.replace(core, opening + core + closing, 1) if core else text


def _block(text: str) -> str:
    return f"\n\n{text}\n\n"


def _kept(code: str) -> str:
    """A null before each line keeps its indent, and its blank lines, from being tidied away."""
    return "\x00" + code.replace("\n", "\n\x00")


def _tidied(text: str) -> str:
    return re.sub(r"\n{3,}", "\n\n", "\n".join(line.strip(" ") for line in text.split("\n"))).strip("\n")


def _longest_ticks(text: str) -> int:
    return max(map(len, re.findall(r"`+", text)), default=0)

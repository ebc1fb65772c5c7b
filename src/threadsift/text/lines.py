"""Reads a post line by line, and says what its markup makes of each."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import Enum, auto

from threadsift.core.labels import Markup
from threadsift.core.limits import LONGEST_SPAN
from threadsift.text import inline, masks, templates
from threadsift.text.blocks import mask_blocks
from threadsift.text.boundaries import sentence_ranges


class Form(Enum):
    TEXT = auto()
    ITEM = auto()  # the first line of a list item
    HEADING = auto()
    CODE = auto()
    GAP = auto()  # blank, or dropped


@dataclass(frozen=True, slots=True)
class Line:
    form: Form
    start: int = 0
    masked: str = ""
    indented: bool = False

    @property
    def end(self) -> int:
        return self.start + len(self.masked)


@dataclass(frozen=True, slots=True)
class _Syntax:
    mask_inline: Callable[[str], str]
    heading: re.Pattern[str]
    bullets: re.Pattern[str]
    bold_label: re.Pattern[str]


_NEVER = re.compile(r"(?!)")
_BULLETS = r"(?:(?:[-*+•]|\d{1,3}[.)])[ \t]++)++"
_SYNTAX = {
    Markup.MARKDOWN: _Syntax(
        inline.markdown,
        heading=re.compile(r"#{1,6}[ \t]++|#{2,6}(?=\w)|(?:<details>\s*+)?<(?:summary|h[1-6])>"),
        bullets=re.compile(_BULLETS),
        bold_label=re.compile(r"(\*\*|__).{1,300}?\1[ :]*+"),
    ),
    Markup.JIRA: _Syntax(
        inline.jira,
        heading=re.compile(r"[hH][1-6]\.[ \t]*+|#{2,6}[ \t]++(?=[A-Z]\w+(?: \w+){0,2}$)"),
        bullets=re.compile(rf"[*#-]++[ \t]++|{_BULLETS}"),
        bold_label=re.compile(r"\*[^*]{1,300}\*[ :]*+"),
    ),
    Markup.PLAIN: _Syntax(inline.plain, heading=_NEVER, bullets=re.compile(_BULLETS), bold_label=_NEVER),
}

_LINE = re.compile(
    r"^(?P<indent>[ \t\x00]*+)(?P<content>.*+)"
    r"(?:(?P<underline>\n(?:={3,}+|-{3,}+) *$)|(?P<table_rule>\n[ |:]*+-++[ :]*+\|[ |:-]*+$))?",
    re.MULTILINE,
)
_LOST_LINE_BREAK = re.compile("  (?![a-z])")  # what some exports leave of each CR LF
_CHECKBOX = re.compile(r"\[ ?[xX*✓✔]? ?\](?!\() *")
_LINK_DEFINITION = re.compile(r"""\[[^\[\]]++\]: *+(?=\S*[/.]\w)\S++(?: ++"[^"]*+")?$""")
_TABLE_CELL = re.compile(r"[^|]++")
_SAYS_SOMETHING = re.compile(r"[^\s\x00-\x04=*_~#|`-]")
_FEWEST_WORDS_IN_PROSE_CELL = 8
_TOO_MANY_WORDS_TO_UNDERLINE = 7
# Exports that lose line breaks run prose and logs together, so a longer line is judged sentence by sentence.
_LONGEST_LINE = 600

_GAP = Line(Form.GAP)


def read_lines(source: str, markup: Markup) -> Iterator[Line]:
    syntax = _SYNTAX[markup]
    text = masks.prepare(source)
    if "\n" not in text.strip() and text.count("  ") > 2:
        text = masks.substituted(_LOST_LINE_BREAK, lambda _: " \n", text)
    in_table = False
    for match in _LINE.finditer(mask_blocks(text, markup)):
        content, start = match["content"].rstrip(), match.start("content")
        in_table = "|" in content and (in_table or content[0] == "|" or bool(match["table_rule"]))
        if not content:
            yield _GAP
        elif content[0] == masks.BLOCK:
            yield Line(Form.CODE, start, content.rstrip(masks.HIDDEN))
        elif in_table:
            yield from _table_row(content, start, syntax)
        elif match["underline"] and content[-1] not in ".!" and not _has_words(content, _TOO_MANY_WORDS_TO_UNDERLINE):
            yield from _heading(syntax.mask_inline(content), start)
        else:
            indented = match["indent"].endswith(("  ", "\t"))
            yield from _text_line(content, start, syntax, indented)


def _text_line(content: str, start: int, syntax: _Syntax, indented: bool) -> Iterator[Line]:
    if not indented and (marker := syntax.heading.match(content)):
        yield from _heading(syntax.mask_inline(content[marker.end() :]), start + marker.end())
        return
    form = Form.TEXT
    if marker := syntax.bullets.match(content):
        form, content, start = Form.ITEM, content[marker.end() :], start + marker.end()
    if (checkbox := _CHECKBOX.match(content)) and templates.is_own_task(content[checkbox.end() :]):
        content, start = content[checkbox.end() :], start + checkbox.end()
    elif checkbox or _LINK_DEFINITION.match(content):
        yield _GAP
        return
    masked = syntax.mask_inline(content)
    if (label := syntax.bold_label.match(content)) and label.end() <= LONGEST_SPAN:
        cut = label.end()
        text = masks.visible(masked[:cut])
        if cut == len(content) and (form is Form.TEXT or text.endswith((":", "?"))):
            is_statement = text.endswith((".", "!")) and not templates.is_section_name(text) and "?" not in text
            if not is_statement:
                yield from _heading(masked, start)
                return
        elif (text.endswith((":", "?")) or text.count(" ") > 1) and templates.is_section_name(text):
            yield Line(Form.HEADING, start, masked[:cut])
            masked, start = masked[cut:], start + cut
    yield from _body_text(Line(form, start, masked, indented))


def _body_text(line: Line) -> Iterator[Line]:
    if len(line.masked) > _LONGEST_LINE:
        for start, end in sentence_ranges(line.masked):
            form = line.form if start == 0 else Form.TEXT
            yield Line(form, line.start + start, line.masked[start:end], line.indented)
        return
    text = masks.visible(line.masked)
    if not _SAYS_SOMETHING.search(text) or _is_all_boilerplate(text):
        yield _GAP
    elif (text[0].isupper() or text.endswith(":")) and templates.is_section_name(text):
        yield Line(Form.HEADING, line.start, line.masked)
    else:
        yield line


def _is_all_boilerplate(text: str) -> bool:
    """People often type on after a template's placeholder."""
    return templates.is_boilerplate(text) and (text.endswith("wrote:") or len(list(sentence_ranges(text))) == 1)


def _heading(masked: str, start: int) -> Iterator[Line]:
    if len(masked) > LONGEST_SPAN:
        yield from _body_text(Line(Form.ITEM, start, masked))
    elif not (text := masks.visible(masked)) or templates.is_boilerplate(text):
        yield _GAP
    else:
        yield Line(Form.ITEM if templates.is_stressed_prose(text) else Form.HEADING, start, masked)


def _has_words(text: str, count: int) -> bool:
    return len(text.split(maxsplit=count)) >= count


def _table_row(content: str, start: int, syntax: _Syntax) -> Iterator[Line]:
    for cell in _TABLE_CELL.finditer(syntax.mask_inline(content)):
        if _has_words(cell[0], _FEWEST_WORDS_IN_PROSE_CELL):
            yield _GAP
            yield from _body_text(Line(Form.TEXT, start + cell.start(), cell[0]))
    yield _GAP

"""Finds the list or the code that a sentence leads into."""

import re
import textwrap
from typing import NamedTuple

from threadsift.core.labels import Markup
from threadsift.digest.quotes import Excerpt
from threadsift.text import inline, masks

_MOST_ITEMS, _LONGEST_ITEM = 5, 200
_MOST_CODE_LINES, _LONGEST_CODE_LINE = 8, 160
_LONGEST_SEARCHED = 4000

_REST_OF_LINE = r"[ \t*_:]*+"
_BLOCK = re.compile(
    rf"{_REST_OF_LINE}\s*+(?:(?P<fence>```+|~~~+)(?:[ \w+#.-]*+\r?\n)?|\{{(?P<macro>code|noformat)[^{{}}\n]*+\}}"
    r"|(?P<element><pre>(?:<code[^<>]*+>)?))"
)
_LINE_END = re.compile(rf"{_REST_OF_LINE}\r?\n")
_LINE = re.compile(r"[^\r\n]++")
_BULLET = r"[-*+•]|\d{1,3}[.)]"
_ITEM = {
    markup: re.compile(rf"[ \t]*+(?:{'[*#-]++|' if markup is Markup.JIRA else ''}{_BULLET})[ \t]++(?:\[[ xX]\] *)?")
    for markup in Markup
}
_WRAPPED = re.compile(r"[ \ta-z](?!.*```)")  # the rest of an item
_MASK = {Markup.MARKDOWN: inline.markdown, Markup.JIRA: inline.jira, Markup.PLAIN: inline.plain}
_NOT_CODE = re.compile(r"\s*+(?:!|<img|<!--|<details|#{1,6} |h\d\. |\*\*|>|\||\{quote|https?://|\[)")


class Sequel(NamedTuple):
    items: tuple[Excerpt, ...] = ()
    code: Excerpt | None = None
    is_cut: bool = False

    @property
    def end(self) -> int:
        """0 if there is none."""
        return max((excerpt.end for excerpt in (*self.items, self.code) if excerpt), default=0)


def code_after(text: str, end: int, next_sentence: int, *, unmarked_too: bool) -> Sequel:
    """The block that follows offset `end`. With `unmarked_too`, also lines that were pasted with no markup."""
    stop = min(next_sentence, end + _LONGEST_SEARCHED)
    if opener := _BLOCK.match(text, end, stop):
        closer = opener["fence"] or (f"{{{opener['macro']}}}" if opener["macro"] else "</")
        closed_at = text.find(closer, opener.end(), end + _LONGEST_SEARCHED)
        return _code(text, opener.end(), stop if closed_at < 0 else closed_at)
    line_end = _LINE_END.match(text, end, stop)
    if unmarked_too and line_end and not _NOT_CODE.match(text, line_end.end()):
        last_line_end = stop if stop == len(text) else text.rfind("\n", end, stop)
        return _code(text, line_end.end(), last_line_end)
    return Sequel()


def list_after(text: str, end: int, markup: Markup) -> Sequel:
    if not (line_end := _LINE_END.match(text, end)):
        return Sequel()
    items: list[Excerpt] = []
    for line in _LINE.finditer(text, line_end.end(), end + _LONGEST_SEARCHED):
        if bullet := _ITEM[markup].match(line[0]):
            start, stop = line.start() + bullet.end(), line.end()
        elif not line[0].strip():
            continue
        elif items and line.start() - items[-1].end <= 2 and _WRAPPED.match(line[0]):
            start, stop = items.pop().start, line.end()
        else:
            break
        if len(items) == _MOST_ITEMS:
            return Sequel(tuple(items), is_cut=True)
        if shown := masks.visible(_MASK[markup](masks.prepare(text[start:stop]))):
            items.append(Excerpt(start, stop, _capped(shown, _LONGEST_ITEM)))
    return Sequel(tuple(items))


def is_in_list(text: str, offset: int, markup: Markup) -> bool:
    return _ITEM[markup].match(text, text.rfind("\n", 0, offset) + 1) is not None


def _code(text: str, start: int, end: int) -> Sequel:
    lines = [line for line in _LINE.finditer(text, start, end) if line[0].strip()]
    if not (shown := lines[:_MOST_CODE_LINES]):
        return Sequel()
    dedented = textwrap.dedent("\n".join(line[0].rstrip().expandtabs(4) for line in shown))
    code = "\n".join(_capped(line, _LONGEST_CODE_LINE) for line in dedented.split("\n"))
    return Sequel(code=Excerpt(shown[0].start(), shown[-1].end(), code), is_cut=len(lines) > len(shown))


def _capped(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"

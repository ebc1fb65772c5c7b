"""Tables in HTML, above all Jira's "Excel" export, whose markup names each column alike in every language."""

import re
from collections.abc import Iterator
from html import escape

from threadsift.core.threads import Thread
from threadsift.sources.formats.tables.names import Field, field_of
from threadsift.sources.formats.tables.table import NumberedRow, read_table
from threadsift.sources.parsing.decoding import Text
from threadsift.sources.parsing.html_text import to_markdown
from threadsift.sources.parsing.html_tokens import Token, tokens, unescaped
from threadsift.sources.reading import NotAnExportError, Origin

_JIRA_COLUMN = re.compile(r"\bheaderrow-(\w+)")
_CATEGORY = re.compile(r"jira-issue-status-lozenge-(done|new|indeterminate)\b")
_ISSUE_LINK = re.compile(r"""href=["']([^"']+/browse/[^"']+)""")
_PARENT_LINK = re.compile(r"<a (?>[^<>]*parentIssue)[^<>]*+>[^<]*+</a>")
_LINE_BREAK = re.compile(r"<br\b[^<>]*>", re.IGNORECASE)
_RENDERED = re.compile(r"<(?:p|ul|ol|div|pre|h[1-6]|table|b|em|tt)\b", re.IGNORECASE)
_BLOCK = re.compile(r"<(?:p|li|div|pre)\b", re.IGNORECASE)
_ADDED_COLUMNS = ["url", "status category", "markup"]


def read_html_tables(text: Text, origin: Origin) -> Iterator[Thread]:
    return read_table(_rows(text, origin), origin)


def _rows(text: Text, origin: Origin) -> Iterator[NumberedRow]:
    parser = _Tables()
    jira_header: list[str] = []
    jira_table = 0
    for line, table, cells in parser.rows(text):
        columns = [_JIRA_COLUMN.search(attributes) for attributes, _ in cells]
        if any(columns):
            jira_header, jira_table = [found[1] if found else "" for found in columns], table
            yield line, jira_header + _ADDED_COLUMNS
        elif not jira_header:
            yield line, [to_markdown(html) if _BLOCK.search(html) else _plain(html) for _, html in cells]
        elif table == jira_table:
            yield line, _jira_row(dict(enumerate(html for _, html in cells)), jira_header)
    if parser.depth:
        raise origin.error(parser.last_line, "the file is cut short: its table never closes. Export it again.")
    if not parser.tables:
        raise NotAnExportError(f"{origin.name} is a web page with no table in it. Export the issues as CSV or XML.")


def _jira_row(cells: dict[int, str], header: list[str]) -> list[str]:
    html = {name: cells.get(index, "") for index, name in enumerate(header)}
    # With a wiki renderer Jira writes HTML; without one, the markup as it was typed.
    is_rendered = bool(_RENDERED.search(html.get("description", "")))
    row = []
    for name in header:
        text = to_markdown(html[name]) if name == "description" and is_rendered else _plain(html[name])
        is_icon = not text and field_of(name) in (Field.TYPE, Field.STATUS)
        row.append(unescaped("".join(re.findall(r'alt="([^"]*)"', html[name])[:1])) if is_icon else text)
    link, category = _ISSUE_LINK.search(html.get("issuekey", "")), _CATEGORY.search(html.get("status", ""))
    return [
        *row,
        unescaped(link[1]) if link else "",
        category[1] if category else "",
        "markdown" if is_rendered else "jira",
    ]


def _plain(html: str) -> str:
    lines = _LINE_BREAK.split(_PARENT_LINK.sub("", html))
    return "\n".join(" ".join(unescaped(re.sub(r"<[^<>]*>", "", line)).split()) for line in lines).strip()


class _Tables:
    """The rows of the outermost tables. A cell is its opening tag and the HTML inside it."""

    def __init__(self) -> None:
        self.depth = self.tables = self.last_line = self._line = 0
        self._cells: list[tuple[str, list[str]]] = []
        self._is_in_cell = False
        self._done: list[tuple[int, int, list[tuple[str, str]]]] = []

    def rows(self, text: Text) -> Iterator[tuple[int, int, list[tuple[str, str]]]]:
        for token in tokens(text.chunks):
            self.last_line = token.line + token.source.count("\n")
            if token.kind == "start":
                self._start(token)
            elif token.kind == "end":
                self._end(token.name)
            else:
                self._keep(escape(unescaped(token.source)))
            if self._done:
                yield self._done.pop()

    def _start(self, token: Token) -> None:
        tag, markup = token.name, token.source
        if self.depth == 1 and tag == "tr":
            self._end_row()
            self._line = token.line
        elif self.depth == 1 and tag in ("td", "th"):
            self._cells.append((markup, []))
            self._is_in_cell = True
        else:
            self._keep(markup)
        if tag == "table":
            self.tables += not self.depth
            self.depth += 1

    def _end(self, tag: str) -> None:
        if self.depth == 1 and tag in ("tr", "table"):
            self._end_row()
        elif self.depth == 1 and tag in ("td", "th"):
            self._is_in_cell = False
        else:
            self._keep(f"</{tag}>")
        if tag == "table" and self.depth:
            self.depth -= 1

    def _keep(self, html: str) -> None:
        if self._is_in_cell:
            self._cells[-1][1].append(html)

    def _end_row(self) -> None:
        if self._cells:
            self._done.append((self._line, self.tables, [(tag, "".join(html)) for tag, html in self._cells]))
        self._cells, self._is_in_cell = [], False

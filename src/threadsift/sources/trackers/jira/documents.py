"""Atlassian Document Format into Markdown, by way of HTML."""

from html import escape

from threadsift.sources.parsing.dates import iso_date
from threadsift.sources.parsing.fields import Record, count_at, records_at, text_at
from threadsift.sources.parsing.html_text import to_markdown

_TAGS = {
    "paragraph": "p",
    "blockquote": "blockquote",
    "codeBlock": "pre",
    "bulletList": "ul",
    "orderedList": "ol",
    "taskList": "ul",
    "decisionList": "ul",
    "listItem": "li",
    "taskItem": "li",
    "decisionItem": "li",
    "table": "table",
    "tableRow": "tr",
    "tableHeader": "th",
    "tableCell": "td",
    "hardBreak": "br",
    "rule": "hr",
}
_MARKS = {"code": "code", "em": "em", "strong": "strong", "strike": "del"}
_DEEPEST = 100


def document_markdown(document: Record) -> str:
    return to_markdown(_html(document, 0))


def _html(node: Record, depth: int) -> str:
    if depth > _DEEPEST:
        return escape(_all_text(node))
    inner = "".join(_html(child, depth + 1) for child in records_at(node, "content"))
    match kind := text_at(node, "type"):
        case "text":
            return _marked(node)
        case "mention":
            return escape("@" + (text_at(node, "attrs", "text") or text_at(node, "attrs", "id") or "").lstrip("@"))
        case "emoji" | "status":
            return escape(text_at(node, "attrs", "text") or text_at(node, "attrs", "shortName") or "")
        case "date":
            return escape((iso_date(text_at(node, "attrs", "timestamp") or "") or "")[:10])
        case "inlineCard":
            return escape(text_at(node, "attrs", "url") or "")
        case "blockCard" | "embedCard":
            return f"<p>{escape(text_at(node, 'attrs', 'url') or '')}</p>"
        case "heading":
            tag = f"h{min(6, max(1, count_at(node, 'attrs', 'level') or 1))}"
        case "expand" | "nestedExpand":
            tag, inner = "div", f"<h4>{escape(text_at(node, 'attrs', 'title') or '')}</h4>{inner}"
        case _:  # a node that is new to us keeps its text
            tag = _TAGS.get(kind or "", "span")
    return f"<{tag}>{inner}</{tag}>"


def _marked(node: Record) -> str:
    html = escape(text_at(node, "text") or "").replace("\n", "<br>")
    marks = {text_at(mark, "type"): mark for mark in records_at(node, "marks")}
    for mark, tag in _MARKS.items():
        html = f"<{tag}>{html}</{tag}>" if mark in marks else html
    address = text_at(marks.get("link"), "attrs", "href")
    return f'<a href="{escape(address)}">{html}</a>' if address else html


def _all_text(node: Record) -> str:
    texts, waiting = [], [node]
    while waiting:
        node = waiting.pop()
        texts.append(text_at(node, "text") or "")
        waiting += reversed(records_at(node, "content"))
    return " ".join(texts)

"""Builds a thread from a data set that publishes only its sentences."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from threadsift.core.labels import InfoType, Role
from threadsift.core.threads import Part, Post, Sentence, Thread

_SEPARATOR = "\n\n"


class Row(NamedTuple):
    part: Part
    text: str
    role: Role | None = None
    info_type: InfoType | None = None
    author: str | None = None


def assemble(rows: Sequence[Row], **thread_fields: Any) -> Thread:
    texts: dict[Part, str] = {}
    sentences = []
    for row in rows:
        before = texts[row.part] + _SEPARATOR if row.part in texts else ""
        texts[row.part] = before + row.text
        if row.role or row.info_type:
            end = len(texts[row.part])
            sentences.append(
                Sentence(part=row.part, start=len(before), end=end, role=row.role, info_type=row.info_type)
            )
    authors = {row.part: row.author for row in rows}
    return Thread(
        title=texts.pop("title", None),
        body=texts.pop(0, None),
        author=rows[0].author,
        comments=tuple(Post(body=text, author=authors[part]) for part, text in texts.items()),
        sentences=tuple(sentences),
        **thread_fields,
    )
